import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Diagnostic } from "../protocol";
import { connection } from "../state/api";
import { program } from "../state/run";
import { placeToShow } from "../state/selection";
import { Refused, SourceLink } from "../ui/parts";
import { Conflict } from "./Conflict";
import { type Draft, editor } from "./draft";
import { chosenFile, draftOf, hasEdits, isEdited, openFile } from "./drafts";
import { offsetOf } from "./editor";

export function SourcePane() {
  const file = openFile.value;
  if (!file || !program.value) return null;
  const draft = draftOf(file);
  const meeting = draft.meeting.value;
  const diagnostics = (hasEdits.value ? draft.diagnostics.value : null) ?? program.value.diagnostics;
  const isIdle = !draft.isEdited.value || meeting !== null;
  return (
    <div class="source">
      <div class="inline toolbar">
        <select
          class="grow"
          aria-label="File"
          value={file.name}
          onChange={(event) => (chosenFile.value = event.currentTarget.value)}
        >
          {program.value.files.map((it) => (
            <option key={it.name} value={it.name}>
              {it.name + (isEdited(it) ? " (edited)" : "") + (it.is_used ? "" : " (not used)")}
            </option>
          ))}
        </select>
        {!file.writable && <span class="chip">read only</span>}
        {(file.writable || draft.isEdited.value) && (
          <>
            <button disabled={isIdle} title="Go back to the file as it is on disk" onClick={() => draft.revert()}>
              Revert
            </button>
            <button
              class="primary"
              disabled={isIdle}
              title="Save and reload (Ctrl+S)"
              onClick={() => void draft.save()}
            >
              Save
            </button>
          </>
        )}
      </div>
      {connection.value !== "connected" && draft.isAtRisk.value && (
        <p class="notice error" role="status">
          <span class="grow">Your latest edits have not reached ease, so they are only in this page.</span>
          <a download={file.name} href={`data:text/plain;charset=utf-8,${encodeURIComponent(draft.text.value)}`}>
            Download them
          </a>
        </p>
      )}
      <Refused reason={draft.refusal.value} />
      {meeting ? <Conflict key={meeting.base} draft={draft} parts={meeting.parts} /> : <Editor draft={draft} />}
      {diagnostics.length > 0 && <Diagnostics diagnostics={diagnostics} />}
    </div>
  );
}

function Editor({ draft }: { draft: Draft }) {
  const holder = useRef<HTMLDivElement>(null);
  const place = placeToShow.value;
  useLayoutEffect(() => {
    holder.current?.append(editor.dom);
    if (editor.state !== draft.state) editor.setState(draft.state);
    editor.dispatch({ effects: EditorView.scrollIntoView(editor.state.selection.main.head, { y: "center" }) });
  }, [draft]);
  useLayoutEffect(() => {
    if (!place) return;
    if (place.file !== draft.name && program.peek()?.files.some((it) => it.name === place.file)) {
      chosenFile.value = place.file;
      return;
    }
    const anchor = offsetOf(editor.state.doc, [place.line, 0]);
    editor.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    editor.focus();
    placeToShow.value = null;
  }, [draft, place]);
  return <div class="editor" ref={holder} />;
}

function Diagnostics({ diagnostics }: { diagnostics: Diagnostic[] }) {
  return (
    <ul class="listing diagnostics" aria-label="Diagnostics">
      {diagnostics.map(({ file, from: [line], severity, code, message, help }, index) => (
        <li key={index}>
          <span class={`chip ${severity}`} title={code}>
            {severity}
          </span>
          <div class="grow">
            {message}
            {help && <div class="muted">{help}</div>}
          </div>
          <SourceLink place={{ file, line }} />
        </li>
      ))}
    </ul>
  );
}
