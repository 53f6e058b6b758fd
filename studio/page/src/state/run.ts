// What the server last said.
import { computed, signal } from "@preact/signals";
import { clamp, fraction } from "../numbers";
import type { Frame, History, Placement, Program, Status } from "../protocol";

export const status = signal<Status>({
  revision: -1,
  placements_revision: -1,
  tick: 0,
  time: 0,
  first: 0,
  last: 0,
  reached: 0,
  dt: 1,
  playing: false,
  speed: null,
  seeking: null,
  outdated: false,
  present: false,
  own_tick: null,
  notice: null,
  problems: [],
  stops: { marks: [], condition: null },
});
export const frame = signal<Frame | null>(null);
export const program = signal<Program | null>(null);
export const placements = signal<Placement[]>([]);
/** The rings of the constant regions on the map, by their keys. */
export const constantRegions = signal(new Map<string, number[][]>());
export const history = signal<History>({
  marks: [],
  clock: [],
  tracks: [],
  hidden_tracks: 0,
  former_tracks: [],
  plots: [],
  is_filling_plots: false,
  changes: [],
  ends_with_saved: true,
  expectations: [],
  measures: [],
});

/** Counts the page's own changes, after which all that it knows may be stale. */
export const epoch = signal(0);

/** Counts the scenarios that this page has started. */
export const starts = signal(0);

// Parts of the status, for what should not be drawn again in every tick.
export const firstTick = computed(() => status.value.first);
export const lastTick = computed(() => status.value.last);
export const tickLength = computed(() => status.value.dt);
export const isPlaying = computed(() => status.value.playing);

export const actors = computed(() => placements.value.filter((it) => it.actor !== null));

export function setStatus(next: Status) {
  if (JSON.stringify(next) !== JSON.stringify(status.peek())) status.value = next;
}

/** Goes from one column of the clock to the other, along the stretch that holds the value or lies nearest. */
function onClock(value: number, from: 0 | 1, to: 0 | 1): number {
  const { clock } = history.value;
  const index = clamp(
    clock.findLastIndex((it) => it[from] <= value),
    0,
    clock.length - 2,
  );
  const [start = [0, 0], end = [1, tickLength.value]] = [clock[index], clock[index + 1]];
  return start[to] + fraction(value, [start[from], end[from]], 0) * (end[to] - start[to]);
}

export const timeOf = (tick: number) => onClock(tick, 0, 1);
export const tickOf = (time: number) => onClock(time, 1, 0);
