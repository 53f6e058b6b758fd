import type { Sheet } from "../protocol";
import { startScenario } from "../state/actions";
import { program } from "../state/run";
import { actorName } from "../state/selection";
import { SourceLink } from "../ui/parts";
import { EntryCard } from "./EntryCard";
import { MachineEditor } from "./MachineEditor";
import { liveAgent, liveAgents, livePath } from "./state";

const AGENTS = ["engineer", "manager", "actor"];

export function SheetPane({ sheet }: { sheet: Sheet }) {
  const { entry, machine, lock, place } = sheet;
  return (
    <div class="pane sheet">
      <EntryCard key={`${sheet.key.file} ${sheet.key.name}`} entry={entry} isLocked={lock !== null} isTop>
        <div class="inline muted">
          <span class="grow">
            {lock === null ? <Liveness sheet={sheet} /> : `It cannot be changed, since ${lock}.`}
          </span>
          {program.value?.files.some((it) => it.name === place.file) && <SourceLink place={place} />}
        </div>
        {machine && <MachineEditor sheet={sheet} machine={machine} />}
      </EntryCard>
    </div>
  );
}

/** Says whose values stand beside the parts. */
function Liveness({ sheet: { entry, key } }: { sheet: Sheet }) {
  const all = liveAgents.value;
  if (entry.kind === "scenario" && program.value?.call.split("(")[0]?.trim() !== key.name) {
    return (
      <>
        The map shows another scenario.{" "}
        <button class="primary" onClick={() => void startScenario(key.name, "0")}>
          Show this one
        </button>
      </>
    );
  }
  if (!AGENTS.includes(entry.kind)) return null;
  if (all.length === 0) {
    return (
      <>{`${actorName.value ?? "The selected placement"} has no ${key.name} at work now, so there are no values.`}</>
    );
  }
  if (all.length === 1) return <>Values of {[actorName.value, all[0]?.path].filter(Boolean).join(": ")}</>;
  return (
    <label class="inline">
      Values of
      <select value={liveAgent.value?.path} onChange={(event) => (livePath.value = event.currentTarget.value)}>
        {all.map((it) => (
          <option key={it.path}>{it.path}</option>
        ))}
      </select>
    </label>
  );
}
