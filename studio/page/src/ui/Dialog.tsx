import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { dialog } from "../state/selection";
import { IconButton } from "./Icon";

interface Props {
  title: string;
  onClose?: () => unknown;
  children: ComponentChildren;
}

export function Dialog({ title, onClose = () => (dialog.value = null), children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => element.current?.showModal(), []);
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
