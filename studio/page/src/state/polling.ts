// Keeps the page's knowledge fresh. Each loop has one request out at a time, so a slow page only sees less.
import { batch, computed, effect } from "@preact/signals";
import type { Status } from "../protocol";
import { complaint } from "./actions";
import { Refusal, ask, connection, reasonFor } from "./api";
import { eventFilter, eventPage, eventStart } from "./events";
import { constantRegions, placements, epoch, frame, history, isPlaying, program, setStatus, status } from "./run";
import { type Inspected, drawer, selectedName, inspected, instead, selectedId, view } from "./selection";

// In milliseconds.
const PAINT_PERIOD = 17;
const IDLE_REST = 250;
const FLAT_OUT_REST = 200;
const RETRY_REST = 750;
const INSPECTION_REST = 250;
const HISTORY_REST = 400;
const GROWTH_REST = 100;

/** It waits while the page is hidden, and then so does all polling. */
const nextPaint = () => new Promise(requestAnimationFrame);

/** Ends when `read` gives another value, or after `limit` milliseconds. */
function changeOf(read: () => unknown, limit?: number): Promise<void> {
  const before = read();
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      stop();
      resolve();
    };
    const timer = limit === undefined ? undefined : setTimeout(end, limit);
    const stop = effect(() => {
      if (read() !== before) end();
    });
  });
}

const restFor = (milliseconds: number) => changeOf(() => epoch.value, milliseconds);

/** Flat out, the user wants the processor to go to the run. Otherwise twice a tick is often enough. */
function restBetweenFrames({ playing, seeking, speed, dt }: Status): number {
  if (seeking !== null) return FLAT_OUT_REST;
  if (!playing) return IDLE_REST;
  if (speed === null) return program.value?.kind === "hosted" ? 0 : FLAT_OUT_REST;
  return Math.min((500 * dt) / speed - PAINT_PERIOD, IDLE_REST);
}

async function pollFrames() {
  let shown = "";
  for (;;) {
    const [asked, painted, isBuilding] = [epoch.value, nextPaint(), view.value === "Build"];
    try {
      const next = await ask("frame", { is_building: isBuilding });
      const { tick, revision, placements_revision, problems } = next.status;
      const moment = [tick, revision, placements_revision, problems, asked, isBuilding].join();
      batch(() => {
        // A change that was answered meanwhile has brought a newer status.
        if (asked === epoch.value) setStatus(next.status);
        if (moment !== shown) frame.value = next;
      });
      shown = moment;
      const rest = restBetweenFrames(next.status);
      if (asked === epoch.value && rest > 0) await restFor(rest);
    } catch (error) {
      if (error instanceof Refusal) complaint.value = error.message;
      else reasonFor(error);
      await restFor(RETRY_REST);
    }
    await painted;
  }
}

interface Follower {
  /** What the user has asked for, which is fetched at once. */
  wish?: () => unknown;
  /** What the run changes, which is fetched at most once in `rest` milliseconds. */
  moment: () => unknown;
  rest: number;
  /** Whether the answer may change though nothing else does. */
  isGrowing?: () => boolean;
  fetch: () => Promise<void>;
}

export async function follow({ wish, moment, rest, isGrowing, fetch }: Follower) {
  const wanted = computed(() => JSON.stringify([wish?.(), connection.value]));
  const key = computed(() => JSON.stringify([wanted.value, moment()]));
  for (;;) {
    const [askedWish, askedKey] = [wanted.value, key.value];
    const failure = connection.value === "connected" ? await fetch().catch(reasonFor) : undefined;
    if (wanted.value === askedWish) await changeOf(() => wanted.value, failure ? RETRY_REST : rest);
    if (key.value === askedKey && !failure) await changeOf(() => key.value, isGrowing?.() ? GROWTH_REST : undefined);
    await nextPaint();
  }
}

async function inspect(actor: string, question: string): Promise<Inspected> {
  try {
    const inspection = await ask("inspect", { actor, instead: question || null });
    return { actor, instead: question, inspection, refusal: null };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // A question that makes no sense should not hide the decision.
    const inspection = question ? (await inspect(actor, "")).inspection : null;
    return { actor, instead: question, inspection, refusal: error.message };
  }
}

/** A frame only names a constant region, whose rings are fetched once. */
const regionKeys = () => frame.value?.regions.filter((it) => !it.rings).map((it) => it.key) ?? [];

async function fetchRegions() {
  const [wanted, known] = [new Set(regionKeys()), constantRegions.value];
  const keys = [...wanted].filter((key) => !known.has(key));
  if (keys.length === 0) return;
  const fetched = (await ask("regions", { keys })).map((it) => [it.key, it.rings ?? []] as const);
  constantRegions.value = new Map([...[...known].filter(([key]) => wanted.has(key)), ...fetched]);
}

/** A host's studio stays open for as long as a page holds this request, which is never answered. */
async function showPresence() {
  while (program.value === null) await changeOf(() => program.value);
  while (["hosted", "ended"].includes(program.value.kind)) {
    await fetch("presence").catch(() => null);
    await changeOf(() => null, RETRY_REST);
  }
}

export function startPolling() {
  void showPresence();
  void pollFrames();
  void follow({ moment: () => [regionKeys(), status.value.revision], rest: 0, fetch: fetchRegions });
  void follow({
    wish: () => status.value.present,
    moment: () => status.value.revision,
    rest: 0,
    fetch: async () => {
      program.value = await ask("program", {});
    },
  });
  void follow({
    wish: () => isPlaying.value,
    moment: () => [status.value.placements_revision, status.value.revision],
    rest: HISTORY_REST,
    fetch: async () => {
      placements.value = await ask("placements", {});
    },
  });
  void follow({
    wish: () => [selectedId.value, epoch.value, isPlaying.value],
    moment: () => [status.value.tick, status.value.last, status.value.revision],
    rest: HISTORY_REST,
    isGrowing: () => history.value.is_filling_plots,
    fetch: async () => {
      const asked = epoch.value;
      const next = await ask("history", { selected: selectedId.value });
      history.value = asked === epoch.value ? next : { ...next, plots: history.value.plots };
    },
  });
  void follow({
    wish: () => [drawer.value, eventFilter.value, eventStart.value, epoch.value, isPlaying.value],
    moment: () => [status.value.tick, status.value.revision],
    rest: INSPECTION_REST,
    isGrowing: () => drawer.value === "Events" && eventPage.value?.is_searching === true,
    fetch: async () => {
      if (drawer.value !== "Events") return;
      eventPage.value = await ask("events", { filter: eventFilter.value, start: eventStart.value });
    },
  });
  void follow({
    wish: () => [selectedName.value, instead.value, epoch.value, isPlaying.value],
    moment: () => [status.value.tick, status.value.revision],
    rest: INSPECTION_REST,
    fetch: async () => {
      inspected.value = selectedName.value === null ? null : await inspect(selectedName.value, instead.value);
    },
  });
}
