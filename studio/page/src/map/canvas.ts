// Keeps a canvas painted with the latest frame, and lets the pointer move about it.
import { computed, signal } from "@preact/signals";
import { type Point, indexOfLeast } from "../numbers";
import type { Placement } from "../protocol";
import { actors, constantRegions, placements, frame, history, program, starts } from "../state/run";
import { inspection, select, selected } from "../state/selection";
import { palette } from "../state/theme";
import { camera, toScreen, toWorld } from "./camera";
import { formatCoordinates } from "./coordinates";
import { type Figure, figuresOf, mainFigure, reachInPixels, symbolReach } from "./figures";
import { paint } from "./paint";

const figures = computed(() => (frame.value ? figuresOf(frame.value) : []));
export const figureCount = computed(() => figures.value.length);
export const paths = computed(() => inspection.value?.paths ?? []);
export const showsSensors = signal(true);
/** Of the place under the pointer, or else of the selected placement. Empty without an `origin`. */
export const coordinates = signal("");
/** The view that was last painted, for what is laid over the map. */
export const shownView = signal({ ...camera.view });
/** More for the map to fit: lines, which are x and y by turns. */
export const alsoInSight = signal<number[][]>([]);
/** While this is set, a click is a place in the world and selects nothing. */
export const onPick = signal<((point: Point) => void) | null>(null);
let pointer: Point | null = null;

/** In pixels: a press that moves further is a drag, and one that misses by less is a hit. */
const DRAG_SLACK = 4;
const PICK_SLACK = 10;

/** An inspection comes less often than a frame, so its sensors are carried along with their owner. */
const sensed = computed(() => ({
  outlines: inspection.value?.sensors ?? [],
  from: mainFigure(figures.peek(), selected.peek()?.id ?? null),
}));

function sensorsAbout(figure: Figure | undefined, tick: number): Point[][] {
  const { outlines, from } = sensed.value;
  if (!showsSensors.value) return [];
  if (!figure || !from || tick === inspection.value?.tick) return outlines;
  return outlines.map((corners) => corners.map(([x, y]) => [x + figure.x - from.x, y + figure.y - from.y]));
}

function showCoordinates() {
  const [origin, placement] = [program.value?.origin, selected.value];
  const figure = mainFigure(figures.value, placement?.id ?? null);
  let text = "";
  if (origin && pointer) text = formatCoordinates(origin, ...toWorld(camera.view, ...pointer));
  else if (origin && placement && figure) text = `${placement.name}: ${formatCoordinates(origin, figure.x, figure.y)}`;
  coordinates.value = text;
}

function repaint(canvas: HTMLCanvasElement, pen: CanvasRenderingContext2D) {
  const { view } = camera;
  if (!frame.value) return;
  const [width, height] = [Math.round(view.width * devicePixelRatio), Math.round(view.height * devicePixelRatio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  const figure = mainFigure(figures.value, selected.value?.id ?? null);
  camera.takeInRegions(frame.value.regions.map((it) => it.rings ?? constantRegions.value.get(it.key) ?? []));
  camera.takeInRegions([alsoInSight.value]);
  camera.aim(figures.value, history.value, paths.value, frame.value.wrap, figure);
  if (JSON.stringify(view) !== JSON.stringify(shownView.peek())) shownView.value = { ...view };
  paint({
    pen,
    view,
    palette: palette.value,
    frame: frame.value,
    figures: figures.value,
    constantRegions: constantRegions.value,
    history: history.value,
    placements: placements.value,
    selected: selected.value,
    sensors: sensorsAbout(figure, frame.value.status.tick),
    paths: paths.value,
  });
  showCoordinates();
  // For the tests and the benchmark, which cannot read a canvas.
  canvas.dataset.tick = String(frame.value.status.tick);
}

/** The nearest actor under the pointer, or else the nearest of anything. */
function placementAt(across: number, down: number): Placement | undefined {
  const least = symbolReach(figures.value.length);
  const distance = ({ x, y }: Figure) => {
    const point = toScreen(camera.view, x, y);
    return Math.hypot(point[0] - across, point[1] - down);
  };
  const hits = figures.value.filter(
    (it) => distance(it) <= PICK_SLACK + (it.look.filled ? reachInPixels(it.look, camera.view.scale, least) : 0),
  );
  const actorIds = new Set(actors.value.map((it) => it.id));
  const ofActors = hits.filter((it) => actorIds.has(it.owner));
  const candidates = ofActors.length ? ofActors : hits;
  const owner = candidates[indexOfLeast(candidates, distance)]?.owner;
  return placements.value.find((it) => it.id === owner);
}

function listenToPointer(canvas: HTMLCanvasElement) {
  let [last, isDrag]: [Point, boolean] = [[0, 0], false];
  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    [last, isDrag] = [[event.clientX, event.clientY], false];
  };
  canvas.onpointermove = ({ pointerId, clientX, clientY, offsetX, offsetY }) => {
    pointer = [offsetX, offsetY];
    if (!canvas.hasPointerCapture(pointerId)) {
      showCoordinates();
      canvas.title = placementAt(offsetX, offsetY)?.name ?? "";
      return;
    }

    const by: Point = [clientX - last[0], clientY - last[1]];
    isDrag ||= Math.hypot(...by) > DRAG_SLACK;
    if (!isDrag) return;
    camera.pan(...by);
    last = [clientX, clientY];
  };
  canvas.onpointerleave = () => {
    pointer = null;
    showCoordinates();
  };
  canvas.onclick = (event) => {
    const isPicking = onPick.value !== null;
    if (!isDrag) onPick.value?.(toWorld(camera.view, event.offsetX, event.offsetY));
    const placement = isDrag || isPicking ? undefined : placementAt(event.offsetX, event.offsetY);
    if (placement) select(placement.name);
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    camera.zoom(Math.exp(-pixels / 400), [event.offsetX, event.offsetY]);
  };
}

/** Gives the function that lets go of the canvas. */
export function attach(canvas: HTMLCanvasElement): () => void {
  const pen = canvas.getContext("2d", { alpha: false }) as CanvasRenderingContext2D;
  let request = 0;
  const schedule = () => {
    request ||= requestAnimationFrame(() => {
      request = 0;
      repaint(canvas, pen);
    });
  };
  const observer = new ResizeObserver(() => {
    Object.assign(camera.view, { width: canvas.clientWidth || 1, height: canvas.clientHeight || 1 });
    repaint(canvas, pen);
  });
  observer.observe(canvas);
  listenToPointer(canvas);

  const run = computed(() => [starts.value, program.value?.call, program.value?.seed].join());
  const inputs = [
    frame,
    constantRegions,
    history,
    placements,
    selected,
    sensed,
    paths,
    showsSensors,
    alsoInSight,
    palette,
    camera.moves,
  ];
  const stops = [...inputs.map((it) => it.subscribe(schedule)), run.subscribe(() => camera.fit())];
  return () => {
    stops.forEach((stop) => stop());
    observer.disconnect();
    cancelAnimationFrame(request);
  };
}
