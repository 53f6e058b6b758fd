// Which events the list shows, and the page of them that the server last gave.
import { signal } from "@preact/signals";
import type { MarkFilter, MarkPage } from "../protocol";
import { remembered } from "./remembered";

export const eventFilter = remembered<MarkFilter>("events", { hidden: [], actor: null, text: "" });

/** The index of the page's first event. With none, the page follows the tick shown. */
export const eventStart = signal<number | null>(null);

export const eventPage = signal<MarkPage | null>(null);

export function filterEvents(change: Partial<MarkFilter>) {
  eventFilter.value = { ...eventFilter.value, ...change };
  eventStart.value = null;
}
