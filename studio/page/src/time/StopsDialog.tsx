import { useSignal } from "@preact/signals";
import { attempt } from "../state/actions";
import { actors, status } from "../state/run";
import { actorName } from "../state/selection";
import { CodeInput } from "../ui/CodeInput";
import { Dialog, closeDialog } from "../ui/Dialog";
import { toggled } from "../ui/Tree";
import { Form, Refused } from "../ui/parts";
import { MARK_KINDS, markKinds } from "./marks";

export function StopsDialog() {
  const { stops } = status.peek();
  const marks = useSignal<ReadonlySet<string>>(new Set(stops.marks));
  const condition = useSignal(stops.condition?.text ?? "");
  const refusal = useSignal<string | null>(null);
  const chosen = useSignal(stops.condition?.actor ?? actorName.value ?? actors.value[0]?.name ?? null);
  const actor = chosen.value;

  const apply = async () => {
    const text = condition.value.trim();
    refusal.value = await attempt("pause_on", {
      marks: markKinds.filter((it) => marks.value.has(it)),
      condition: text && actor !== null ? { actor, text } : null,
    });
    if (refusal.value === null) closeDialog();
  };

  return (
    <Dialog title="Pause on">
      <Form label="Pause on" layout="stack" onSubmit={apply}>
        {markKinds.map((kind) => (
          <label key={kind} class="inline">
            <input
              type="checkbox"
              checked={marks.value.has(kind)}
              onChange={() => (marks.value = toggled(marks.value, kind))}
            />
            <span class={`mark ${kind}`}>{MARK_KINDS[kind]}</span>
          </label>
        ))}
        {actor === null ? (
          <p class="muted">There is no actor to pause on a condition of.</p>
        ) : (
          <>
            <label class="inline">
              A condition, as the agents would write it, of
              <select class="grow" value={actor} onChange={(event) => (chosen.value = event.currentTarget.value)}>
                {[...new Set([...actors.value.map((it) => it.name), actor])].map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            </label>
            <CodeInput label="Condition" text={condition} placeholder="self.speed < 5 kt" />
          </>
        )}
        <Refused reason={refusal.value} />
        <button class="primary">Apply</button>
      </Form>
    </Dialog>
  );
}
