import type { Agent } from "../protocol";
import { agent, inspection, selectAgent, showSource } from "../state/selection";
import { Empty, SourceLink } from "../ui/parts";
import { NoInspection } from "./AgentsPanel";
import { Diagram } from "./Diagram";
import { hasEnded, heldFor, shortName } from "./names";
import type { Box } from "./stateLayout";

const MOST_OFFERED = 12;

const hasMachine = (it: Agent) => it.states.length + it.transitions.length > 0;

export function StatesPane() {
  const chosen = agent.value;
  if (!chosen) return <NoInspection />;
  const withStates = inspection.value?.agents.filter((it) => it.states.length > 0) ?? [];
  const manager = withStates.findLast((it) => chosen.path.startsWith(`${it.path}.`));
  const shown = hasMachine(chosen) ? chosen : (manager ?? withStates[0]);
  if (!shown) return <Empty>{chosen.agent} has no states, and nor has any other agent of this actor now.</Empty>;
  return (
    <div class="pane">
      {withStates.some((it) => it !== shown) && (
        <div class="choices" role="group" aria-label="Agents with states">
          {withStates.slice(0, MOST_OFFERED).map((it, index) => (
            <button key={index} aria-pressed={it === shown} onClick={() => selectAgent(it.path)}>
              {shortName(it)}
            </button>
          ))}
        </div>
      )}
      <p>
        {shown !== chosen && <span class="muted">{chosen.agent} has no states. These are of </span>}
        <b>{shown.path ? `${shown.path} (${shown.agent})` : shown.agent}</b>
      </p>
      <Diagram
        machine={shown}
        label={(lit) =>
          `State diagram of ${shown.agent}${lit ? `, now ${shown.leaving ? "leaving" : "in"} ${lit.name}` : ""}`
        }
        isLit={(box) => isLit(box, shown)}
        coming={shown.leaving?.to}
        onTransition={(index) => showSource(shown.transitions[index]?.place ?? shown.place)}
      />
      {shown.leaving && <p class="muted">It is running its exits, on the way to {shown.leaving.to}.</p>}
      <ol class="transitions" aria-label="Transitions">
        {shown.transitions.map(({ from, to, condition, place }, index) => (
          <li key={index} class={from === null || from === shown.state ? "" : "muted"}>
            <div class="inline">
              <b class="grow">
                {from ?? (shown.states.length ? "any state" : "working")} → {to}
              </b>
              <SourceLink place={place} />
            </div>
            <code>{condition}</code>
            {shown.holds.map(
              (it) =>
                it.transition === index && (
                  <div key={index} class="muted">
                    has held for {heldFor(it)}
                  </div>
                ),
            )}
          </li>
        ))}
      </ol>
    </div>
  );
}

function isLit({ kind, name }: Box, shown: Agent): boolean {
  if (kind === "done") return shown.status === "done";
  if (kind === "fail") return shown.status === "failed";
  return kind === "state" && !hasEnded(shown) && (name === shown.state || shown.states.length === 0);
}
