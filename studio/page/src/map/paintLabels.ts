import { clamp } from "../numbers";
import type { Placement } from "../protocol";
import { type View, toScreen } from "./camera";
import { type Figure, isOnlyLabel, mainFigure, reachInPixels, symbolReach } from "./figures";
import type { Scene } from "./scene";

const HEIGHT = 14;
const MOST_LABELS = 200;

/** With more than so many, the elements of lists go unnamed. */
const MOST_ELEMENTS_NAMED = 8;

/** With more than so many in view, only the selected placement is named. */
const MOST_NAMED = 40;

interface Spot {
  left: number;
  middle: number;
  width: number;
}

function overlap(one: Spot, other: Spot): boolean {
  const isApart = one.left > other.left + other.width || other.left > one.left + one.width;
  return !isApart && Math.abs(one.middle - other.middle) < HEIGHT;
}

function isInView(view: View, figure: Figure): boolean {
  const [x, y] = toScreen(view, figure.x, figure.y);
  return x >= 0 && y >= 0 && x <= view.width && y <= view.height;
}

/** The selected placement's come first, and one that finds no room is left out. */
export function paintLabels(scene: Scene) {
  const { pen, view, palette, selected } = scene;
  const isSelected = ([figure]: [Figure, string]) => Number(figure.owner === selected?.id);
  const labels = labelsOf(scene)
    .filter(([figure]) => isInView(view, figure))
    .sort((one, other) => isSelected(other) - isSelected(one))
    .slice(0, MOST_LABELS);
  // A label should not hide another label's figure.
  const taken = labels.flatMap(([{ x, y, look }]): Spot[] => {
    const [across, middle] = toScreen(view, x, y);
    return isOnlyLabel(look) ? [] : [{ left: across - 3, middle, width: 6 }];
  });
  pen.font = `11.5px ${palette.font}`;
  pen.textBaseline = "middle";
  pen.lineWidth = 3;
  pen.strokeStyle = palette.ground;
  pen.fillStyle = palette.ink;
  for (const [figure, text] of labels) {
    const free = spotsFor(scene, figure, pen.measureText(text).width).filter(
      (it) => !taken.some((other) => overlap(it, other)),
    );
    const spot = free.find((it) => isNearestTo(figure, it, scene, labels)) ?? free[0];
    if (!spot) continue;
    taken.push(spot);
    if (!isNearestTo(figure, spot, scene, labels)) paintLeader(scene, figure, spot);
    pen.strokeText(text, spot.left, spot.middle);
    pen.fillText(text, spot.left, spot.middle);
  }
}

/** The point of a label's line that lies nearest to a figure, and how near. */
function approach({ left, middle, width }: Spot, view: View, figure: Figure) {
  const [x, y] = toScreen(view, figure.x, figure.y);
  const nearest = clamp(x, left, left + width);
  return { point: [nearest, middle] as const, distance: Math.hypot(nearest - x, middle - y) };
}

/** A label that is nearer to another figure than to its own would be taken for that one's. */
function isNearestTo(figure: Figure, spot: Spot, { view }: Scene, labels: [Figure, string][]): boolean {
  const own = approach(spot, view, figure).distance;
  return labels.every(([it]) => it.owner === figure.owner || approach(spot, view, it).distance > own * 1.3);
}

function paintLeader({ pen, view, palette }: Scene, figure: Figure, spot: Spot) {
  pen.save();
  [pen.strokeStyle, pen.lineWidth] = [palette.ink, 1];
  pen.beginPath();
  pen.moveTo(...toScreen(view, figure.x, figure.y));
  pen.lineTo(...approach(spot, view, figure).point);
  pen.stroke();
  pen.restore();
}

/** The best first. */
function spotsFor({ view, figures, selected }: Scene, figure: Figure, width: number): Spot[] {
  const [x, y] = toScreen(view, figure.x, figure.y);
  const reach = reachInPixels(figure.look, view.scale, symbolReach(figures.length));
  const centred = (down: number) => ({ left: x - width / 2, middle: y + down, width });
  if (isOnlyLabel(figure.look) || reach > Math.max(width, 40)) return [0, HEIGHT, -HEIGHT].map(centred);
  const gap = reach + (figure.owner === selected?.id ? 9 : 4);
  const beside = [x + gap, x - gap - width].map((left) => ({ left, middle: y, width }));
  const under = [gap + HEIGHT / 2, -gap - HEIGHT / 2].map(centred);
  // Off the line of its heading, along which its track lies.
  const spots = Math.abs(Math.sin(figure.heading)) > 0.8 ? [...under, ...beside] : [...beside, ...under];
  return spots.filter((it) => it.left >= 0 && it.left + width <= view.width);
}

const namedIn = new WeakMap<Placement[], Placement[]>();

/** Those whose names the author or the data gave: not `Buoy#2` or `Bullet+7`. */
function worthNaming(placements: Placement[]): Placement[] {
  const all = placements.filter(({ name, model, actor }) => {
    const stem = name.split(/[#[]/)[0];
    const isNumbered = name.includes("+") || (name.includes("#") && (stem === model || stem === actor));
    return !isNumbered && (actor !== null || stem !== model);
  });
  const single = all.filter((it) => !it.name.includes("["));
  return all.length - single.length <= MOST_ELEMENTS_NAMED ? all : single;
}

/** So zooming in on a crowd brings its names out. */
function namedInView({ view, figures, placements }: Scene): Placement[] {
  const named = namedIn.get(placements) ?? worthNaming(placements);
  namedIn.set(placements, named);
  if (named.length <= MOST_NAMED) return named;
  const owners = new Set(figures.filter((it) => isInView(view, it)).map((it) => it.owner));
  const inView = named.filter((it) => owners.has(it.id));
  return inView.length <= MOST_NAMED ? inView : [];
}

/** Those that the models give, and the names of placements that have none. */
function labelsOf(scene: Scene): [Figure, string][] {
  const { frame, figures, selected } = scene;
  const labels = frame.labels.map(([index, text]): [Figure, string] => [figures[index] as Figure, text]);
  const named = namedInView(scene);
  for (const { id, name } of new Set(selected ? [selected, ...named] : named)) {
    const figure = mainFigure(figures, id);
    const isLabelled = labels.some(([it]) => it.owner === id && it.x === figure?.x && it.y === figure.y);
    if (figure && !isLabelled && (figure.look.filled || id === selected?.id)) labels.push([figure, name]);
  }
  return labels;
}
