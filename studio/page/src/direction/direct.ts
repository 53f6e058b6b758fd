import { signal } from "@preact/signals";
import { attempt } from "../state/actions";

const MOST_RECALLED = 100;

/** The commands that this page has tried, from whichever pane, the latest first. Changes has those in force. */
export const recalled = signal<string[]>([]);

/** Gives the reason if it is refused. */
export function direct(to: string[], command: string): Promise<string | null> {
  recalled.value = [...new Set([command, ...recalled.value])].slice(0, MOST_RECALLED);
  return attempt("direct", { to, command });
}
