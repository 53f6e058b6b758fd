// An actor's cells as the rows of a tree, in which a cell's children are what it reads.
import { managerOf } from "../agents/names";
import { formatNumber } from "../format";
import type { Agent, Cell, Inspection } from "../protocol";
import type { Row } from "../ui/Tree";

export interface CellRow extends Row {
  label: string;
  text: string;
  isHeading: boolean;
  source: Cell["source"];
  /** The expression that plots it. */
  plot: string | null;
}

interface Owned {
  owner: string;
  cell: Cell;
}

const fullName = ({ owner, cell }: Owned) => (owner ? `${owner}.${cell.name}` : cell.name);

/** `flipped` has the keys of the rows that the user has opened, and of the headings that they have closed. */
export function rowsOf(
  { agents, body, model, factories }: Inspection,
  agent: Agent | undefined,
  flipped: ReadonlySet<string>,
): CellRow[] {
  const owned = (owner: string, cells: Cell[]) => cells.map((cell): Owned => ({ owner, cell }));
  const everyCell = [
    ...owned("self", body),
    ...owned("model", model),
    ...agents.flatMap((it) => owned(it.path, it.cells)),
  ];
  const byName = new Map(everyCell.map((it) => [fullName(it), it]));
  const plain = { isOpen: undefined, isHeading: false, source: null, plot: null };

  const branch = (key: string, depth: number, label: string, text: string, found: Owned | undefined): CellRow[] => {
    if (!found) return [{ ...plain, key, depth, label, text }];
    const { cell } = found;
    const isOpen = cell.source || cell.inputs.length ? flipped.has(key) : undefined;
    const plot = cell.has_numbers ? fullName(found) : null;
    const inputs = (isOpen ? cell.inputs : []).flatMap((input) =>
      branch(`${key}\n${input.expression}`, depth + 1, input.expression, input.text, byName.get(input.cell ?? "")),
    );
    return [{ ...plain, key, depth, label, text, isOpen, plot, source: cell.source }, ...inputs];
  };
  const cellRows = (owner: string, cells: Cell[]) =>
    owned(owner, cells).flatMap((it) =>
      branch(`${owner}\n${it.cell.name}\n${it.cell.source?.line ?? ""}`, 1, it.cell.name, it.cell.text, it),
    );
  const section = (key: string, label: string, rows: CellRow[]): CellRow[] => {
    const isOpen = !flipped.has(key);
    const heading = { ...plain, key, depth: 0, label, isHeading: true };
    return rows.length
      ? [{ ...heading, text: "", isOpen }, ...(isOpen ? rows : [])]
      : [{ ...heading, text: "no cells" }];
  };
  const decisions = factories.map(({ name, text }) => ({
    ...plain,
    key: `out\n${name}`,
    depth: 1,
    label: name,
    text,
    plot: `out.${name}`,
  }));

  const factorRows = (of: Agent): CellRow[] => {
    const manager = managerOf(of, agents);
    const row = (label: string, value: number | string, source: Cell["source"], depth = 1) => {
      const text = typeof value === "string" ? value : formatNumber(value);
      return { ...plain, key: `priority\n${label}`, depth, label, text, source };
    };
    const commanded = of.commanded_priority === null ? null : `${formatNumber(of.commanded_priority)}, by command`;
    const contract = commanded ?? (manager?.priority ? of.organisational / manager.priority : "–");
    return [
      row("organisational", of.organisational, null),
      ...(manager ? [row(`priority of ${manager.path || manager.agent}`, manager.priority, null, 2)] : []),
      ...(manager ? [row("× its contract's", contract, commanded ? null : of.contract_priority, 2)] : []),
      row("× intrinsic", of.intrinsic, of.intrinsic_priority),
      ...branch(
        "priority\nrelevance",
        1,
        "× relevance",
        formatNumber(of.relevance),
        byName.get(`${of.path}.relevance`),
      ),
    ];
  };

  return [
    ...(agent ? section("agent", agent.path || agent.agent, cellRows(agent.path, agent.cells)) : []),
    ...(agent?.clauses.length ? section("clauses", "what it argues", cellRows(agent.path, agent.clauses)) : []),
    ...(agent?.cells.length || agent?.priority ? section("priority", "its priority", factorRows(agent)) : []),
    ...(agents.length ? section("body", "self", cellRows("self", body)) : []),
    ...(decisions.length ? section("decisions", "out", decisions) : []),
    ...(model.length || !agents.length ? section("model", "model", cellRows("model", model)) : []),
  ];
}
