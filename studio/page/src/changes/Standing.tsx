// Says whether the run is of the saved program, so that its verdicts are not taken for more than they are.
import { computed } from "@preact/signals";
import { counted } from "../format";
import { act } from "../state/actions";
import { history, program } from "../state/run";
import { drawer } from "../state/selection";

export const changesInForce = computed(() => history.value.changes.filter((it) => it.state !== "refused"));

/** How the run differs from one of the saved files alone. */
const differences = computed(() => {
  const count = (kind: string) => changesInForce.value.filter((it) => it.kind === kind).length;
  const parts = Object.entries({ command: "command", tuning: "tuning", edit: "mid-run edit" });
  return parts.flatMap(([kind, noun]) => (count(kind) ? counted(count(kind), noun) : [])).join(", ");
});

const standing = computed(() => {
  const source =
    program.value?.files[0]?.writable === false && program.value.kind === "recording" ? "Recorded" : "Saved";
  const what = history.value.ends_with_saved ? `${source} program` : `Not the ${source.toLowerCase()} program`;
  return differences.value ? `${what}, with ${differences.value}` : what;
});

const isPlain = computed(() => history.value.ends_with_saved && !differences.value);

export function Standing() {
  return (
    <button
      class={`chip standing ${isPlain.value ? "held" : "warning"}`}
      title={`${standing.value}: show the changes`}
      onClick={() => (drawer.value = "Changes")}
    >
      {standing.value}
    </button>
  );
}

/** Stands above the verdicts. */
export function Caveat() {
  const shown = program.value;
  if (isPlain.value || shown?.kind !== "scenario") return null;
  const hasLateEdit = history.value.changes.some((it) => it.kind === "edit");
  return (
    <p class="notice warning">
      <span class="grow">
        These results are of this run, which {history.value.ends_with_saved ? "has changes" : "is of an older program"}.
        The saved program alone may give others.
      </span>
      {hasLateEdit && <FromStart />}
    </p>
  );
}

export function FromStart() {
  return (
    <button title="Run the saved files and the tuning from the first tick" onClick={() => act("apply_from_start", {})}>
      Apply from the start
    </button>
  );
}
