import { useSignal } from "@preact/signals";
import { NoInspection } from "../agents/AgentsPanel";
import type { Callable } from "../protocol";
import { actors, program } from "../state/run";
import { actorName, selected } from "../state/selection";
import { Form, Refused } from "../ui/parts";
import { CommandLine } from "./CommandLine";
import { SpawnForm } from "./SpawnForm";
import { Parameters, callFrom } from "./calls";
import { direct } from "./direct";

/** The lists of actors, and the teams. */
function groups(): string[] {
  const lists = actors.value.flatMap((it) => /^([^#+]+)\[\d+\]$/.exec(it.name)?.[1] ?? []);
  return [...new Set([...lists, ...(program.value?.teams ?? [])])];
}

export function DirectionPane() {
  const group = useSignal("");
  if (actorName.value === null) return <NoInspection />;
  const known = groups();
  const to = [known.includes(group.value) ? group.value : actorName.value];
  const { agents = [], orders = [] } = program.value?.bodies[selected.value?.body ?? ""] ?? {};
  return (
    <div class="pane direction">
      <label class="inline">
        <h3>To</h3>
        <select
          class="grow"
          aria-label="To"
          value={group.value}
          onChange={(event) => (group.value = event.currentTarget.value)}
        >
          <option value="">{actorName.value}</option>
          {known.map((name) => (
            <option key={name} value={name}>
              all of {name}
            </option>
          ))}
        </select>
      </label>
      {orders.length > 0 && (
        <section class="stack" aria-label="Orders">
          <h3>Orders</h3>
          <div class="fields">
            {orders.map((order, index) => (
              <Order key={index} to={to} order={order} />
            ))}
          </div>
        </section>
      )}
      <SpawnForm to={to} agents={agents} />
      <CommandLine to={to} />
    </div>
  );
}

function Order({ to, order }: { to: string[]; order: Callable }) {
  const refusal = useSignal<string | null>(null);
  const give = async (form: FormData) => {
    refusal.value = await direct(to, `order ${callFrom(form, order)}`);
  };
  return (
    <Form label={`Order ${order.name}`} layout="stack" onSubmit={give}>
      <Parameters of={order} />
      <button class="clipped" title={order.doc || order.name}>
        {order.phrase ?? order.name}
      </button>
      <Refused reason={refusal.value} />
    </Form>
  );
}
