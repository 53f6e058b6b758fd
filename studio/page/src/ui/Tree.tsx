import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect } from "preact/hooks";
import { Icon } from "./Icon";

export interface Row {
  key: string;
  depth: number;
  /** Undefined for a leaf. */
  isOpen: boolean | undefined;
}

interface Props<R extends Row> {
  label: string;
  /** Those that show, in order. */
  rows: R[];
  current: string | undefined;
  onSelect: (row: R) => void;
  onToggle: (row: R) => void;
  /** What other keys do to the current row. */
  keys: Record<string, (row: R) => void>;
  children: (row: R) => ComponentChildren;
}

/** The tree itself holds the focus, since rows come and go as the run goes on. */
export function Tree<R extends Row>({ label, rows, current, onSelect, onToggle, keys, children }: Props<R>) {
  const id = useId();
  const chosen = rows.findIndex((it) => it.key === current);
  const at = Math.max(chosen, 0);
  useLayoutEffect(() => document.getElementById(`${id}-${at}`)?.scrollIntoView({ block: "nearest" }), [current]);

  const goTo = (row: R | undefined) => {
    if (row) onSelect(row);
  };
  const moves: typeof keys = {
    ArrowUp: () => goTo(rows[at - 1]),
    ArrowDown: () => goTo(rows[at + 1]),
    Home: () => goTo(rows[0]),
    End: () => goTo(rows.at(-1)),
    ArrowRight: (row) => {
      if (row.isOpen === false) onToggle(row);
      else if (row.isOpen) goTo(rows[at + 1]);
    },
    ArrowLeft: (row) => {
      if (row.isOpen) onToggle(row);
      else goTo(rows.slice(0, at).findLast((it) => it.depth < row.depth));
    },
    ...keys,
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const [move, row] = [moves[event.key], rows[at]];
    // With no row selected, a key may move to one, but acts on none.
    if (chosen < 0 && event.key in keys) return;
    if (!move || !row || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move(row);
  };

  return (
    <div role="tree" aria-label={label} aria-activedescendant={`${id}-${at}`} tabIndex={0} onKeyDown={onKeyDown}>
      {rows.map((row, index) => (
        <div
          key={row.key}
          id={`${id}-${index}`}
          role="treeitem"
          aria-level={row.depth + 1}
          aria-expanded={row.isOpen}
          aria-selected={index === chosen}
          style={{ "--depth": Math.min(row.depth, 10) }}
          onClick={() => onSelect(row)}
        >
          <span class="twisty" onClick={row.isOpen === undefined ? undefined : () => onToggle(row)}>
            {row.isOpen !== undefined && <Icon name="forward" />}
          </span>
          <div class="row">{children(row)}</div>
        </div>
      ))}
    </div>
  );
}

export function toggled<Key>(keys: ReadonlySet<Key>, key: Key): ReadonlySet<Key> {
  const next = new Set(keys);
  if (!next.delete(key)) next.add(key);
  return next;
}
