import type { Setting } from "../dialect/setting.js";
import { type Parameter, parameter } from "../plan/expression.js";
import { inherit, standingIn, traced } from "../plan/origin.js";
import { type Script, type Statement as StatementNode, temporaryDrops } from "../plan/statement.js";
import { hiveTypeOf } from "../schema/column-type.js";
import { HqlError, showValue } from "../schema/error.js";
import { isComplex } from "../schema/hive-type.js";
import { ownNames } from "../schema/names.js";
import type { InputOf } from "../schema/type-tags.js";
import { type SettingsList, settingsOf, tuned } from "./commands/settings.js";
import { type CompileOptions, scriptOf, toScript, variablesOf } from "./compile.js";
import type { Expr } from "./expr.js";
import type { ScansOnce } from "./insert-types.js";
import { rowFrom } from "./rows.js";
import type { ColumnTypes } from "./source.js";
import type { Statement } from "./statement.js";

/**
 * A job's parameter, or a value worked out from one, for typing a helper.
 *
 * @example
 * const ordersOn = (day: Param<"day(yyyy-MM-dd)">) => orders.partition({ dt: day });
 */
export type Param<T> = Expr<T, never, never>;

type Parameters<P extends ColumnTypes> = { readonly [Name in keyof P]: Expr<P[Name]["~type"], never, never> };

type Values<P extends ColumnTypes> = { readonly [Name in keyof P]: InputOf<P[Name]["~type"]> } & {};

/**
 * Statements that run in order, and the values `Params` that a run needs.
 *
 * @example
 * const daily: Job<{ day: string }>[] = [cityRevenue, userMetrics];
 */
export interface Job<in Params = never> {
  readonly "~params": (params: Params) => void;
  /**
   * A script with all its SETs. Parameters left unbound become `${hivevar:…}` variables, for a scheduler.
   * @example cityRevenue.toHql({ params: { day: "2031-03-01" } })
   */
  toHql(options?: CompileOptions<Params>): string;
  /**
   * The value of each variable in the unbound script, checked and escaped, to pass as `--hivevar name=value`.
   * @example cityRevenue.variables({ day: "2031-03-01" }) // { day: "2031-03-01", day_minus_6_days: "2031-02-23" }
   */
  variables(params: Params, options?: Omit<CompileOptions, "params">): Record<string, string>;
  /**
   * Settings for every statement. A statement's own win.
   * @example backfill.withSettings(presets.dynamicPartitions(2_500))
   */
  withSettings(...settings: SettingsList): Job<Params>;
}

/** Marks a job for tools, which may have loaded another copy of this library than the job did. */
export const JOB: unique symbol = Symbol.for("typed-hql.job");

class JobBuilder {
  readonly [JOB] = true;

  readonly script: Script;

  constructor(
    private readonly plain: Script,
    private readonly settings: readonly Setting[] = [],
  ) {
    const statements =
      settings.length === 0 ? plain.statements : plain.statements.map((each) => tuned(each, settings, []));
    this.script = inherit(plain, { ...plain, statements });
  }

  toHql(options?: CompileOptions<object>): string {
    return toScript(this.script, options);
  }

  withSettings(...list: unknown[]): JobBuilder {
    return new JobBuilder(this.plain, [...this.settings, ...settingsOf(list)]);
  }

  variables(params: object, options?: CompileOptions): Record<string, string> {
    return variablesOf(this.script, params, options);
  }
}

function parametersOf(types: ColumnTypes): Parameter[] {
  return ownNames(types, "A job's parameters").map((name) => {
    const type = hiveTypeOf(types[name], `The parameter ${name}`);
    if (!/^[A-Za-z]\w*$/.test(name)) {
      throw new HqlError(`The parameter name ${showValue(name)} must be a letter and then letters, digits or _.`);
    }
    if (isComplex(type) || type.kind === "binary")
      throw new HqlError(`The parameter ${name} cannot be of type ${type.kind}.`);
    return parameter(name, type);
  });
}

function scriptFrom(params: ColumnTypes, statements: unknown): Script {
  if (typeof statements !== "function")
    throw new HqlError("job takes its parameters, {} for none, and then a callback.");
  const parameters = parametersOf(params);
  const steps: unknown = statements(rowFrom(parameters, (each) => each));
  if (!Array.isArray(steps))
    throw new HqlError(`A job's callback must give a list of statements, not ${showValue(steps)}.`);
  const nodes: StatementNode[] = steps.flatMap((step) => scriptOf(step).statements);
  return { parameters, statements: [...nodes, ...temporaryDrops(nodes)] };
}

/**
 * Declares a job: the unit that the CLI finds, emits, reviews and runs.
 *
 * @example
 * export const cityRevenue = job({ day: t.day("yyyy-MM-dd") }, ({ day }) => [
 *   revenueOn(day).insertOverwrite(shop.city_revenue, { dt: day }),
 * ]);
 */
export function job<P extends ColumnTypes, Steps extends readonly [] | readonly Statement[]>(
  params: P,
  statements: (params: Parameters<P>) => ScansOnce<Steps>,
): Job<Values<P>> {
  try {
    return new JobBuilder(traced(scriptFrom(params, statements))) as never;
  } catch (error) {
    return standingIn(new JobBuilder(traced({ parameters: [], statements: [] })), error) as never;
  }
}
