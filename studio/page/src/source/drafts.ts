// The drafts of all the files. Each lasts while other files and panes are shown.
import { computed, effect, untracked } from "@preact/signals";
import type { SourceFile } from "../protocol";
import { remembered } from "../state/remembered";
import { program } from "../state/run";
import { Draft } from "./draft";

const drafts = new Map<string, Draft>();

export function draftOf(file: SourceFile): Draft {
  const draft = drafts.get(file.name) ?? new Draft(file);
  drafts.set(file.name, draft);
  return draft;
}

export function isEdited(file: SourceFile): boolean {
  return (file.writable || file.draft !== null) && draftOf(file).isEdited.value;
}

export const hasEdits = computed(() => program.value?.files.some(isEdited) ?? false);

export const chosenFile = remembered("file", "");
export const openFile = computed(() => {
  const files = program.value?.files ?? [];
  return files.find((it) => it.name === chosenFile.value) ?? files[0];
});

/** Saves the file that the editor shows, or if the editor is not shown, every file that has edits. */
export async function saveDrafts(isEditorShown: boolean) {
  const files = isEditorShown && openFile.value ? [openFile.value] : (program.value?.files ?? []);
  for (const draft of files.filter(isEdited).map(draftOf)) {
    await draft.save();
    if (draft.isEdited.value) return draft;
  }
  return undefined;
}

effect(() => {
  const { files = [], revision = 0 } = program.value ?? {};
  untracked(() => {
    for (const file of files.filter((it) => it.draft ?? drafts.has(it.name))) draftOf(file).noteFile(file, revision);
  });
});

addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((it) => it.isAtRisk.value && it.isEdited.value)) event.preventDefault();
});
