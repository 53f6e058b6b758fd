import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { dialog } from "../state/selection";
import { IconButton } from "./Icon";

interface Props {
  title: string;
  onClose?: () => unknown;
  /**
   * With this, the page is not made inert, which is slow if it is large. The dialog goes at a press or a Tab outside
   * it, if this then says that it may.
   */
  mayGo?: () => boolean;
  children: ComponentChildren;
}

export function Dialog({ title, onClose = () => (dialog.value = null), mayGo, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const shown = element.current as HTMLDialogElement;
    if (!mayGo) {
      shown.showModal();
      return;
    }
    shown.show();
    const dismiss = (event: Event) => {
      const isAway =
        event instanceof KeyboardEvent ? event.key === "Escape" : mayGo() && !shown.contains(event.target as Node);
      if (isAway) shown.close();
    };
    const listening = new AbortController();
    for (const type of ["keydown", "pointerdown", "focusin"]) addEventListener(type, dismiss, listening);
    return () => listening.abort();
  }, []);
  return (
    <dialog ref={element} aria-label={title} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" shortcut="Esc" onClick={closeDialog} />
      </header>
      {children}
    </dialog>
  );
}

/** The browser then gives the focus back. */
export function closeDialog() {
  document.querySelector<HTMLDialogElement>("dialog[open]")?.close();
}
