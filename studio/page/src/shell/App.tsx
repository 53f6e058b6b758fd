import { computed, signal } from "@preact/signals";
import { AgentsPanel } from "../agents/AgentsPanel";
import { StatesPane } from "../agents/StatesPane";
import { BuildDialogs, BuildPanes, ForestPanel, MapLayer } from "../build/BuildView";
import { CalculationPane } from "../calculation/CalculationPane";
import { Changes } from "../changes/Changes";
import { changesInForce } from "../changes/Standing";
import { DirectionPane } from "../direction/DirectionPane";
import { AltitudeStrip } from "../map/AltitudeStrip";
import { MapView } from "../map/MapView";
import { NegotiationPane } from "../negotiation/NegotiationPane";
import { SourcePane } from "../source/SourcePane";
import { hasEdits } from "../source/drafts";
import { history, program } from "../state/run";
import { DRAWERS, PANES, dialog, drawer, pane, shownPane, view } from "../state/selection";
import { Events } from "../time/Events";
import { Expectations } from "../time/Expectations";
import { Plots } from "../time/Plots";
import { StopsDialog } from "../time/StopsDialog";
import { Playback } from "../time/Playback";
import { TuningPane } from "../tuning/TuningPane";
import { Splitter } from "../ui/Splitter";
import { Tabs } from "../ui/Tabs";
import { Header } from "./Header";
import { KeysDialog } from "./KeysDialog";
import { Notices } from "./Notices";

const PANE_VIEWS = {
  Negotiation: NegotiationPane,
  Calculation: CalculationPane,
  States: StatesPane,
  Direction: DirectionPane,
  Tuning: TuningPane,
  Source: SourcePane,
};
const DRAWER_VIEWS = { Expectations, Events, Plots, Changes };

/** Shares of the window. Source needs more width than the other panes, and so has its own. */
const shares = { agents: signal(0.24), panes: signal(0.36), source: signal(0.48), drawer: signal(0.3) };

export function App() {
  const right = shownPane().value === "Source" ? shares.source : shares.panes;
  const isBuilding = view.value === "Build";
  return (
    <>
      <Header />
      <main style={{ "--left": `${shares.agents.value * 100}%`, "--right": `${right.value * 100}%` }}>
        {isBuilding ? <ForestPanel /> : <AgentsPanel />}
        <Splitter label="Width of the agents" side="left" share={shares.agents} />
        <World />
        <Splitter label="Width of the panes" side="right" share={right} />
        {isBuilding ? <BuildPanes /> : <Panes />}
      </main>
      <Playback />
      {isBuilding && <BuildDialogs />}
      {dialog.value === "stops" && <StopsDialog />}
      {dialog.value === "keys" && <KeysDialog />}
    </>
  );
}

function Count({ count, of, isBad }: { count: number; of: string; isBad?: boolean }) {
  return count === 0 ? null : (
    <span class={`badge ${isBad ? "bad" : ""}`} title={`${count} ${of}`}>
      {count}
    </span>
  );
}

const brokenCount = computed(() => history.value.expectations.filter((it) => it.verdict === "broken").length);
const plotCount = computed(() => history.value.plots.length);
const changeCount = computed(() => changesInForce.value.length);

function World() {
  const View = DRAWER_VIEWS[drawer.value];
  const badges = {
    Expectations: <Count count={brokenCount.value} of="broken" isBad />,
    Plots: <Count count={plotCount.value} of="plotted" />,
    Changes: <Count count={changeCount.value} of="in force" />,
  };
  return (
    <section class="world" aria-label="World">
      <Notices />
      <MapView>{view.value === "Build" && <MapLayer />}</MapView>
      <AltitudeStrip />
      <Splitter label="Height of the results" side="below" share={shares.drawer} />
      <div class="panel" style={{ height: `${shares.drawer.value * 100}%` }}>
        <Tabs label="Results" names={DRAWERS} current={drawer} badges={badges}>
          <View />
        </Tabs>
      </div>
    </section>
  );
}

function Panes() {
  const View = PANE_VIEWS[pane.value];
  const { tunables = [], diagnostics = [] } = program.value ?? {};
  const errors = diagnostics.filter((it) => it.severity === "error").length;
  const badges = {
    Tuning: <Count count={tunables.filter((it) => it.value !== it.saved).length} of="not kept" />,
    Source: errors ? <Count count={errors} of="in error" isBad /> : hasEdits.value && <span title="Not saved"> •</span>,
  };
  return (
    <section class="panel" aria-label="Inspector">
      <Tabs label="Panes" names={PANES} current={pane} badges={badges}>
        <View />
      </Tabs>
    </section>
  );
}
