import { diffArrays } from "diff";

const TABLE_NAME = /^(?:export )?const \S+ = table\("(.*)", \{$/m;
/** Past this many changed lines, a table is shown as replaced, which keeps the time linear. */
const MAX_EDITS = 2000;

/** Each table's text, by its name. Blank lines stand between tables and nowhere inside one. */
function tablesIn(files: ReadonlyMap<string, string>): Map<string, string> {
  const blocks = [...files.values()].flatMap((text) => text.trimEnd().split("\n\n"));
  return new Map(
    blocks.flatMap(
      (block) =>
        TABLE_NAME.exec(block)
          ?.slice(1)
          .map((name) => [name, block] as const) ?? [],
    ),
  );
}

/** A table's lines, each with its comment and the names of the members it is inside: `columns.device.os: t.string`. */
function membersOf(block: string): string[] {
  const members: string[] = [];
  const path: string[] = [];
  let comment = "";
  for (const raw of block.split("\n")) {
    const line = raw.trim().replace(/,$/, "");
    if (/^\/?\*/.test(line)) {
      comment += ` ${line}`;
      continue;
    }
    const depth = Math.max(0, (raw.length - raw.trimStart().length) / 2 - 1);
    const inside = path.slice(0, line.startsWith("}") ? depth + 1 : depth);
    members.push(`${inside.map((name) => `${name}.`).join("")}${line}${comment}`);
    path[depth] = line.split(": ")[0] ?? "";
    comment = "";
  }
  return members.filter((member) => !/(?:^|\.)\}$|^\w+: \{$/.test(member));
}

function changedLines(before: string, after: string): string[] {
  const [old, now] = [membersOf(before), membersOf(after)];
  const changes = diffArrays(old, now, { maxEditLength: MAX_EDITS }) ?? [
    { removed: true, added: false, value: old },
    { removed: false, added: true, value: now },
  ];
  return changes.flatMap(({ added, removed, value }) =>
    added || removed ? value.map((line) => `    ${added ? "+" : "-"} ${line}`) : [],
  );
}

/** How the schema on disk differs from a fresh one, by table and column: `-` is on disk, `+` is fresh. */
export function describeDrift(onDisk: ReadonlyMap<string, string>, fresh: ReadonlyMap<string, string>): string[] {
  const [before, after] = [tablesIn(onDisk), tablesIn(fresh)];
  return [...new Set([...before.keys(), ...after.keys()])].sort().flatMap((name) => {
    const [old, now] = [before.get(name), after.get(name)];
    if (old === undefined) return [`+ ${name} (new table)`];
    if (now === undefined) return [`- ${name} (no longer defined)`];
    return old === now ? [] : [`~ ${name}`, ...changedLines(old, now)];
  });
}
