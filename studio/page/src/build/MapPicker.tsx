import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { toScreen } from "../map/camera";
import { onPick, shownView } from "../map/canvas";
import type { Point } from "../numbers";
import { Marked } from "../ui/parts";
import { replyOf } from "./MapHandles";
import type { Question } from "./perform";

/** A second click within so many pixels of the last is a double click, which finishes. */
const SAME_PLACE = 4;

export const PICKS: Record<string, number | undefined> = { point: 1, route: 1, area: 3 };

/** Takes the points that an action asks for, by clicks or by the mark in the middle of the map. */
export function MapPicker({ ask, reply }: Question) {
  const [points, view] = [useSignal<Point[]>([]), shownView.value];
  // Once the arrow keys have moved the map, Enter takes its middle.
  const hasCross = useSignal(false);
  const takeBack = () => (points.value = points.value.slice(0, -1));
  const isEnough = () => points.value.length >= (PICKS[ask.kind] ?? 1);
  const finish = () => isEnough() && reply(replyOf(points.value, shownView.value));
  const add = (point: Point) => {
    const [x = NaN, y = NaN] = points.value.at(-1) ?? [];
    const isRepeat = Math.hypot(point[0] - x, point[1] - y) * shownView.value.scale < SAME_PLACE;
    if (!isRepeat) points.value = [...points.value, point];
    if (isRepeat || ask.kind === "point") finish();
  };
  useEffect(() => {
    const map = document.querySelector<HTMLElement>(".map canvas");
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key === "Escape") reply(null);
      if (event.target !== map) return;
      if (event.key.startsWith("Arrow")) hasCross.value = true;
      if (event.key === "Backspace") takeBack();
      if (event.key !== "Enter") return;
      if (hasCross.value) add([shownView.value.x, shownView.value.y]);
      else finish();
    };
    onPick.value = add;
    map?.focus();
    addEventListener("keydown", onKeyDown);
    return () => {
      if (onPick.value === add) onPick.value = null;
      removeEventListener("keydown", onKeyDown);
    };
  }, []);
  const places = points.value.map((it) => toScreen(view, ...it));
  const Line = ask.kind === "area" ? "polygon" : "polyline";
  const task = ask.kind === "point" ? `Click the map for ${ask.label}.` : `Click each point of ${ask.label}.`;
  return (
    <div class="handles picking">
      <svg aria-hidden="true">
        {hasCross.value && <path d={`M${view.width / 2 - 8} ${view.height / 2}h16m-8 -8v16`} />}
        <Line points={places.join(" ")} />
        {places.map(([x, y], index) => (
          <circle key={index} cx={x} cy={y} r={4} />
        ))}
      </svg>
      <p class="notice" role="status" aria-label="Picking">
        <span class="grow">
          <b>
            <Marked text={task} />
          </b>{" "}
          {hasCross.value
            ? "Enter takes the point under the cross, and a second Enter finishes."
            : "Or press an arrow key, to aim with a cross."}
        </span>
        {ask.kind !== "point" && (
          <>
            <button class="primary" disabled={!isEnough()} onClick={finish}>
              Finish
            </button>
            <button disabled={points.value.length === 0} onClick={takeBack}>
              Take a point back
            </button>
          </>
        )}
        <button onClick={() => reply(null)}>Cancel</button>
      </p>
    </div>
  );
}
