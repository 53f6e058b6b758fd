import { signal } from "@preact/signals";
import type { Branch, Item, Spot, Workbench } from "../protocol";
import { IconButton } from "../ui/Icon";
import { type Row, Tree, toggled } from "../ui/Tree";
import { perform, showMenu } from "./perform";
import { isSameKey, shownKey, spotToShow } from "./state";

/** The trees are shown whole until they have so many rows, and from there on as they are opened. */
const ROWS_OPENED = 150;

interface ForestRow extends Row {
  title: string;
  kind: string;
  detail: string;
  /** The declaration that it is, or that does its work. */
  item?: Item | undefined;
  /** The declaration in which it stands. */
  owner?: Item | undefined;
  at?: Spot;
}

const flipped = signal<ReadonlySet<string>>(new Set());
const currentRow = signal("");
let dragged: Spot | undefined;

function rowsOf({ items, groups }: Workbench): ForestRow[] {
  const rows: ForestRow[] = [];
  const add = (row: Omit<ForestRow, "isOpen">, hasChildren: boolean, startsOpen = rows.length < ROWS_OPENED) => {
    const isOpen = hasChildren ? startsOpen !== flipped.value.has(row.key) : undefined;
    rows.push({ ...row, isOpen });
    return isOpen;
  };
  const addBranches = (branches: Branch[], parent: string, depth: number, line: Item[]) => {
    branches.forEach(({ title, kind, detail, at, ...branch }, index) => {
      const [key, item, owner] = [`${parent}/${index} ${title}`, items[branch.item ?? -1], line.at(-1)];
      const isRepeat = item !== undefined && (line.includes(item) || kind === "place");
      const inner = isRepeat ? [] : (item ?? branch).branches;
      if (add({ key, depth, title, kind, detail, item, owner, at }, inner.length > 0)) {
        addBranches(inner, key, depth + 1, item ? [...line, item] : line);
      }
    });
  };
  for (const [heading, members] of groups) {
    const row = { key: heading, depth: 0, title: heading, kind: "", detail: "" };
    if (!add(row, true, heading !== "Other declarations")) continue;
    for (const item of members.flatMap((index) => items[index] ?? [])) {
      const [key, { kind, at }] = [`${item.key.file} ${item.key.name}`, item];
      const isOpen = add({ key, depth: 1, title: item.key.name, kind, detail: "", item, at }, item.branches.length > 0);
      if (isOpen) addBranches(item.branches, key, 2, [item]);
    }
  }
  return rows;
}

/** An agent of one's own has its sheet. Another is set up where it is contracted. */
function select({ key, item, owner, at, kind }: ForestRow) {
  currentRow.value = key;
  const isOfOwner = owner && (!item || (owner.is_writable && (!item.is_writable || kind === "place")));
  shownKey.value = (isOfOwner ? owner : item)?.key ?? shownKey.value;
  spotToShow.value = isOfOwner && at ? { at, takesFocus: false } : null;
}

function openMenuOf({ at, owner, item }: ForestRow, search = "") {
  if (at && (owner ?? item)?.is_writable) void showMenu({ about: "entry", at }, { search });
}

/** Where a contract that is dropped on a row goes. */
function containerOf({ kind, item, owner, at }: ForestRow): Spot | undefined {
  if (kind === "state") return owner?.is_writable ? at : undefined;
  return item?.is_writable && ["actor", "manager"].includes(item.kind) ? item.at : undefined;
}

export function Forest({ workbench }: { workbench: Workbench }) {
  const rows = rowsOf(workbench);
  // The row that has been selected is current at once, though its sheet is yet to come.
  const key = workbench.items.find((it) => isSameKey(shownKey.value, it.key))?.key ?? workbench.sheet?.key;
  const isShown = (it: ForestRow) => [it.item, it.owner].some((of) => of && isSameKey(key, of.key));
  const current =
    rows.find((it) => it.key === currentRow.value && (isShown(it) || !it.at)) ?? rows.find((it) => isShown(it));
  const canChange = current?.at && (current.owner ?? current.item)?.is_writable;
  return (
    <>
      <header>
        <h2 class="grow">Forest</h2>
        <button onClick={() => void showMenu({ about: "program" })}>New…</button>
        <IconButton
          icon="more"
          label="Move, rename or remove the selected row"
          shortcut="Enter"
          disabled={!canChange}
          onClick={() => current && openMenuOf(current)}
        />
      </header>
      <Tree
        label="Forest"
        rows={rows}
        current={current?.key}
        onSelect={select}
        onToggle={(row) => (flipped.value = toggled(flipped.value, row.key))}
        keys={{ Enter: openMenuOf, Delete: (row) => openMenuOf(row, "remove"), F2: (row) => openMenuOf(row, "name") }}
      >
        {(row) => <RowView row={row} />}
      </Tree>
    </>
  );
}

function RowView({ row }: { row: ForestRow }) {
  const into = containerOf(row);
  if (!row.at) return <b>{row.title}</b>;
  return (
    <span
      class="branch"
      draggable={Boolean(row.owner?.is_writable) && !["state", "place"].includes(row.kind)}
      onDragStart={(event) => {
        event.dataTransfer?.setData("text/plain", row.title);
        dragged = row.at;
      }}
      onDragEnd={() => (dragged = undefined)}
      onDragOver={(event) => into && dragged && event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        const steps = dragged && into && [{ step: "move", at: dragged, into, index: null } as const];
        if (steps) void perform({ title: `Move to ${row.title}`, asks: [], steps });
      }}
    >
      <span class={`name ${row.item?.is_writable === false ? "muted" : ""}`}>{row.title}</span>
      {row.kind !== "contract" && <span class={`chip ${row.kind === "state" ? "state" : ""}`}>{row.kind}</span>}
      {row.detail && <span class="muted clipped">{row.detail}</span>}
    </span>
  );
}
