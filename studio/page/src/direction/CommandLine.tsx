import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { clamp } from "../numbers";
import { CodeInput } from "../ui/CodeInput";
import { onKeys } from "../ui/input";
import { Form, Refused } from "../ui/parts";
import { direct, recalled } from "./direct";

export function CommandLine({ to }: { to: string[] }) {
  const text = useSignal("");
  const refusal = useSignal<string | null>(null);
  // How far back in the history the field is, and what it held before it went there.
  const recall = useRef({ back: 0, draft: "" });
  const goBack = (by: number) => {
    if (recall.current.back === 0) recall.current.draft = text.value;
    const texts = [recall.current.draft, ...recalled.value.filter((it) => it !== recall.current.draft)];
    recall.current.back = clamp(recall.current.back + by, 0, texts.length - 1);
    text.value = texts[recall.current.back] ?? "";
  };
  const send = async () => {
    const command = text.value.trim();
    recall.current.back = 0;
    refusal.value = await direct(to, command);
    if (refusal.value === null && text.value.trim() === command) text.value = "";
  };
  return (
    <section class="stack">
      <h3>Command</h3>
      <Form label="Command line" onSubmit={send}>
        <CodeInput
          id="command"
          label="Command"
          text={text}
          placeholder="kill, suspend, spawn, goto… or a phrase"
          required
          onKeyDown={onKeys({ ArrowUp: () => goBack(1), ArrowDown: () => goBack(-1) })}
        />
        <button>Send</button>
      </Form>
      <Refused reason={refusal.value} />
    </section>
  );
}
