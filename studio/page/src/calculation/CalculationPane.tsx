import { signal } from "@preact/signals";
import { NoInspection } from "../agents/AgentsPanel";
import { togglePlots } from "../state/actions";
import { selectedName, agent, inspection, showSource } from "../state/selection";
import { PlotButton } from "../time/PlotButton";
import { Tree, toggled } from "../ui/Tree";
import { SourceLink } from "../ui/parts";
import { type CellRow, rowsOf } from "./rows";

const flipped = signal<ReadonlySet<string>>(new Set());
const current = signal<string | undefined>(undefined);

export function CalculationPane() {
  const actor = selectedName.value;
  if (!inspection.value || actor === null) return <NoInspection />;
  return (
    <Tree
      label="Cells"
      rows={rowsOf(inspection.value, agent.value, flipped.value)}
      current={current.value}
      onSelect={({ key }) => (current.value = key)}
      onToggle={({ key }) => (flipped.value = toggled(flipped.value, key))}
      keys={{
        p: ({ plot }) => {
          if (plot) togglePlots([{ placement: actor, expression: plot }]);
        },
        Enter: ({ source }) => {
          if (source) showSource(source);
        },
      }}
    >
      {(row) => <CellLine actor={actor} row={row} />}
    </Tree>
  );
}

function CellLine({ actor, row: { label, text, isHeading, isOpen, source, plot } }: { actor: string; row: CellRow }) {
  if (isHeading) {
    return (
      <>
        <b class="name">{label}</b> <span class="muted">{text}</span>
      </>
    );
  }
  return (
    <>
      <div class="cell">
        <code>{label}</code>
        <span class="value number" title={text}>
          {text}
        </span>
        {plot && <PlotButton label={label} plotted={[{ placement: actor, expression: plot }]} tabIndex={-1} />}
      </div>
      {isOpen !== false && source && (
        <div class="formula">
          <code>= {source.text}</code> <SourceLink place={source} tabIndex={-1} />
        </div>
      )}
    </>
  );
}
