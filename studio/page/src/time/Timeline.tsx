import { useSignal } from "@preact/signals";
import type { TargetedPointerEvent } from "preact";
import { formatTime } from "../format";
import { indexOfLeast, roundStep } from "../numbers";
import type { Mark } from "../protocol";
import { seek, step } from "../state/actions";
import { firstTick, history, lastTick, status, tickLength, tickOf, timeOf } from "../state/run";
import { onKeys, pointIn } from "../ui/input";
import { along, axisEnd, percentAlong, scrubbing, tickAt } from "./axis";
import { describeMark, markKinds } from "./marks";

/** The pointer is on a mark within so many pixels. */
const SNAP = 4;

const page = () => Math.ceil((lastTick.value - firstTick.value) / 20);
const onKeyDown = onKeys({
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  ArrowDown: () => step(-10),
  ArrowUp: () => step(10),
  PageDown: () => step(-page()),
  PageUp: () => step(page()),
  Home: () => seek(firstTick.value),
  End: () => seek(lastTick.value),
});

function markUnder(event: TargetedPointerEvent<Element>): Mark | undefined {
  const { marks } = history.value;
  const [across] = pointIn(event);
  const distance = (mark: Mark) => Math.abs(along(mark.tick) - across);
  const nearest = marks[indexOfLeast(marks, distance)];
  return nearest && distance(nearest) * event.currentTarget.clientWidth <= SNAP ? nearest : undefined;
}

export function Timeline() {
  const { tick, time, dt, first, last, reached, seeking } = status.value;
  const hovered = useSignal<number | null>(null);
  return (
    <div
      class="timeline"
      role="slider"
      aria-label="Timeline"
      aria-valuemin={first}
      aria-valuemax={last}
      aria-valuenow={tick}
      aria-valuetext={`${formatTime(time, dt)}, tick ${tick}`}
      aria-busy={seeking !== null}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => {
        const mark = markUnder(event);
        scrubbing.onPointerDown(event);
        if (mark && event.button === 0) seek(mark.tick);
      }}
      onPointerMove={(event) => {
        scrubbing.onPointerMove(event);
        hovered.value = event.buttons ? null : (markUnder(event)?.tick ?? Math.round(tickAt(pointIn(event)[0])));
      }}
      onLostPointerCapture={scrubbing.onLostPointerCapture}
      onPointerLeave={() => (hovered.value = null)}
    >
      <Marks />
      <div class="rail">
        <span class="reached" style={{ width: percentAlong(reached) }} />
        <span class="played" style={{ width: percentAlong(tick) }} />
      </div>
      <Ruler />
      {seeking !== null && <span class="thumb sought" style={{ left: percentAlong(seeking) }} />}
      <span class="thumb" style={{ left: percentAlong(tick) }} />
      {hovered.value !== null && <Tip tick={hovered.value} />}
    </div>
  );
}

/** One path for each kind, since there may be thousands. The graver a kind, the taller its marks. */
function Marks() {
  const pathOf = (kind: string, height: number) =>
    history.value.marks.map((it) => (it.kind === kind ? `M${along(it.tick).toFixed(5)} 10v-${height}` : "")).join("");
  const paths = markKinds.map((kind, rank) => <path key={kind} class={kind} d={pathOf(kind, 3 + rank * 1.4)} />);
  return (
    <svg class="marks" viewBox="0 0 1 10" preserveAspectRatio="none" aria-hidden="true">
      {paths}
    </svg>
  );
}

const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600];
const MOST_LABELS = 9;

function Ruler() {
  const [start, end] = [timeOf(firstTick.value), timeOf(axisEnd.value)];
  const least = (end - start) / MOST_LABELS;
  if (!(least > 0)) return null;
  const gap = (least > 0.4 ? CLOCK_STEPS.find((it) => it >= least) : undefined) ?? roundStep(least * 2.5);
  const from = Math.ceil(start / gap - 1e-6);
  const times = Array.from({ length: Math.floor(end / gap + 1e-6) - from + 1 }, (_, index) => (from + index) * gap);
  // Where a host's ticks are long, times lie close together.
  const spaced: number[] = [];
  for (const time of times) {
    const before = spaced.at(-1);
    if (before === undefined || along(tickOf(time)) - along(tickOf(before)) > 0.7 / MOST_LABELS) spaced.push(time);
  }
  return (
    <div class="ruler number" aria-hidden="true">
      {spaced.map((time) => (
        <span key={time} style={{ left: percentAlong(tickOf(time)) }}>
          {formatTime(time, gap)}
        </span>
      ))}
    </div>
  );
}

function Tip({ tick }: { tick: number }) {
  return (
    <div class="tip" style={{ left: percentAlong(tick), translate: `${-along(tick) * 100}% 0` }}>
      <b class="number">{formatTime(timeOf(tick), tickLength.value)}</b>
      {history.value.marks
        .filter((it) => it.tick === tick)
        .map((mark, index) => (
          <div key={index} class={`mark ${mark.kind}`}>
            {describeMark(mark)}
          </div>
        ))}
    </div>
  );
}
