import { useSignal } from "@preact/signals";
import type { Draft } from "./draft";
import type { Part } from "./merge";

type Side = "mine" | "theirs" | "both";

const SIDES: Record<Side, string> = { mine: "Keep mine", theirs: "Take the other", both: "Keep both" };

function chosenText(part: Part, side: Side | undefined): string {
  if (typeof part === "string") return part;
  const { mine, theirs } = part;
  return side === "both" ? `${mine}${/[^\n]$/.test(mine) ? "\n" : ""}${theirs}` : part[side ?? "mine"];
}

/** Shows, side by side, each place at which the draft and an edit from elsewhere meet. */
export function Conflict({ draft, parts }: { draft: Draft; parts: Part[] }) {
  const chosen = useSignal<Partial<Record<number, Side>>>({});
  const choose = (index: number, side: Side) => {
    const sides = (chosen.value = { ...chosen.value, [index]: side });
    if (parts.some((part, at) => typeof part !== "string" && !sides[at])) return;
    draft.resolve(parts.map((part, at) => chosenText(part, sides[at])).join(""));
  };
  const lineOf = (index: number) =>
    parts
      .slice(0, index)
      .map((part) => chosenText(part, "mine"))
      .join("")
      .split("\n").length;
  return (
    <section class="conflict" aria-label="Edits that meet">
      <p class="notice warning" role="status">
        This file has been changed elsewhere, on lines that you have edited too. Choose what to keep.
      </p>
      {parts.map(
        (part, index) =>
          typeof part !== "string" && (
            <div key={index} class="sides" role="group" aria-label={`Line ${lineOf(index)}`}>
              <b>Yours, at line {lineOf(index)}</b>
              <b>The other</b>
              <pre>{part.mine}</pre>
              <pre>{part.theirs}</pre>
              <div class="choices">
                {(Object.keys(SIDES) as Side[]).map((side) => (
                  <button key={side} aria-pressed={chosen.value[index] === side} onClick={() => choose(index, side)}>
                    {SIDES[side]}
                  </button>
                ))}
              </div>
            </div>
          ),
      )}
    </section>
  );
}
