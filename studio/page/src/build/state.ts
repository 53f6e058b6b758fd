// What the Build view shows, kept fresh while it is open.
import { computed, signal } from "@preact/signals";
import type { Hunts, Key, LiveAgent, Spot, Workbench } from "../protocol";
import { Refusal, ask } from "../state/api";
import { follow } from "../state/polling";
import { remembered } from "../state/remembered";
import { epoch, program, status } from "../state/run";
import { actorName, buildPane, view } from "../state/selection";

// In milliseconds.
const VALUES_REST = 250;

export const workbench = signal<Workbench | null>(null);
/** Why there is nothing to build, as in a recording. */
export const obstacle = signal<string | null>(null);
export const shownKey = remembered<Key | null>("declaration", null);
const sheetKey = computed(() => workbench.value?.sheet?.key);

/** The entry that the sheet is to bring into sight. */
export const spotToShow = signal<{ at: Spot; takesFocus: boolean } | null>(null);

export const isSameKey = (one: Key | null | undefined, other: Key) =>
  one?.file === other.file && one.name === other.name;
export const spotId = ({ file, start, end }: Spot) => `${file} ${start} ${end}`;

export const liveAgents = signal<LiveAgent[]>([]);
export const livePath = signal("");
export const liveAgent = computed(
  () => liveAgents.value.find((it) => it.path === livePath.value) ?? liveAgents.value[0],
);
const liveValues = computed(() => new Map(liveAgent.value?.values.map((it) => [spotId(it.at), it])));

export function liveValueAt(at: Spot) {
  const value = liveValues.value.get(spotId(at));
  return value?.at.edition === at.edition ? value : undefined;
}

export const hunts = signal<Hunts | null>(null);

let asked = 0;

/** Of several answers on their way, only that to the latest question is taken. */
export async function refresh() {
  const turn = ++asked;
  try {
    const next = await ask("workbench", { shown: shownKey.value });
    if (turn === asked) [workbench.value, obstacle.value] = [next, null];
    return next;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    obstacle.value = error.message;
    return null;
  }
}

export function followWorkbench() {
  const isOpen = () => view.value === "Build";
  void follow({
    wish: () => [view.value, shownKey.value],
    moment: () => [status.value.revision, program.value?.call],
    rest: 0,
    fetch: async () => {
      if (isOpen()) await refresh();
    },
  });
  void follow({
    wish: () => [view.value, workbench.value?.sheet?.entry.at, actorName.value],
    moment: () => [status.value.tick, status.value.revision],
    rest: VALUES_REST,
    fetch: async () => {
      const key = sheetKey.value;
      liveAgents.value = isOpen() && key ? await ask("values", { key, actor: actorName.value }) : [];
    },
  });
  const isHunting = () => isOpen() && buildPane.value === "Search" && obstacle.value === null;
  void follow({
    wish: () => [isHunting(), epoch.value],
    moment: () => status.value.revision,
    rest: VALUES_REST,
    isGrowing: () => isHunting() && Boolean(hunts.value?.latest?.progress),
    fetch: async () => {
      if (isHunting()) hunts.value = await ask("hunts", {});
    },
  });
}
