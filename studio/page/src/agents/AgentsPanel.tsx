import { actors, placements } from "../state/run";
import { absentName, actorName, agent, agentKey, inspected, inspection, select, selected } from "../state/selection";
import { Empty } from "../ui/parts";
import { AgentCard } from "./AgentCard";
import { AgentTree } from "./AgentTree";

/** A longer list of what is not an actor would bury the actors; the map can select the rest. */
const MOST_MODELS = 100;

export function AgentsPanel() {
  return (
    <section class="panel agents" aria-label="Agents">
      <header>
        <h2>Agents</h2>
        <PlacementChooser />
      </header>
      <Agents />
    </section>
  );
}

function PlacementChooser() {
  const current = selected.value;
  const models = placements.value.filter((it, index) => it.actor === null && (index < MOST_MODELS || it === current));
  const groups = Object.entries({ Actors: actors.value, Models: models }).filter(([, all]) => all.length);
  return (
    <select aria-label="Placement" value={current?.name ?? ""} onChange={(event) => select(event.currentTarget.value)}>
      {!current && <option value="">Select a placement</option>}
      {groups.map(([label, placements]) => (
        <optgroup key={label} label={label}>
          {placements.map(({ id, name, actor, model }) => (
            <option key={id} value={name}>
              {model ? `${name} · ${actor ?? model} · id ${id}` : name}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}

function Agents() {
  if (!inspection.value?.agents.length) return <NoInspection />;
  return (
    <>
      <AgentTree agents={inspection.value.agents} current={agent.value} />
      {agent.value ? <AgentCard key={agent.value.path} agent={agent.value} /> : <NoInspection />}
    </>
  );
}

/** Says why there is no decision to show. */
export function NoInspection() {
  if (absentName.value !== undefined) return <Empty>{absentName.value} is not in the world in this tick.</Empty>;
  if (inspection.value?.agents.length)
    return <Empty>The selected agent, {agentKey.value}, is not there in this tick.</Empty>;
  if (actorName.value !== null) {
    return <Empty>{(inspected.value?.actor === actorName.value && inspected.value.refusal) || "Asking…"}</Empty>;
  }
  if (!selected.value) return <Empty>There is no actor in the world now. Select a model to see its cells.</Empty>;
  return (
    <Empty>{selected.value.name} is a model with no actor, so it has no agents. Its cells are in Calculation.</Empty>
  );
}
