import { render } from "preact";
import { followWorkbench } from "./build/state";
import { App } from "./shell/App";
import { Welcome } from "./shell/Welcome";
import { listenForShortcuts } from "./shell/shortcuts";
import { ask } from "./state/api";
import { startPolling } from "./state/polling";
import "./styles/index.css";

function start() {
  render(<App />, document.body);
  listenForShortcuts();
  startPolling();
  followWorkbench();
}

// If the server does not answer, the page says so and keeps trying.
void ask("welcome", {}).then((it) => (it ? render(<Welcome {...it} onOpen={start} />, document.body) : start()), start);
