import type { ListedChange } from "../protocol";
import { act } from "../state/actions";
import { history, program } from "../state/run";
import { Empty, TimeLink } from "../ui/parts";
import { FromStart } from "./Standing";

export function Changes() {
  const { changes, ends_with_saved } = history.value;
  const canRestart = program.value?.kind === "scenario";
  return (
    <>
      {!ends_with_saved && (
        <p class="notice warning">
          <span class="grow">The run does not use the files as they are saved.</span>
          {canRestart && !program.value?.diagnostics.some((it) => it.severity === "error") && <FromStart />}
        </p>
      )}
      {changes.length === 0 && <Empty>The run has had no commands, tunings or edits.</Empty>}
      <ul class="listing" aria-label="Changes">
        {changes.map((change) => (
          <Change key={change.id} {...change} />
        ))}
      </ul>
    </>
  );
}

function Change({ id, tick, kind, text, state, notes, needs_start }: ListedChange) {
  const runKind = program.value?.kind;
  // What a host's actor has taken is past undoing, but a tuning can be ended.
  const isFinal = state === "taken" && (runKind === "ended" || (runKind === "hosted" && kind !== "tuning"));
  return (
    <li>
      {tick !== null && <TimeLink tick={tick} />}
      <span class="chip verdict">{kind}</span>
      <div class="grow">
        <code>{text}</code> {state === "waiting" && <span class="chip warning">waits for the host</span>}
        {state === "refused" && <span class="chip error">refused</span>}
        {notes.map((note) => (
          <div key={note} class={state === "refused" ? "refused" : "muted"}>
            {note}
          </div>
        ))}
        {needs_start && <div class="muted">Some of it takes effect only from the start.</div>}
      </div>
      {!isFinal && (
        <button class="link" aria-label={`Take back ${text}`} onClick={() => act("take_back", { id })}>
          Take back
        </button>
      )}
    </li>
  );
}
