import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Standing } from "../changes/Standing";
import type { Program } from "../protocol";
import { act, startScenario } from "../state/actions";
import { connection } from "../state/api";
import { program } from "../state/run";
import { VIEWS, dialog, view } from "../state/selection";
import { isDark, prefersDark } from "../state/theme";
import { CodeInput } from "../ui/CodeInput";
import { IconButton } from "../ui/Icon";
import { Form } from "../ui/parts";

const KINDS = { recording: "recording", hosted: "hosted", ended: "host gone" };

export function Header() {
  useSignalEffect(() => {
    document.title = program.value ? `${program.value.title} · ease studio` : "ease studio";
  });
  const shown = program.value;
  const isConnected = connection.value === "connected";
  return (
    <header class="masthead">
      <h1>
        ease <span>studio</span>
      </h1>
      <div class="toolbar" role="group" aria-label="Views">
        {VIEWS.map((it) => (
          <button key={it} class="quiet" aria-pressed={view.value === it} onClick={() => (view.value = it)}>
            {it}
          </button>
        ))}
      </div>
      <b class="clipped">{shown?.title}</b>
      {shown && shown.kind !== "scenario" && <span class="chip state">{KINDS[shown.kind]}</span>}
      {shown?.has_recording && <button onClick={() => act("recording", {})}>Back to the recording</button>}
      {shown?.scenarios.length ? <Scenario {...shown} /> : <code class="clipped">{shown?.call}</code>}
      {shown && <Standing />}
      <span class={`connection ${isConnected ? "on" : ""}`}>
        <span>{isConnected || connection.value === "connecting" ? connection.value : "disconnected"}</span>
      </span>
      <IconButton
        icon="theme"
        label={isDark.value ? "Light theme" : "Dark theme"}
        onClick={() => (prefersDark.value = !isDark.value)}
      />
      <IconButton icon="keys" label="Keys" shortcut="?" onClick={() => (dialog.value = "keys")} />
    </header>
  );
}

function Scenario({ call, seed, scenarios }: Program) {
  const [, runningName = "", runningArguments = ""] = /^\s*([^(\s]*)\s*(?:\((.*)\))?/s.exec(call) ?? [];
  const [name, given, sown] = [useSignal(runningName), useSignal(runningArguments), useSignal(seed)];
  useEffect(() => {
    [name.value, given.value, sown.value] = [runningName, runningArguments, seed];
  }, [call, seed]);
  const start = async () => {
    const chosen = given.value.trim() ? `${name.value}(${given.value})` : name.value;
    if (!(await startScenario(chosen, sown.value))) return;
    // Space should now play, and not press the button again.
    document.querySelector<HTMLElement>(".timeline")?.focus();
  };
  return (
    <Form label="Run" onSubmit={start}>
      <select
        aria-label="Scenario"
        value={name.value}
        onChange={(event) => {
          name.value = event.currentTarget.value;
          given.value = name.value === runningName ? runningArguments : "";
        }}
      >
        {scenarios.map((it) => (
          <option key={it}>{it}</option>
        ))}
      </select>
      <CodeInput label="Arguments" text={given} placeholder="arguments" />
      <label class="inline muted">
        seed
        <input
          type="text"
          class="seed"
          inputMode="numeric"
          required
          value={sown.value}
          onInput={(event) => (sown.value = event.currentTarget.value)}
        />
      </label>
      {name.value === runningName && given.value === runningArguments && sown.value === seed ? (
        <button>Restart</button>
      ) : (
        <button class="primary">Start</button>
      )}
    </Form>
  );
}
