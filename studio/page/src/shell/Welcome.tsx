import { useSignal } from "@preact/signals";
import type { Welcome as Choices } from "../protocol";
import { attempt } from "../state/actions";
import { view } from "../state/selection";
import { Refused } from "../ui/parts";

/** What a folder with no one program starts with. */
export function Welcome({ folder, templates, programs, onOpen }: Choices & { onOpen: () => void }) {
  const refusal = useSignal<string | null>(null);
  const open = async (name: string) => {
    refusal.value = await attempt("open", { name });
    view.value = "Build";
    if (refusal.value === null) onOpen();
  };
  return (
    <main class="welcome">
      <h1>What would you like to build?</h1>
      <p class="muted">
        Each of these starts a program that runs at once. It is saved as <code>main.actor</code> in{" "}
        <code>{folder}</code>.
      </p>
      <div class="templates">
        {templates.map(([name, about]) => (
          <button key={name} onClick={() => void open(name)}>
            <b>{name}</b>
            <span class="muted">{about}</span>
          </button>
        ))}
      </div>
      {programs.length > 0 && <h2>Or open one of this folder's programs</h2>}
      <div class="choices">
        {programs.map((name) => (
          <button key={name} onClick={() => void open(name)}>
            {name}
          </button>
        ))}
      </div>
      <Refused reason={refusal.value} />
    </main>
  );
}
