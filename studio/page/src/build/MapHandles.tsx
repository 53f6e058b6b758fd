import type { TargetedPointerEvent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type View, toScreen, toWorld } from "../map/camera";
import { alsoInSight, shownView } from "../map/canvas";
import type { Point } from "../numbers";
import type { Corner, Reply, Shape } from "../protocol";
import { arrowOf, useGesture } from "./gesture";
import { perform, showMenu } from "./perform";

// In pixels.
const ARM = 34;
const NUDGE = 4;
const DRAG_SLACK = 3;
const TURN = Math.PI / 36;

export const replyOf = (points: Point[], view: View) => ({ points, grain: 2 / view.scale });

function repliesOf({ amounts, point }: Corner, to: Point, view: View): Reply[] {
  if (!amounts) return [replyOf([to], view)];
  return amounts.map(([number, size], index) => {
    const step = 10 ** Math.floor(Math.log10(2 / view.scale / size));
    return number + Math.round(((to[index] ?? 0) - (point[index] ?? 0)) / size / step) * step;
  });
}

export function MapHandles({ shapes, isInert }: { shapes: Shape[]; isInert: boolean }) {
  useEffect(() => {
    alsoInSight.value = shapes.map((shape) => [...shape.corners.map((it) => it.point), ...shape.fixed].flat());
    return () => void (alsoInSight.value = []);
  }, [shapes]);
  return (
    <div class="handles" role="group" aria-label="Points on the map" inert={isInert}>
      {shapes.map((it, index) => (
        <ShapeView key={index} shape={it} view={shownView.value} />
      ))}
    </div>
  );
}

type Held = { corner: number; point: Point } | { angle: number };

function ShapeView({ shape: { label, corners, fixed, heading, is_closed }, view }: { shape: Shape; view: View }) {
  const { held, move, nudge, release } = useGesture(async (to: Held) => {
    const corner = "corner" in to && corners[to.corner];
    if (corner) await perform(corner.action, ...repliesOf(corner, to.point, view));
    else if (heading && "angle" in to) await perform(heading[1], to.angle);
  });
  const press = useRef({ at: [0, 0], isDrag: false });
  const now = held.value;
  const places = corners.map(({ point }, index) => {
    return toScreen(view, ...(now && "corner" in now && now.corner === index ? now.point : point));
  });
  const line = [...places, ...fixed.map((it) => toScreen(view, ...it))];
  const [x = 0, y = 0] = line[0] ?? [];
  const angle = now && "angle" in now ? now.angle : (heading?.[0] ?? 0);
  const tip: Point = [x + ARM * Math.sin(angle), y - ARM * Math.cos(angle)];

  const handle = ([left, top]: Point, to: (place: Point) => Held, by: (way: Point) => Held) => ({
    style: { left: `${left}px`, top: `${top}px` },
    onPointerDown: (event: TargetedPointerEvent<Element>) => {
      event.currentTarget.setPointerCapture(event.pointerId);
      press.current = { at: [event.clientX, event.clientY], isDrag: false };
    },
    onPointerMove: ({ currentTarget, pointerId, clientX, clientY }: TargetedPointerEvent<Element>) => {
      const [box, [across = 0, down = 0]] = [currentTarget.parentElement?.getBoundingClientRect(), press.current.at];
      if (!box || !currentTarget.hasPointerCapture(pointerId)) return;
      press.current.isDrag ||= Math.hypot(clientX - across, clientY - down) > DRAG_SLACK;
      if (press.current.isDrag) move(to([clientX - box.left, clientY - box.top]));
    },
    onPointerUp: () => void release(),
    onKeyDown: (event: KeyboardEvent) => {
      const way = arrowOf(event);
      press.current.isDrag = false;
      if (!way) return;
      event.preventDefault();
      nudge(by(way));
    },
  });
  const isInSight = ([left, top]: Point) => left > 0 && top > 0 && left < view.width && top < view.height;
  const Line = is_closed ? "polygon" : "polyline";
  return (
    <>
      <svg aria-hidden="true">
        <Line points={[...line, ...(heading ? [tip] : [])].join(" ")} />
        {!heading && (
          <text x={x + 10} y={y + 16}>
            {label}
          </text>
        )}
      </svg>
      {places.map((place, corner) => {
        const to = (place: Point) => ({ corner, point: toWorld(view, ...place) });
        const [at, name] = [corners[corner]?.at, `${label}${places.length > 1 ? `, point ${corner + 1}` : ""}`];
        return (
          (isInSight(place) || now) && (
            <button
              key={corner}
              class="handle"
              aria-label={`Move ${name}`}
              title={`${name}: drag it, or use the arrow keys`}
              {...handle(place, to, ([right, up]) => to([place[0] + right * NUDGE, place[1] - up * NUDGE]))}
              onClick={() => at && !press.current.isDrag && void showMenu({ about: "part", at })}
            />
          )
        );
      })}
      {heading && isInSight(tip) && (
        <button
          class="handle turn"
          aria-label={`Turn ${label}`}
          title={`Turn ${label}: drag it, or use the arrow keys`}
          {...handle(
            tip,
            ([left, top]) => ({ angle: Math.atan2(left - x, y - top) }),
            ([right, up]) => ({ angle: angle + (right + up) * TURN }),
          )}
        />
      )}
    </>
  );
}
