import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";

/** Keys that are pressed within so many milliseconds of each other make one edit. */
const PAUSE = 400;

/** A value that is dragged or nudged, and is written only once that is over. */
export function useGesture<T>(write: (value: T) => Promise<unknown>) {
  const held = useSignal<T | null>(null);
  const latest = useRef({ write, timer: 0, sent: null as T | null });
  latest.current.write = write;
  const move = (value: T) => {
    clearTimeout(latest.current.timer);
    held.value = value;
  };
  const release = async () => {
    const value = held.peek();
    if (value === null || value === latest.current.sent) return;
    latest.current.sent = value;
    await latest.current.write(value);
    latest.current.sent = null;
    if (held.peek() === value) held.value = null;
  };
  const nudge = (value: T) => {
    move(value);
    latest.current.timer = window.setTimeout(() => void release(), PAUSE);
  };
  return { held, move, nudge, release };
}

/** Which way an arrow key goes, right and up, and ten times as far with Shift. */
export function arrowOf({ key, shiftKey }: KeyboardEvent): [number, number] | undefined {
  const size = shiftKey ? 10 : 1;
  const ways: Record<string, [number, number]> = {
    ArrowLeft: [-size, 0],
    ArrowRight: [size, 0],
    ArrowUp: [0, size],
    ArrowDown: [0, -size],
  };
  return ways[key];
}
