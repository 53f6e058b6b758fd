import { Diagram } from "../agents/Diagram";
import type { Box } from "../agents/stateLayout";
import type { Machine, Sheet, Spot } from "../protocol";
import { inspection } from "../state/selection";
import { chooseFrom } from "./perform";
import { liveAgent, spotToShow } from "./state";

const show = (at: Spot | undefined) => (spotToShow.value = at ? { at, takesFocus: true } : null);

export function MachineEditor({ sheet, machine }: { sheet: Sheet; machine: Machine }) {
  const { transitions } = machine;
  const state = inspection.value?.agents.find((it) => it.exact_path === liveAgent.value?.path)?.state;
  const connect = (from: Box, to: Box) => {
    const into = machine.states.find((it) => it[0] === from.name)?.[1] ?? sheet.entry.at;
    if (from === to) show(into);
    else void chooseFrom({ about: "addition", into, of: "transition" }, to.name);
  };
  return (
    <>
      <Diagram
        machine={{ states: machine.states.map((it) => it[0]), transitions, ends: sheet.lock ? [] : ["done"] }}
        label={() => `State diagram of ${sheet.key.name}`}
        isLit={(it) => it.kind === "state" && it.name === state}
        onTransition={(index) => show(transitions[index]?.at)}
        onConnect={sheet.lock ? undefined : connect}
      />
      {!sheet.lock && <p class="muted hint">Drag from one state to another to add a transition.</p>}
    </>
  );
}
