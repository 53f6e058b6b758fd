// The keys that work anywhere but in a field.
import { travel } from "../build/perform";
import { ZOOM } from "../map/MapView";
import { camera } from "../map/camera";
import { chosenFile, saveDrafts } from "../source/drafts";
import { goToMark, step, togglePlaying } from "../state/actions";
import { actors } from "../state/run";
import { PANES, dialog, pane, select, selected, shownPane, view } from "../state/selection";

function selectActor(by: number) {
  const all = actors.value;
  const next = all.at((all.findIndex((it) => it === selected.value) + by) % all.length);
  if (next) select(next.name);
}

/** Shows a pane, and moves the focus to an element once the pane is there. */
function goTo(name: typeof pane.value, id = `tab-${name}`) {
  [view.value, pane.value] = ["Run", name];
  requestAnimationFrame(() => document.getElementById(id)?.focus());
}

/** A draft that cannot be saved is shown, with the reason. */
async function save() {
  const unsaved = await saveDrafts(shownPane().value === "Source");
  if (unsaved) [shownPane().value, chosenFile.value] = ["Source", unsaved.name];
}

const SHORTCUTS: Record<string, () => unknown> = {
  " ": togglePlaying,
  ",": () => step(-1),
  ".": () => step(1),
  "<": () => step(-10),
  ">": () => step(10),
  "[": () => goToMark("previous"),
  "]": () => goToMark("next"),
  a: () => selectActor(1),
  A: () => selectActor(-1),
  b: () => (view.value = view.value === "Run" ? "Build" : "Run"),
  f: () => camera.fit(),
  c: () => camera.toggleFollowing(),
  "+": () => camera.zoom(ZOOM),
  "=": () => camera.zoom(ZOOM),
  "-": () => camera.zoom(1 / ZOOM),
  "/": () => goTo("Direction", "command"),
  "?": () => (dialog.value = "keys"),
  ...Object.fromEntries(PANES.map((name, index) => [index + 1, () => goTo(name)])),
};

/** Whether the key is the element's own. Space presses a button, but a tab has no use for it. */
function isTakenBy(target: EventTarget | null, key: string): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog, select, textarea, input:not([type=range]), .cm-editor")) return true;
  return key === " " && target.matches("button:not([role=tab])");
}

export function listenForShortcuts() {
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    // AltGr, with which many keyboards type brackets, may come as Ctrl with Alt.
    const isCommand = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if ((event.ctrlKey || event.metaKey) && key === "s") {
      event.preventDefault();
      void save();
    } else if ((event.ctrlKey || event.metaKey) && /^[yz]$/i.test(key) && view.value === "Build") {
      if (isTakenBy(target, key)) return;
      event.preventDefault();
      void travel(key.toLowerCase() === "z" && !event.shiftKey ? "undo" : "redo");
    } else if (key in SHORTCUTS && !isCommand && !event.defaultPrevented && !isTakenBy(target, key)) {
      event.preventDefault();
      SHORTCUTS[key]?.();
    }
  });
}
