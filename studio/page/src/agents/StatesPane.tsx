import { useMemo } from "preact/hooks";
import type { Agent } from "../protocol";
import { agent, inspection, selectAgent, showSource } from "../state/selection";
import { Empty, SourceLink } from "../ui/parts";
import { NoInspection } from "./AgentsPanel";
import { hasEnded, heldFor, shortName } from "./names";
import { type Box, layOut } from "./stateLayout";

/** A diagram is shrunk to fit, but not so far that it cannot be read. */
const LEAST_SCALE = 0.75;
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
      <Diagram agent={shown} />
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

function Diagram({ agent: shown }: { agent: Agent }) {
  const { width, height, boxes, arrows } = useMemo(
    () => layOut(shown),
    [JSON.stringify([shown.states, shown.transitions])],
  );
  const lit = boxes.find((it) => isLit(it, shown));
  return (
    <div class="diagram">
      <svg
        role="img"
        aria-label={`State diagram of ${shown.agent}${lit ? `, now ${shown.leaving ? "leaving" : "in"} ${lit.name}` : ""}`}
        viewBox={`0 0 ${width} ${height}`}
        style={{ maxWidth: `${width}px`, minWidth: `${width * LEAST_SCALE}px` }}
      >
        <marker
          id="head"
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0.5 8 4 0 7.5z" />
        </marker>
        {arrows.map(({ from, path }, index) => (
          <path key={index} class={`arrow ${from === lit?.name ? "open" : ""}`} d={path} marker-end="url(#head)" />
        ))}
        {arrows.map(({ transition, label, at }) => {
          const written = shown.transitions[transition ?? -1];
          return (
            written && (
              <text key={transition} class="condition" x={at.x} y={at.y} onClick={() => showSource(written.place)}>
                <title>{written.condition}</title>
                {label}
              </text>
            )
          );
        })}
        {boxes.map((box) => (
          <g
            key={box.name}
            class={`box ${box.kind} ${box === lit ? "lit" : ""} ${box.name === shown.leaving?.to ? "coming" : ""}`}
            transform={`translate(${box.x} ${box.y})`}
          >
            <rect
              x={-box.width / 2}
              y={-box.height / 2}
              width={box.width}
              height={box.height}
              rx={box.kind === "state" ? 5 : box.height / 2}
            />
            {box.kind !== "start" && <text>{box.name}</text>}
          </g>
        ))}
      </svg>
    </div>
  );
}
