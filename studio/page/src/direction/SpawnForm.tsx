import { useSignal } from "@preact/signals";
import { isAtWork } from "../agents/names";
import type { Callable } from "../protocol";
import { inspection } from "../state/selection";
import { Form, Refused } from "../ui/parts";
import { Field, Parameters, callFrom, valueOf } from "./calls";
import { direct } from "./direct";

export function SpawnForm({ to, agents }: { to: string[]; agents: Callable[] }) {
  const name = useSignal("");
  const refusal = useSignal<string | null>(null);
  const sorted = agents.toSorted((one, other) => one.name.localeCompare(other.name));
  const agent = sorted.find((it) => it.name === name.value) ?? sorted[0];
  if (!agent) return null;

  const spawn = async (form: FormData) => {
    const named = valueOf(form, "name") && `${valueOf(form, "name")} =`;
    const options = ["priority", "under", "for"].map((word) => valueOf(form, word) && `${word} ${valueOf(form, word)}`);
    refusal.value = await direct(to, ["spawn", named, callFrom(form, agent), ...options].filter(Boolean).join(" "));
  };
  const choose = (chosen: string) => {
    name.value = chosen;
    refusal.value = null;
  };

  return (
    <Form label="Spawn" layout="stack" onSubmit={spawn}>
      <div class="inline">
        <h3>Spawn</h3>
        <select
          class="grow"
          aria-label="Agent"
          value={agent.name}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {sorted.map((it) => (
            <option key={it.name}>{it.name}</option>
          ))}
        </select>
        <button class="primary">Spawn</button>
      </div>
      {agent.doc && (
        <p class="muted">
          {agent.doc.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
        </p>
      )}
      <div class="fields">
        <Parameters of={agent} />
      </div>
      <div class="fields narrow">
        <Field name="priority" label="priority" hint="1" />
        <Field name="for" label="for a time" hint="" />
        <Field name="name" label="name" hint={agent.name} />
        <Managers />
      </div>
      <Refused reason={refusal.value} />
    </Form>
  );
}

function Managers() {
  const managers = inspection.value?.agents.filter((it) => it.kind === "manager" && isAtWork(it)) ?? [];
  return (
    <label class="field">
      <span>under</span>
      <select name="under">
        <option value="">the actor</option>
        {[...new Set(managers.map((it) => it.exact_path))].map((path) => (
          <option key={path}>{path}</option>
        ))}
      </select>
    </label>
  );
}
