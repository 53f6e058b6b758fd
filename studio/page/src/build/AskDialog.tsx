import { useLayoutEffect, useRef } from "preact/hooks";
import { Dialog, closeDialog } from "../ui/Dialog";
import { Form, Refused } from "../ui/parts";
import type { Question } from "./perform";

export function AskDialog({ ask, refusal, reply }: Question) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.select(), []);
  const submit = () => {
    closeDialog();
    reply(field.current?.value ?? "");
  };
  return (
    <Dialog title={ask.label} onClose={() => reply(null)}>
      <Form label={ask.label} layout="stack" onSubmit={submit}>
        <input
          ref={field}
          autofocus
          type="text"
          aria-label={ask.label}
          spellcheck={false}
          defaultValue={ask.suggestion}
        />
        <Refused reason={refusal} />
        <button class="primary">OK</button>
      </Form>
    </Dialog>
  );
}
