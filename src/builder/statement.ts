import type { Setting } from "../dialect/setting.js";
import { inherit } from "../plan/origin.js";
import { type Waiver, waiver } from "../plan/rules.js";
import type { Insert, Script, Statement as StatementNode } from "../plan/statement.js";
import { type SettingsList, settingsOf, tuned } from "./commands/settings.js";
import { type CompileOptions, toHql, toScript } from "./compile.js";

/**
 * Something to run: a query, an insert or another command.
 *
 * @example
 * const print = (statement: Statement) => console.log(statement.toScript({ dialect: "hive4" }));
 */
export interface Statement {
  readonly "~runs": true;
  /**
   * One statement with no terminator, for any driver. Tuning settings are left out; if the result depends on a
   * setting, this throws and points to {@link toScript}.
   * @example query.toHql({ dialect: "spark" })
   */
  toHql(options?: CompileOptions): string;
  /**
   * A script with every SET that the statement needs or gains from, each reset afterwards.
   * @example insert.toScript()
   */
  toScript(options?: CompileOptions): string;
  /**
   * Settings for this statement alone. They come last: the result runs, but takes no more clauses.
   * @example insert.withSettings({ "tez.queue.name": "etl" }, presets.mergeSmallFiles())
   */
  withSettings<Self>(this: Self, ...settings: SettingsList): Tuned<Self>;
}

/** A statement with settings. It keeps what a client or a job needs to know of it. */
export type Tuned<Self> = Statement &
  Pick<Self, keyof Self & ("~columns" | "~writes" | "~scans" | "separateScan" | "table")>;

/** The run-time side of {@link Statement}. */
export abstract class Runnable {
  abstract get script(): Script;

  toHql(options?: CompileOptions): string {
    return toHql(this.script, options);
  }

  toScript(options?: CompileOptions): string {
    return toScript(this.script, options);
  }

  withSettings(...list: unknown[]): StatementBuilder {
    const settings = settingsOf(list);
    return new StatementBuilder(this.script.statements.map((each) => tuned(each, [], settings)));
  }
}

export class StatementBuilder extends Runnable {
  constructor(readonly statements: readonly StatementNode[]) {
    super();
  }

  get script(): Script {
    return { parameters: [], statements: this.statements };
  }
}

export class InsertBuilder extends StatementBuilder {
  constructor(readonly insert: Insert & { readonly settings?: readonly Setting[] }) {
    super([insert]);
  }

  override withSettings(...list: unknown[]): InsertBuilder {
    return new InsertBuilder(tuned(this.insert, [], settingsOf(list)));
  }

  separateScan(reason: string): InsertBuilder {
    const waivers: Waiver[] = [...this.insert.waivers, waiver("multi-insert", reason)];
    return new InsertBuilder(inherit(this.insert, { ...this.insert, waivers }));
  }
}
