import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { EASE, eventually, shows } from "./harness.mjs";
import { FERRY, Studio, openStudio } from "./studio.mjs";
import { studioTest } from "./suite.mjs";

studioTest("opens a recording, whose source is read only", async (workshop) => {
  execFileSync(EASE, ["run", FERRY, "--record", "crossing.rec"], { cwd: workshop.folder });
  const studio = await openStudio(workshop, "crossing.rec");
  await shows(studio.page.getByRole("banner"), /recording/);
  await studio.goTo(300);
  await studio.get("button", "heading 33 deg").waitFor();
  await shows(await studio.tab("Source"), /read only/);
  assert.equal(await studio.editor.getAttribute("aria-readonly"), "true");

  await studio.tab("Tuning");
  const row = studio.get("group", "Cruise priority");
  await row.getByRole("slider").press("End");
  await shows(studio.agent("Cruise"), /1×15×1/);
  assert.ok(await studio.get("button", "Keep", row).isDisabled());
});

studioTest("watches and directs an actor that has a host", async (workshop) => {
  const server = await workshop.serve("drive", FERRY, "Ferry(route: [(0 m, 9 km)])", "--studio");
  const replies = createInterface({ input: server.child.stdout })[Symbol.asyncIterator]();
  const drive = async () => {
    const traffic = [{ id: 7, position: [0, 1800], velocity: [0, -5] }];
    const sensors = { position: [0, 0], heading: 0, speed: 12, traffic };
    server.child.stdin.write(`${JSON.stringify({ dt: 1, sensors })}\n`);
    return JSON.parse((await replies.next()).value).outputs;
  };
  const studio = new Studio(await workshop.visit(server.address), server);
  await shows(studio.page.getByRole("banner"), /hosted/);

  await drive();
  const { heading } = await drive();
  assert.notEqual(heading, 0);
  await studio.get("button", `heading ${heading} deg`).waitFor();
  await studio.page.getByRole("application", { name: "Map: 2 figures" }).waitFor();

  await studio.agent("lookout").click();
  await studio.press("Kill");
  await eventually(async () => assert.equal((await drive()).heading, 0));
  await shows(studio.agent("lookout"), /killed/);

  await studio.press("Go to the start");
  await studio.agent("KeepClear[7]").waitFor();
  assert.equal((await drive()).heading, 0);
  await studio.press("Go to the present");
  await shows(studio.agent("lookout"), /killed/);

  server.child.stdin.end();
  await shows(studio.get("status", "Notices"), /The host has gone/);
  await studio.press("Go to the start");
  await studio.agent("KeepClear[7]").waitFor();
  await studio.page.close();
  assert.deepEqual(await once(server.child, "exit"), [0, null]);
});

studioTest("says when it is disconnected, and reconnects", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  const warning = studio.page.getByRole("alert").getByText("Disconnected");
  await studio.agent("lookout").waitFor();
  await studio.page.context().setOffline(true);
  await warning.waitFor();
  await studio.server.ask("seek", { tick: 300 });
  assert.equal(await studio.tick(), 0);

  await studio.page.context().setOffline(false);
  await warning.waitFor({ state: "detached" });
  await studio.isAt(300);
  await studio.get("button", "heading 33 deg").waitFor();

  studio.server.child.kill("SIGSTOP");
  await warning.waitFor().finally(() => studio.server.child.kill("SIGCONT"));
  await warning.waitFor({ state: "detached" });

  studio.server.child.kill();
  await once(studio.server.child, "exit");
  await shows(warning, /does not answer/);
  await workshop.serve("studio", FERRY, "--port", new URL(studio.server.address).port);
  await shows(warning, /Open the new address/);
});
