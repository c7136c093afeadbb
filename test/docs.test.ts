import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as library from "typed-hql";
import { expect, test } from "vitest";
import * as schema from "../examples/schema/index.js";
import { errorsIn, ROOT, runModule } from "./support/compiler.js";

const pages = [
  "README.md",
  ...readdirSync(`${ROOT}docs`)
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
].map((path) => ({
  path,
  text: readFileSync(ROOT + path, "utf8").replaceAll("\r\n", "\n"),
}));

test("every TypeScript example compiles", () => {
  const blocks = pages.flatMap(({ path, text }) =>
    [...text.matchAll(/^ *```ts\n(.*?)^ *```$/gms)].map((match) => ({
      place: `${path}:${text.slice(0, match.index).split("\n").length}`,
      code: `${match[1]}\nexport {};`,
    })),
  );
  expect(blocks.length).toBeGreaterThan(10);
  const errors = errorsIn(
    blocks.map(({ code }) => code),
    "examples/jobs",
  );
  expect(errors.flatMap((found, i) => found.map(({ at, message }) => `${blocks[i].place}: ${at}: ${message}`))).toEqual(
    [],
  );
});

test("every link between pages leads somewhere", () => {
  const anchor = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = pages.flatMap(({ path, text }) =>
    [...text.replace(/```.*?```|`[^`\n]*`/gs, "").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(
      ([link, file, hash]) => {
        const target = file === "" ? path : join(dirname(path), file);
        const headings = [...(pages.find((page) => page.path === target)?.text ?? "").matchAll(/^#+ (.*)/gm)];
        const found =
          hash === undefined ? existsSync(ROOT + target) : headings.some(([, heading]) => anchor(heading) === hash);
        return found ? [] : `${path}: ${link}`;
      },
    ),
  );
  expect(broken).toEqual([]);
});

test("the README shows the HQL that its query gives", () => {
  const [, code, hql] = /```ts\n(.*?)\/\/ @ts-expect-error.*?```sql\n(.*?)\n```/s.exec(pages[0].text) ?? [];
  const { query } = runModule(`${code}export const query = unitsByCountry;`, { ...library, ...schema });
  expect((query as library.Statement).toHql()).toBe(hql);
});
