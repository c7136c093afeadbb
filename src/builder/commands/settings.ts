import { type DialectName, dialectNamed } from "../../dialect/dialects.js";
import type { Setting } from "../../dialect/setting.js";
import { changesResult, type Settings, typedSetting } from "../../dialect/settings/typed.js";
import { kindProblem, sendingProblem } from "../../dialect/settings/values.js";
import { inherit } from "../../plan/origin.js";
import type { Statement } from "../../plan/statement.js";
import { HqlError, showValue } from "../../schema/error.js";

/** What {@link siteSettings} gives. */
export interface SiteSettings {
  readonly "~site": true;
}

/** What `withSettings` takes. A later value for a key wins. */
export type SettingsList = readonly (Settings | SiteSettings)[];

class Site {
  constructor(readonly settings: readonly Setting[]) {}
}

function entriesOf(given: unknown): [string, unknown][] {
  if (typeof given === "object" && given !== null && !Array.isArray(given)) return Object.entries(given);
  throw new HqlError(`Settings are given as { "key": value }, but got ${showValue(given)}.`);
}

function textFor(key: string, value: unknown): string {
  if (!["string", "boolean", "bigint"].includes(typeof value) && !Number.isFinite(value)) {
    throw new HqlError(`The setting ${showValue(key)} needs text, a number or a boolean, but got ${showValue(value)}.`);
  }
  const text = String(value);
  const problem = sendingProblem(key, text) ?? kindProblem(key, text, typedSetting(key)?.kind ?? "text");
  if (problem !== undefined) throw new HqlError(problem);
  return text;
}

/**
 * Settings that are not among the typed ones, sent as they are. They only tune unless `required`.
 *
 * @example
 * insert.withSettings(siteSettings({ "acme.cost.centre": "growth" }, { dialects: ["hive3", "hive4"] }));
 */
export function siteSettings(
  settings: Readonly<Record<string, string | number | boolean>>,
  options: { readonly required?: boolean; readonly dialects?: readonly DialectName[] } = {},
): SiteSettings {
  const dialects = options.dialects?.map((name) => dialectNamed(name).name);
  const list = entriesOf(settings).map(([key, value]) => {
    return { key, value: textFor(key, value), required: options.required ?? changesResult(key), dialects };
  });
  return new Site(list) as never;
}

export function settingsOf(list: readonly unknown[]): Setting[] {
  return list.flatMap((given) => {
    if (given instanceof Site) return given.settings;
    return entriesOf(given).map(([key, value]) => {
      if (typedSetting(key) !== undefined) return { key, value: textFor(key, value), required: changesResult(key) };
      throw new HqlError(
        `${showValue(key)} is not a typed setting. Check its spelling, or pass it in siteSettings({…}).`,
      );
    });
  });
}

/** The statement with these settings too. Those `before` its own lose to them. */
export function tuned<S extends Statement>(statement: S, before: readonly Setting[], after: readonly Setting[]): S {
  return inherit(statement, { ...statement, settings: [...before, ...(statement.settings ?? []), ...after] });
}
