import { useMemo } from "preact/hooks";
import { withUnit } from "../format";
import { extent, fraction } from "../numbers";
import { firstTick, status } from "../state/run";
import { axisEnd, percentAlong, scrubbing } from "./axis";

export interface Series {
  colour: string;
  isFormer?: boolean;
  /** A tick and a value, which is null in a gap. */
  points: [number, number | null][];
}

interface Props {
  series: Series[];
  unit: string;
  /** A value that the scale always takes in. */
  including?: number;
  /** Dots on the line of the present. */
  now?: { value: number; colour: string }[];
}

function pathOf({ points }: Series, range: [number, number]): string {
  const steps = points.map(([tick, value], index) => {
    if (value === null) return "";
    const point = `${tick} ${(1 - fraction(value, range, 0.5)).toFixed(4)}`;
    return (points[index - 1]?.[1] ?? null) === null ? `M${point}h0` : `L${point}`;
  });
  return steps.join("");
}

export function TimeChart({ series, unit, including, now = [] }: Props) {
  const seen = useMemo(() => extent(series.flatMap((it) => it.points.map(([, value]) => value))), [series]);
  const range = extent([...seen, including ?? null, ...now.map((it) => it.value)]);
  const lines = useMemo(
    () =>
      series.map((it, index) => (
        <path key={index} d={pathOf(it, range)} class={it.isFormer ? "former" : ""} style={{ stroke: it.colour }} />
      )),
    [series, ...range],
  );
  const left = percentAlong(status.value.tick);
  return (
    <div class="time-chart">
      <div class="scale number">
        <span>{withUnit(range[1], unit)}</span>
        <span>{withUnit(range[0], unit)}</span>
      </div>
      <div class="lines" {...scrubbing}>
        <svg
          viewBox={`${firstTick.value} 0 ${Math.max(axisEnd.value - firstTick.value, 1)} 1`}
          preserveAspectRatio="none"
          aria-hidden="true"
        >
          {lines}
        </svg>
        <span class="cursor" style={{ left }} />
        {now.map(({ value, colour }, index) => (
          <span
            key={index}
            class="dot"
            style={{ left, bottom: `${fraction(value, range, 0.5) * 100}%`, background: colour }}
          />
        ))}
      </div>
    </div>
  );
}
