import { useSignal } from "@preact/signals";
import type { TargetedPointerEvent } from "preact";
import { useMemo } from "preact/hooks";
import { type Box, type Machine, layOut } from "./stateLayout";

/** A diagram is shrunk to fit, but not so far that it cannot be read. */
const LEAST_SCALE = 0.75;

interface Props {
  machine: Machine;
  label: (lit: Box | undefined) => string;
  isLit: (box: Box) => boolean;
  /** The state that is about to be entered. */
  coming?: string | undefined;
  onTransition: (index: number) => void;
  /** With this, a line can be drawn from a state to any box. */
  onConnect?: ((from: Box, to: Box) => void) | undefined;
}

export function Diagram({ machine, label, isLit, coming, onTransition, onConnect }: Props) {
  const { width, height, boxes, arrows } = useMemo(
    () => layOut(machine),
    [JSON.stringify([machine.states, machine.transitions])],
  );
  const lit = boxes.find(isLit);
  const line = useSignal<{ from: Box; x: number; y: number } | null>(null);
  const placeOf = ({ currentTarget, clientX, clientY }: TargetedPointerEvent<SVGSVGElement>) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
    const isUnder = (it: Box) => Math.abs(it.x - x) <= it.width / 2 && Math.abs(it.y - y) <= it.height / 2;
    return { x, y, box: boxes.find((it) => it.kind !== "start" && isUnder(it)) };
  };
  return (
    <div class={`diagram ${onConnect ? "drawable" : ""}`}>
      <svg
        role="img"
        aria-label={label(lit)}
        viewBox={`0 0 ${width} ${height}`}
        style={{ maxWidth: `${width}px`, minWidth: `${width * LEAST_SCALE}px` }}
        onPointerDown={(event) => {
          const { box, x, y } = placeOf(event);
          if (!onConnect || !box || !["state", "any"].includes(box.kind)) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          line.value = { from: box, x, y };
        }}
        onPointerMove={(event) => (line.value &&= { ...line.value, ...placeOf(event) })}
        onPointerUp={(event) => {
          const [from, to] = [line.value?.from, placeOf(event).box];
          line.value = null;
          if (from && to) onConnect?.(from, to);
        }}
      >
        <marker
          id="head"
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0.5 8 4 0 7.5z" />
        </marker>
        {arrows.map(({ from, path }, index) => (
          <path key={index} class={`arrow ${from === lit?.name ? "open" : ""}`} d={path} marker-end="url(#head)" />
        ))}
        {arrows.map(
          ({ transition, label, at }) =>
            transition !== null && (
              <text key={transition} class="condition" x={at.x} y={at.y} onClick={() => onTransition(transition)}>
                <title>{machine.transitions[transition]?.condition}</title>
                {label}
              </text>
            ),
        )}
        {line.value && (
          <path
            class="arrow open"
            d={`M${line.value.from.x} ${line.value.from.y}L${line.value.x} ${line.value.y}`}
            marker-end="url(#head)"
          />
        )}
        {boxes.map((box) => (
          <g
            key={box.name}
            class={`box ${box.kind} ${box === lit ? "lit" : ""} ${box.name === coming ? "coming" : ""}`}
            transform={`translate(${box.x} ${box.y})`}
          >
            <rect
              x={-box.width / 2}
              y={-box.height / 2}
              width={box.width}
              height={box.height}
              rx={box.kind === "state" ? 5 : box.height / 2}
            />
            {box.kind !== "start" && <text>{box.name}</text>}
          </g>
        ))}
      </svg>
    </div>
  );
}
