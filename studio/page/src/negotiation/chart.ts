// What the charts of a factory's candidates have in common.
import { formatNumber } from "../format";
import { clamp, extent, fraction } from "../numbers";
import type { Chart, Factory } from "../protocol";
import { instead } from "../state/selection";
import { seriesColour } from "../state/theme";
import { onKeys } from "../ui/input";

export type Negotiated = Factory & { chart: Chart };

export function isNegotiated(factory: Factory): factory is Negotiated {
  return factory.chart !== null;
}

/** More curves than this could not be told apart. */
const MOST_CURVES = 8;

/** The colour of each engineer, or none for those of least priority if there are many. */
export function coloursOf({ engineers }: Factory): (string | undefined)[] {
  const foremost = new Set(engineers.toSorted((one, other) => other.priority - one.priority).slice(0, MOST_CURVES));
  // Colours go by the order of the names, which changes less often than that of the priorities.
  const drawn = [...foremost].sort((one, other) => other.agent.localeCompare(one.agent));
  return engineers.map((it) => (foremost.has(it) ? seriesColour(drawn.indexOf(it)) : undefined));
}

export function curvesOf(factory: Negotiated): { colour: string; values: number[] }[] {
  return coloursOf(factory).flatMap((colour, index) => {
    const values = factory.chart.satisfactions[index];
    return colour && values ? { colour, values } : [];
  });
}

/** The totals from 0 at the lowest to 1 at the highest, since only their differences decide. */
export function totalsOf({ total }: Chart) {
  const range = extent(total);
  return { range, heights: total.map((it) => (Number.isFinite(it) ? fraction(it, range, range[1] > 0 ? 1 : 0) : 0)) };
}

/** The first and the last index of each run of excluded candidates. */
export function excludedRuns({ removed_by }: Chart): [number, number][] {
  const runs: [number, number][] = [];
  removed_by.forEach((requirement, index) => {
    if (requirement === null) return;
    const run = runs.at(-1);
    if (run?.[1] === index - 1) run[1] = index;
    else runs.push([index, index]);
  });
  return runs;
}

/** A record's fields without the type and the first name, which all its fellows share. */
export function briefly(candidate = ""): string {
  return /^\w+\(\w+: (.*)\)$/s.exec(candidate)?.[1] ?? candidate;
}

function assignment({ name, chart }: Negotiated, index: number): string {
  return `${name} = ${chart.candidates[index] ?? ""}`;
}

export function askAbout(...choices: [Negotiated, number][]) {
  instead.value = choices.map(([factory, index]) => assignment(factory, index)).join(", ");
}

/** The candidate of this factory that the question names. */
export function askedIndex(factory: Negotiated): number | undefined {
  const question = `, ${instead.value}, `;
  const index = factory.chart.candidates.findIndex((_, at) => question.includes(`, ${assignment(factory, at)}, `));
  return index < 0 ? undefined : index;
}

/** The candidate that is `by` steps from the one asked about, or from the winner. */
export function stepped(factory: Negotiated, by: number): [Negotiated, number] {
  const { candidates, headings, winner } = factory.chart;
  const [index, count] = [(askedIndex(factory) ?? winner) + by, candidates.length];
  return [factory, headings ? ((index % count) + count) % count : clamp(index, 0, count - 1)];
}

function describeCandidate(factory: Negotiated, index: number): string {
  const { total, removed_by } = factory.chart;
  const outcome = removed_by[index] === null ? `total ${formatNumber(total[index] ?? NaN)}` : "excluded";
  return `${assignment(factory, index)}: ${outcome}`;
}

/** Makes a chart a slider over the candidates. */
export function asSlider(factory: Negotiated) {
  const { candidates, winner } = factory.chart;
  const index = askedIndex(factory) ?? winner;
  const move = (by: number) => () => askAbout(stepped(factory, by));
  return {
    role: "slider" as const,
    tabindex: 0,
    "aria-label": `Candidates of ${factory.name}`,
    "aria-valuemin": 0,
    "aria-valuemax": candidates.length - 1,
    "aria-valuenow": index,
    "aria-valuetext": describeCandidate(factory, index),
    onKeyDown: onKeys({
      ArrowLeft: move(-1),
      ArrowDown: move(-1),
      ArrowRight: move(1),
      ArrowUp: move(1),
      PageDown: move(-10),
      PageUp: move(10),
      Home: () => askAbout([factory, 0]),
      End: () => askAbout([factory, candidates.length - 1]),
      Escape: () => (instead.value = ""),
    }),
  };
}
