import { visible } from "../words.js";

/** Text that is HTML already. Only {@link html} and the page's own constants make it. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = Markup | string | number | false | undefined | readonly Part[];

function printed(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (Array.isArray(part)) return part.map(printed).join("");
  if (part === false || part === undefined) return "";
  return visible(String(part)).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** A template that escapes every value, so that none can be forgotten. */
export function html(strings: TemplateStringsArray, ...parts: readonly Part[]): Markup {
  return new Markup(strings.reduce((text, next, i) => text + printed(parts[i - 1]) + next));
}
