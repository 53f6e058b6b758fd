// Brings two people's edits of one text together, line by line.
import type { ChangeSpec } from "@codemirror/state";
import { diff3Merge, diffIndices } from "node-diff3";

/** Lines on which both agree, or the two forms of those that both have edited. */
export type Part = string | { mine: string; theirs: string };

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export function merge(mine: string, ancestor: string, theirs: string): Part[] {
  if (mine === ancestor) return [theirs];
  return diff3Merge(linesOf(mine), linesOf(ancestor), linesOf(theirs)).map(({ ok, conflict }) =>
    conflict ? { mine: conflict.a.join(""), theirs: conflict.b.join("") } : ok.join(""),
  );
}

/** The edits that turn one text into another, and leave the lines that they share alone. */
export function changesBetween(old: string, next: string): ChangeSpec[] {
  const [lines, starts] = [linesOf(old), [0]];
  for (const line of lines) starts.push((starts.at(-1) as number) + line.length);
  return diffIndices(lines, linesOf(next)).map(({ buffer1: [first, count], buffer2Content }) => ({
    from: starts[first] as number,
    to: starts[first + count],
    insert: buffer2Content.join(""),
  }));
}
