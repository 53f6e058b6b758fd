// How the editor is set up.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic as Lint, lintGutter, lintKeymap, linter } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { clamp } from "../numbers";
import type { Diagnostic } from "../protocol";
import { language } from "./language";

const CHECK_DELAY = 400;

const readOnly = new Compartment();

/** A file's permissions may change while it is open. */
export const writability = (isWritable: boolean) => readOnly.reconfigure(EditorState.readOnly.of(!isWritable));

export function offsetOf(text: Text, [line, column]: [number, number]): number {
  const { from, to } = text.line(clamp(line, 1, text.lines));
  return Math.min(from + column, to);
}

function asLint(text: Text, { from, to, severity, code, message, help }: Diagnostic): Lint {
  return {
    from: offsetOf(text, from),
    to: offsetOf(text, to),
    severity,
    source: code,
    message: help ? `${message}\n${help}` : message,
  };
}

interface Options {
  name: string;
  isWritable: boolean;
  /** The diagnostics of this file, were it to hold the text. */
  check: (text: string) => Promise<Diagnostic[]>;
  onUpdate: (state: EditorState) => void;
}

export function editorState(text: string, { name, isWritable, check, onUpdate }: Options): EditorState {
  const checking: Extension = [
    lintGutter(),
    linter(async ({ state: { doc } }) => (await check(doc.toString())).map((it) => asLint(doc, it)), {
      delay: CHECK_DELAY,
    }),
  ];
  return EditorState.create({
    doc: text,
    extensions: [
      checking,
      readOnly.of(EditorState.readOnly.of(!isWritable)),
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      language,
      bracketMatching(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSelectionMatches(),
      // Tab is left to move the focus.
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": `Source of ${name}` }),
      EditorView.updateListener.of((update) => onUpdate(update.state)),
    ],
  });
}
