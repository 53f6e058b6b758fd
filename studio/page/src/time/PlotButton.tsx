import type { Plotted } from "../protocol";
import { isPlotted, togglePlots } from "../state/actions";
import { Icon } from "../ui/Icon";

export function PlotButton({ label, plotted, tabIndex }: { label: string; plotted: Plotted[]; tabIndex?: number }) {
  return (
    <button
      class="square quiet plot-button"
      tabIndex={tabIndex}
      aria-label={`Plot ${label}`}
      aria-pressed={plotted.every(isPlotted)}
      title="Plot over time"
      onClick={() => togglePlots(plotted)}
    >
      <Icon name="plot" />
    </button>
  );
}
