import { type Signal, effect, signal } from "@preact/signals";

/** A signal whose value outlasts a reload of the page. */
export function remembered<T>(key: string, first: T): Signal<T> {
  const stored = sessionStorage.getItem(key);
  const value = signal(stored === null ? first : (JSON.parse(stored) as T));
  effect(() => sessionStorage.setItem(key, JSON.stringify(value.value)));
  return value;
}
