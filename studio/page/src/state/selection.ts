// What the user is looking at.
import { batch, computed, signal } from "@preact/signals";
import type { Agent, Inspection, Place } from "../protocol";
import { remembered } from "./remembered";
import { actors, placements, program } from "./run";

const scenario = computed(() => program.value?.call.split("(")[0] ?? "");
const chosen = remembered<{ name: string; scenario: string } | null>("placement", null);

/** It goes by name, so it outlasts a restart, and is back when its placement is. */
export const selected = computed(() => {
  const found = placements.value.find((it) => it.name === chosen.value?.name);
  return found ?? (chosen.value?.scenario === scenario.value ? undefined : actors.value[0]);
});
/** The placement that was selected, while it is not in the world. */
export const absentName = computed(() => (selected.value ? undefined : chosen.value?.name));
export const selectedId = computed(() => selected.value?.id ?? null);
export const selectedName = computed(() => selected.value?.name ?? null);
export const actorName = computed(() => (selected.value?.actor ? selected.value.name : null));

export interface Inspected {
  actor: string;
  /** The question that `why_not` answers, or that was refused. */
  instead: string;
  inspection: Inspection | null;
  refusal: string | null;
}

export const inspected = signal<Inspected | null>(null);
export const inspection = computed(() =>
  inspected.value?.actor === selectedName.value ? inspected.value.inspection : null,
);

/** Their paths, but for one that is still leaving while its successor is there. */
export function agentKeys(agents: Agent[]): string[] {
  const namesakes = new Map<string, number>();
  return agents.map(({ path }) => {
    const count = namesakes.get(path) ?? 0;
    namesakes.set(path, count + 1);
    return count ? `${path} ${count}` : path;
  });
}

const chosenAgent = remembered("agent", { key: "", placement: "" });
export const agentKey = computed(() => chosenAgent.value.key);

export function selectAgent(key: string) {
  chosenAgent.value = { key, placement: selectedName.value ?? "" };
}

/** There is none while the selected agent is not there. In another placement, its namesake or else the actor. */
export const agent = computed(() => {
  const agents = inspection.value?.agents ?? [];
  const found = agents[agentKeys(agents).indexOf(agentKey.value)];
  return found ?? (chosenAgent.value.placement === selectedName.value ? undefined : agents[0]);
});

/** The values to ask "why not" about. */
export const instead = signal("");

export function select(name: string) {
  batch(() => {
    if (name !== selected.value?.name) instead.value = "";
    chosen.value = { name, scenario: scenario.value };
  });
}

export const PANES = ["Negotiation", "Calculation", "States", "Direction", "Tuning", "Source"] as const;
export const pane = remembered<(typeof PANES)[number]>("pane", "Negotiation");

export const VIEWS = ["Run", "Build"] as const;
export const view = remembered<(typeof VIEWS)[number]>("view", "Run");

export const BUILD_PANES = ["Forms", "Source", "Search"] as const;
export const buildPane = remembered<(typeof BUILD_PANES)[number]>("build pane", "Forms");

/** The pane of the view that is open. */
export const shownPane = () => (view.value === "Build" ? buildPane : pane);

export const DRAWERS = ["Expectations", "Events", "Plots", "Changes"] as const;
export const drawer = remembered<(typeof DRAWERS)[number]>("drawer", "Expectations");

export const dialog = signal<"stops" | "keys" | null>(null);

/** The place that the source pane is to go to next. */
export const placeToShow = signal<Place | null>(null);

export function showSource(place: Place) {
  batch(() => {
    shownPane().value = "Source";
    placeToShow.value = place;
  });
}
