import { computed, signal } from "@preact/signals";
import { FromStart } from "../changes/Standing";
import { act, complaint } from "../state/actions";
import { connection } from "../state/api";
import { frame, history, program, status } from "../state/run";
import { IconButton } from "../ui/Icon";

const notice = computed(() => status.value.notice);
const isOutdated = computed(() => status.value.outdated);
const isHostsPast = computed(() => program.value?.kind === "hosted" && !status.value.present);
const needingStart = computed(() => history.value.changes.findLast((it) => it.needs_start)?.text);
// Only a frame's status has the faults in drawing it.
const problems = computed(() => (frame.value?.status ?? status.value).problems);
const isDismissed = signal(false);
notice.subscribe(() => (isDismissed.value = false));

const TROUBLES: Partial<Record<typeof connection.value, string>> = {
  lost: "Disconnected: ease does not answer. The page keeps trying.",
  "shut out": "Disconnected: ease has been started again. Open the new address that it printed; your drafts are there.",
};

export function Notices() {
  const trouble = TROUBLES[connection.value];
  return (
    <div class="notices">
      <div role="alert">
        {trouble && <p class="notice error">{trouble}</p>}
        {!trouble && complaint.value !== null && (
          <p class="notice error">
            <span class="grow">{complaint.value}</span>
            <IconButton icon="close" label="Dismiss" onClick={() => (complaint.value = null)} />
          </p>
        )}
      </div>
      <div role="status" aria-label="Notices">
        {problems.value.map((problem) => (
          <p key={problem} class="notice warning">
            <span class="grow">{problem}</span>
          </p>
        ))}
        {notice.value !== null && !isDismissed.value && (
          <p class="notice">
            <span class="grow">{notice.value}</span>
            <IconButton icon="close" label="Dismiss" onClick={() => (isDismissed.value = true)} />
          </p>
        )}
        {isOutdated.value && (
          <p class="notice warning">
            <span class="grow">This tick runs the program as it was before your change.</span>
            <button onClick={() => act("apply_from_here", {})}>Apply it from here</button>
          </p>
        )}
        {needingStart.value !== undefined && (
          <p class="notice warning">
            <span class="grow">Some of this change takes effect only from the start: {needingStart.value}.</span>
            <FromStart />
          </p>
        )}
        {isHostsPast.value && (
          <p class="notice">
            <span class="grow">This is the host's past. You can question it, but not change it.</span>
            <button onClick={() => act("present", {})}>Go to the present</button>
          </p>
        )}
        {program.value?.kind === "ended" && (
          <p class="notice">The host has gone. Its run can be questioned for as long as this page is open.</p>
        )}
      </div>
    </div>
  );
}
