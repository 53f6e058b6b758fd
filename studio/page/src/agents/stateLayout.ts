// Where the boxes and arrows of a state machine go.
import { type EdgeLabel, Graph, type GraphLabel, type NodeLabel, type Point, layout } from "@dagrejs/dagre";

// In pixels, for the diagram's font of fixed width.
const NAME_LETTER = 7.4;
const LABEL_LETTER = 6.4;
const LONGEST_LABEL = 18;
const LOOP = 18;

/** No state can have these names. */
const [START, ANY] = ["(start)", "any state"];

export interface Machine {
  states: string[];
  transitions: { from: string | null; to: string; condition: string }[];
  /** Ends that have a box even if nothing leads there. */
  ends?: string[];
}

export interface Box {
  name: string;
  kind: "start" | "any" | "state" | "done" | "fail";
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Arrow {
  from: string;
  /** An index of the transitions; none for the arrow from the start. */
  transition: number | null;
  label: string;
  at: Point;
  path: string;
}

/** Rounds each corner of the route. */
function pathThrough(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index ? "L" : "M"}${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return steps.join("");
}

/** Where the line from the middle of a box to a point leaves the box. */
function onBorder({ x, y, width, height }: Box, toward: Point): Point {
  const share = Math.min(width / 2 / Math.abs(toward.x - x), height / 2 / Math.abs(toward.y - y), 1);
  return { x: x + (toward.x - x) * share, y: y + (toward.y - y) * share };
}

/** One of the `count` arrows that leave the right side of a box and come back to it. */
function loop({ x, y, width, height }: Box, index: number, count: number, label: string) {
  const [side, place, half] = [x + width / 2, index - (count - 1) / 2, height / count / 4];
  const [middle, out] = [y + (place * height) / count, y + place * LOOP];
  const path = `M${side} ${middle - half}C${side + LOOP * 1.3} ${out - 12} ${side + LOOP * 1.3} ${out + 12} ${side} ${middle + half}`;
  return { path, at: { x: side + LOOP + 4 + (label.length * LABEL_LETTER) / 2, y: out } };
}

export function layOut({ states, transitions, ends = [] }: Machine) {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ nodesep: 22, ranksep: 30, edgesep: 12, marginx: 10, marginy: 6 });
  const anywhere = states.length ? ANY : "working";
  const edges = [
    { from: START, to: states[0] ?? anywhere, transition: null, label: "" },
    ...transitions.map(({ from, to, condition }, transition) => {
      const text = `${transition + 1}: ${condition}`;
      const label = text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text;
      return { from: from ?? anywhere, to, transition, label };
    }),
  ];
  const names = [...new Set([...states, ...edges.flatMap((it) => [it.from, it.to]), ...ends])];
  // The graph goes by numbers, since a name such as `constructor` would confuse it.
  const node = (name: string) => `n${names.indexOf(name)}`;
  const sizeOf = (name: string) =>
    name === START ? { width: 10, height: 10 } : { width: name.length * NAME_LETTER + 22, height: 28 };
  // An arrow back to its own state is drawn by hand, in room that is kept beside the state.
  const loopsOf = (name: string) => edges.filter((it) => it.from === name && it.to === name);
  for (const name of names) {
    const { width, height } = sizeOf(name);
    const loops = loopsOf(name);
    const room = Math.max(0, ...loops.map((it) => it.label.length * LABEL_LETTER + LOOP + 6));
    graph.setNode(node(name), { width: width + 2 * room, height: Math.max(height, loops.length * LOOP) });
  }
  edges.forEach(({ from, to, label }, index) => {
    if (from === to) return;
    const size = { width: label.length * LABEL_LETTER, height: label ? 14 : 0 };
    graph.setEdge(node(from), node(to), { ...size, labelpos: "c" }, `e${index}`);
  });
  layout(graph);

  const kindOf = (name: string): Box["kind"] => {
    if (name === START || name === ANY) return name === START ? "start" : "any";
    return (name === "done" || name === "fail") && !states.includes(name) ? name : "state";
  };
  const boxes = names.map((name): Box => {
    const { x = 0, y = 0 } = graph.node(node(name));
    return { name, kind: kindOf(name), x, y, ...sizeOf(name) };
  });
  const boxOf = (name: string) => boxes[names.indexOf(name)] as Box;
  const arrows = edges.map((edge, index): Arrow => {
    const { from, to, transition, label } = edge;
    if (from === to)
      return {
        from,
        transition,
        label,
        ...loop(boxOf(from), loopsOf(from).indexOf(edge), loopsOf(from).length, label),
      };
    const { x = 0, y = 0, points = [] } = graph.edge(node(from), node(to), `e${index}`);
    const inner = points.slice(1, -1);
    const tips = [onBorder(boxOf(from), inner[0] ?? { x, y }), onBorder(boxOf(to), inner.at(-1) ?? { x, y })] as const;
    return { from, transition, label, at: { x, y }, path: pathThrough([tips[0], ...inner, tips[1]]) };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes, arrows };
}
