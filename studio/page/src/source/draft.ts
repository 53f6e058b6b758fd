// One file as it is in the editor. The server keeps a copy of every edit, so none lives only here.
import { type EditorState, Transaction, type TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type Signal, computed, signal } from "@preact/signals";
import type { Diagnostic, SourceFile } from "../protocol";
import { attempt } from "../state/actions";
import { Refusal, ask, reasonFor } from "../state/api";
import { program, status } from "../state/run";
import { editorState, writability } from "./editor";
import { forDisk, forEditor } from "./lineEnds";
import { type Part, changesBetween, merge } from "./merge";

export const editor = new EditorView();

/** An edit from elsewhere that meets the draft, and the base that the draft has once it is taken in. */
interface Meeting {
  parts: Part[];
  base: string;
  kept?: Kept;
}

/** The draft as the server has it. */
interface Kept {
  base: string;
  text: string;
  serial: number;
}

export class Draft {
  readonly name: string;
  /** The text on the disk that the edits are edits of. A save is refused if it holds any other. */
  readonly base: Signal<string>;
  readonly text: Signal<string>;
  private readonly kept: Signal<Kept>;
  readonly isEdited = computed(() => this.text.value !== forEditor(this.base.value));
  /** Whether the server lacks some of the edits. */
  readonly isAtRisk = computed(() => {
    const { base, text } = this.kept.value;
    return this.isEdited.value ? text !== this.text.value || base !== this.base.value : text !== forEditor(base);
  });
  readonly meeting = signal<Meeting | null>(null);
  readonly isSaving = signal(false);
  readonly refusal = signal<string | null>(null);
  /** Those of the whole program, with the drafts in place of their files. */
  readonly diagnostics = signal<Diagnostic[] | null>(null);
  state: EditorState;
  private isSending = false;
  /** What the server said of the file before this revision is older than the last save. */
  private savedAt = -1;

  constructor({ name, text: onDisk, writable, draft }: SourceFile) {
    const kept = draft ?? { base: onDisk, text: forEditor(onDisk), serial: 0 };
    [this.name, this.kept, this.base, this.text] = [name, signal(kept), signal(kept.base), signal(kept.text)];
    this.state = editorState(kept.text, {
      name,
      isWritable: writable,
      check: (edited) => this.check(edited),
      onUpdate: (state) => this.take(state),
    });
  }

  /** Takes in what another page has typed, and what the disk now holds. */
  noteFile({ text: onDisk, draft, writable }: SourceFile, revision: number) {
    if (this.state.readOnly === writable) this.dispatch({ effects: writability(writable) });
    if (revision < this.savedAt || this.isSaving.peek()) return;
    this.meeting.value = null;
    const kept = this.kept.peek();
    if (draft && draft.serial > kept.serial && !this.isSending) this.takeIn(kept.text, draft.text, draft.base, draft);
    if (!this.meeting.peek() && onDisk !== this.base.peek()) {
      this.takeIn(forEditor(this.base.peek()), forEditor(onDisk), onDisk);
    }
    void this.send();
  }

  private takeIn(ancestor: string, theirs: string, base: string, kept?: Kept) {
    const parts = merge(this.text.peek(), ancestor, theirs);
    this.meeting.value = { parts, base, kept };
    if (parts.every((it) => typeof it === "string")) this.resolve(parts.join(""));
  }

  /** Undoing goes back only through the edits that were made here, so it never erases another's. */
  resolve(merged: string) {
    const meeting = this.meeting.peek();
    if (!meeting) return;
    [this.meeting.value, this.refusal.value, this.base.value] = [null, null, meeting.base];
    this.kept.value = meeting.kept ?? this.kept.peek();
    this.dispatch({
      changes: changesBetween(this.text.peek(), merged),
      annotations: Transaction.addToHistory.of(false),
    });
    void this.send();
  }

  /** Goes back to the file as it is on disk, in a step that can be undone. */
  revert() {
    this.dispatch({ changes: changesBetween(this.text.peek(), forEditor(this.base.peek())) });
    this.refusal.value = null;
  }

  async save(mayRetry = true) {
    if (!this.isEdited.value || this.meeting.value || this.isSaving.value) return;
    const base = this.base.value;
    const text = forDisk(this.text.value, base);
    this.isSaving.value = true;
    const refusal = await attempt("save", { file: this.name, base, text });
    this.isSaving.value = false;
    if (refusal === null) [this.base.value, this.savedAt] = [text, status.peek().revision];
    // The disk may have changed just before the save, in a way that merges.
    else await refreshProgram();
    if (refusal !== null && mayRetry && this.base.value !== base) await this.save(false);
    else this.refusal.value = this.meeting.peek() ? null : refusal;
    void this.send();
  }

  /** Sends the server the draft until it has the latest. */
  async send() {
    if (this.isSending) return;
    this.isSending = true;
    let isOvertaken = false;
    try {
      while (this.isAtRisk.peek() && !this.meeting.peek()?.kept) {
        const [base, text, seen] = [this.base.peek(), this.text.peek(), this.kept.peek().serial];
        const serial = await ask("draft", { file: this.name, draft: this.isEdited.peek() ? [base, text] : null, seen });
        this.kept.value = { base, text, serial };
      }
    } catch (error) {
      isOvertaken = reasonFor(error).includes("another page") && error instanceof Refusal;
    }
    this.isSending = false;
    if (isOvertaken) await refreshProgram();
  }

  private dispatch(edit: TransactionSpec) {
    if (editor.state === this.state) editor.dispatch(edit);
    else this.take(this.state.update(edit).state);
  }

  private take(state: EditorState) {
    const isChanged = state.doc !== this.state.doc;
    this.state = state;
    if (!isChanged) return;
    this.text.value = state.doc.toString();
    void this.send();
  }

  private async check(text: string): Promise<Diagnostic[]> {
    try {
      this.diagnostics.value = await ask("check", { file: this.name, text });
    } catch (error) {
      reasonFor(error);
      this.diagnostics.value = null;
    }
    return this.diagnostics.value?.filter((it) => it.file === this.name) ?? [];
  }
}

async function refreshProgram() {
  await ask("program", {}).then((it) => (program.value = it), reasonFor);
}
