// The requests that change something. They go one at a time, so they arrive in the order of the user's acts.
import { batch, signal } from "@preact/signals";
import { clamp } from "../numbers";
import type { Plotted } from "../protocol";
import { type Details, type Question, type RequestName, ask, reasonFor } from "./api";
import { eventFilter } from "./events";
import { epoch, history, setStatus, starts, status } from "./run";
import { drawer, instead } from "./selection";

type Change = Exclude<RequestName, Question>;

/** The latest refusal that no form shows. */
export const complaint = signal<string | null>(null);

let queue: Promise<unknown> = Promise.resolve();

function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const done = queue.then(work);
  queue = done.catch(reportError);
  return done;
}

async function send<Name extends Change>(name: Name, details: Details<Name>): Promise<string | null> {
  try {
    const next = await ask(name, details);
    batch(() => {
      setStatus(next);
      complaint.value = null;
      epoch.value += 1;
    });
    return null;
  } catch (error) {
    return reasonFor(error);
  }
}

/** Gives the reason if it is refused. */
export function attempt<Name extends Change>(name: Name, details: Details<Name>): Promise<string | null> {
  return inTurn(() => send(name, details));
}

function complainOf(outcome: Promise<string | null>) {
  void outcome.then((refusal) => (complaint.value = refusal));
}

export function act<Name extends Change>(name: Name, details: Details<Name>) {
  complainOf(attempt(name, details));
}

/** Says whether it has started. */
export async function startScenario(call: string, seed: string): Promise<boolean> {
  complaint.value = await attempt("start", { call, seed });
  if (complaint.value !== null) return false;
  instead.value = "";
  starts.value += 1;
  return true;
}

const waiting = new Map<string, { details: unknown; outcome: Promise<string | null> }>();

/** For what is dragged: of the requests about one subject that wait their turn, only the latest is sent. */
export function attemptLatest<Name extends Change>(name: Name, subject: string, details: Details<Name>) {
  const outcome =
    waiting.get(subject)?.outcome ??
    inTurn(() => {
      const latest = waiting.get(subject)?.details as typeof details;
      waiting.delete(subject);
      return send(name, latest);
    });
  waiting.set(subject, { details, outcome });
  return outcome;
}

export function togglePlaying() {
  complainOf(inTurn(() => send(status.value.playing ? "pause" : "play", {})));
}

function onTimeline(tick: number) {
  return { tick: clamp(Math.round(tick), status.value.first, status.value.last) };
}

export function seek(tick: number) {
  complainOf(attemptLatest("seek", "tick", onTimeline(tick)));
}

/** Goes on from wherever the requests before it have led. */
function seekFrom(target: (tick: number) => number) {
  complainOf(inTurn(() => send("seek", onTimeline(target(status.value.seeking ?? status.value.tick)))));
}

export function step(ticks: number) {
  seekFrom((tick) => tick + ticks);
}

/** Goes to the nearest event that the filters of Events let through. */
export function goToMark(way: "previous" | "next") {
  const go = async () => {
    const tick = (await ask("events", { filter: eventFilter.value, start: 0 }))[way];
    return tick === null ? null : send("seek", onTimeline(tick));
  };
  complainOf(inTurn(() => go().catch(reasonFor)));
}

function isSame(one: Plotted, other: Plotted) {
  return one.placement === other.placement && one.expression === other.expression;
}

export function isPlotted(plotted: Plotted): boolean {
  return history.value.plots.some((it) => isSame(it.plotted, plotted));
}

/** Adds those that are missing, or if none is, removes them all. */
export function togglePlots(some: Plotted[]) {
  drawer.value = "Plots";
  complainOf(
    inTurn(async () => {
      const { plots } = history.value;
      const blank = { unit: "", curves: [], reading: [], reason: null, next: 0 };
      const added = some.filter((it) => !isPlotted(it)).map((plotted) => ({ ...blank, plotted }));
      const others = plots.filter(({ plotted }) => !some.some((it) => isSame(it, plotted)));
      const next = added.length ? [...plots, ...added] : others;
      const refusal = await send("plot", { plotted: next.map((it) => it.plotted) });
      // The next toggle may come before the next history does.
      if (refusal === null) history.value = { ...history.value, plots: next };
      return refusal;
    }),
  );
}
