import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { formatNumber, withUnit } from "../format";
import { indexOfLeast } from "../numbers";
import type { DrawnPlot } from "../protocol";
import { isPlotted, seek, togglePlots } from "../state/actions";
import { history, program, status } from "../state/run";
import { selectedName } from "../state/selection";
import { seriesColour } from "../state/theme";
import { CodeInput } from "../ui/CodeInput";
import { IconButton } from "../ui/Icon";
import { Empty, Form } from "../ui/parts";
import { type Series, TimeChart } from "./TimeChart";

const PARTS = ["x", "y", "z"];

export function Plots() {
  const { plots } = history.value;
  return (
    <div class="plots">
      {plots.map((plot) => (
        <PlotRow key={JSON.stringify(plot.plotted)} plot={plot} />
      ))}
      <NewPlot />
      {plots.length === 0 && (
        <Empty>You can also press the plot button beside a cell, a measure or an expectation.</Empty>
      )}
    </div>
  );
}

function NewPlot() {
  const hasScenario = Boolean(program.value?.scenarios.length);
  const [text, isOfScenario] = [useSignal(""), useSignal(hasScenario)];
  const add = () => {
    const plotted = { placement: isOfScenario.value ? null : selectedName.value, expression: text.value.trim() };
    if (!isPlotted(plotted)) togglePlots([plotted]);
    text.value = "";
  };
  return (
    <Form label="New plot" onSubmit={add}>
      <select
        aria-label="Plot of"
        value={String(isOfScenario.value)}
        onChange={(event) => (isOfScenario.value = event.currentTarget.value === "true")}
      >
        {hasScenario && <option value="true">The scenario</option>}
        {selectedName.value !== null && <option value="false">{selectedName.value}</option>}
      </select>
      <CodeInput label="Expression to plot" text={text} placeholder="an expression" required />
      <button>Plot</button>
    </Form>
  );
}

function PlotRow({ plot }: { plot: DrawnPlot }) {
  const { plotted, unit, curves, reading, reason, next } = plot;
  const name = [plotted.placement, plotted.expression].filter(Boolean).join(": ");
  const series = useMemo(
    () => curves.map((points, part): Series => ({ colour: seriesColour(part), points })),
    [curves],
  );
  const isFilling = history.value.is_filling_plots && next < status.value.reached && !status.value.playing;
  return (
    <section class="plot" aria-label={`Plot of ${name}`} aria-busy={isFilling}>
      <div class="plot-title">
        <span class="muted clipped" title={name}>
          {name}
        </span>
        <b class="number">
          {reading.map((value, part) => (
            <span key={part} style={{ color: seriesColour(part) }}>
              {formatNumber(value)}{" "}
            </span>
          ))}
          {reading.length > 0 && unit}
        </b>
        <IconButton icon="close" label={`Remove the plot of ${name}`} onClick={() => togglePlots([plotted])} />
      </div>
      {reason !== null && <p class="muted note">No value in this tick: {reason}</p>}
      <TimeChart series={series} unit={unit} />
      <p class="note">{isFilling ? <span class="muted">Reading the past…</span> : <Extremes {...plot} />}</p>
    </section>
  );
}

/** Each leads to the first tick that has that value. */
function Extremes({ curves, unit }: DrawnPlot) {
  const links = curves.flatMap((points, part) =>
    Object.entries({ least: 1, greatest: -1 }).flatMap(([word, sign]) => {
      const [tick, value] = points[indexOfLeast(points, ([, it]) => sign * (it ?? NaN))] ?? [];
      if (tick === undefined || typeof value !== "number") return [];
      return (
        <button key={word + String(part)} class="link number" title={`Go to tick ${tick}`} onClick={() => seek(tick)}>
          {word} {curves.length > 1 && PARTS[part]} {withUnit(value, unit)}
        </button>
      );
    }),
  );
  return <>{links}</>;
}
