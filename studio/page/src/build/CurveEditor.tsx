import type { TargetedPointerEvent } from "preact";
import { withUnit } from "../format";
import { clamp, roundStep } from "../numbers";
import type { Part, Shaping } from "../protocol";
import { arrowOf, useGesture } from "./gesture";
import { perform } from "./perform";
import { liveValueAt } from "./state";

const [WIDTH, HEIGHT, TOP, BOTTOM] = [300, 84, 10, 62];
const SAMPLES = 100;

/** The curves of the prelude's `ramp` and `near`, from their second and third arguments. */
function scoreOf(isRamp: boolean, [a, b]: [number, number], x: number): number {
  return isRamp ? clamp((x - a) / (b - a), 0, 1) : 1 / (1 + ((x - a) / b) ** 2);
}

export function CurveEditor({ part, curve: { is_ramp: isRamp, knobs, unit } }: { part: Part; curve: Shaping }) {
  const { held, move, nudge, release } = useGesture(async ([index, number]: [number, number]) => {
    const knob = knobs[index];
    if (knob && number !== knob.number) await perform(knob.action, number);
  });
  const live = part.parts.map((it) => liveValueAt(it.at)?.number);
  const scales = knobs.map((it, index) => it.scale ?? (live[index + 1]?.[0] ?? NaN) / it.number);
  const [a = NaN, b = NaN] = knobs.map((it, index) => it.number * (scales[index] ?? NaN));
  if (!Number.isFinite(a + b) || (isRamp ? a === b : b === 0)) return null;

  const numberOf = (index: number) => (held.value?.[0] === index ? held.value[1] : (knobs[index]?.number ?? 0));
  const shape = [0, 1].map((index) => numberOf(index) * (scales[index] ?? 0)) as [number, number];
  const [middle, half] = isRamp ? [(a + b) / 2, Math.abs(b - a) * 1.25] : [a, Math.abs(b) * 3.5];
  const across = (x: number) => clamp(((x - middle) / half + 1) / 2, 0, 1) * WIDTH;
  const down = (score: number) => BOTTOM - (score || 0) * (BOTTOM - TOP);
  const xs = Array.from({ length: SAMPLES + 1 }, (_, index) => middle + half * ((2 * index) / SAMPLES - 1));
  const [name, size] = unit ?? [live[0]?.[1] ?? "", live[0]?.[2] ?? 1];
  const input = live[0]?.[0];

  const stepOf = (index: number) => roundStep(half / 20 / Math.abs(scales[index] ?? 1));
  const onStep = (index: number, number: number): [number, number] => {
    return [index, Number((Math.round(number / stepOf(index)) * stepOf(index)).toPrecision(10))];
  };
  const drag = (index: number, { currentTarget, pointerId, clientX }: TargetedPointerEvent<SVGElement>) => {
    const box = currentTarget.ownerSVGElement?.getBoundingClientRect();
    if (!box || !currentTarget.hasPointerCapture(pointerId)) return;
    const x = middle + half * (2 * clamp((clientX - box.left) / box.width, 0, 1) - 1);
    move(onStep(index, (isRamp || index === 0 ? x : Math.max(Math.abs(x - a), half / 20)) / (scales[index] ?? 1)));
  };
  return (
    <svg class="curve" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="group" aria-label={`Curve of ${part.text}`}>
      <path class="rule" d={`M0 ${TOP}H${WIDTH}M0 ${BOTTOM}H${WIDTH}`} />
      <text y={TOP - 2}>1</text>
      <text y={BOTTOM - 2}>0</text>
      <polyline points={xs.map((x) => `${across(x)},${down(scoreOf(isRamp, shape, x))}`).join(" ")} />
      {input !== undefined && (
        <path class="now" d={`M${clamp(across(input), 1, WIDTH - 1)} ${TOP - 6}V${BOTTOM + 4}`} />
      )}
      {[0, 1].map((index) => {
        const x = isRamp || index === 0 ? (shape[index] ?? 0) : shape[0] + shape[1];
        const reading = withUnit((shape[index] ?? 0) / size, name);
        return (
          <g key={index} transform={`translate(${across(x)} 0)`}>
            <circle
              role="slider"
              tabindex={0}
              aria-label={`${part.parts[index + 1]?.label} of ${part.head}`}
              aria-valuenow={numberOf(index)}
              aria-valuetext={reading}
              cy={down(scoreOf(isRamp, shape, x))}
              r={6}
              onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
              onPointerMove={(event) => drag(index, event)}
              onPointerUp={() => void release()}
              onKeyDown={(event) => {
                const way = arrowOf(event);
                if (!way) return;
                event.preventDefault();
                nudge(onStep(index, numberOf(index) + (way[0] + way[1]) * stepOf(index)));
              }}
            />
            <text class="reading" y={HEIGHT - 5} text-anchor={isRamp ? "middle" : index ? "start" : "end"}>
              {isRamp || index === 0 ? reading : `± ${reading}`}
            </text>
          </g>
        );
      })}
    </svg>
  );
}
