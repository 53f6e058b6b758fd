import assert from "node:assert/strict";
import { eventually, shows } from "./harness.mjs";
import { FERRY, openStudio } from "./studio.mjs";
import { studioTest } from "./suite.mjs";

studioTest("kills the lookout, and the expectation breaks", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  await studio.agent("lookout").click();
  await studio.press("Kill");
  await shows(studio.agent("lookout"), /killed/);
  await studio.get("combobox", "Speed").selectOption("Flat out");
  await studio.press("Pause on…");
  await studio.get("checkbox", "Broken expectations").check();
  await studio.press("Apply");
  await studio.press("Play");

  await studio.page.getByRole("status").getByText("Paused: broken: always distance").waitFor();
  await shows(await studio.tab("Expectations"), /broken\s+always distance/);
  await shows(await studio.tab("Events"), /broken: always distance.*kill lookout/s);
  assert.ok((await studio.tick()) < 600);
});

studioTest("scrubs back, changes the past, and shows both tracks", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  await studio.runToEnd();
  const expectations = await studio.tab("Expectations");
  await shows(expectations, /held\s+always distance/);

  await studio.timeline.hover();
  await studio.page.mouse.down();
  const { x, y, width } = await studio.timeline.boundingBox();
  await studio.page.mouse.move(x + width / 100, y + 20, { steps: 5 });
  await studio.page.mouse.up();
  await eventually(async () => assert.ok(Math.abs((await studio.tick()) - 24) <= 3));

  await studio.agent("lookout").click();
  await studio.press("Suspend");
  await shows(studio.agent("lookout"), /suspended/);
  await studio.runToEnd();
  await shows(expectations, /broken\s+always distance/);
  await studio.page.getByRole("application", { name: "2 tracks, 2 former tracks" }).waitFor();
  await studio.page.getByText("before the change").waitFor();
});

studioTest("reprioritises, spawns from the form, and recalls commands", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  await studio.agent("voyage").click();
  await studio.get("textbox", "Priority of the contract").fill("3");
  await studio.press("Set");
  await shows(studio.agent("Cruise"), /3×5×1\s*15/);

  const pane = await studio.tab("Direction");
  await studio.get("combobox", "Agent").selectOption("Cruise");
  await studio.get("textbox", "wanted: Speed").fill("4 kt");
  await studio.get("textbox", "priority", pane).fill("20");
  await studio.get("textbox", "name").fill("slow");
  await studio.press("Spawn");
  await shows(studio.agent("slow"), /spawned\s*20×5×1\s*100/);

  const command = studio.get("textbox", "Command");
  await command.fill("kill nobody");
  await command.press("Enter");
  await shows(pane.getByRole("alert"), /nobody/);
  assert.equal(await command.inputValue(), "kill nobody");
  await command.press("ArrowUp");
  assert.equal(await command.inputValue(), "spawn slow = Cruise(wanted: 4 kt) priority 20");
  await shows(await studio.tab("Negotiation"), /speed 4 kt/);
});

studioTest("gives an order to a list of aircraft", async (workshop) => {
  const studio = await openStudio(workshop, "direction/direction.actor", "Flight");
  await studio.get("region", "Altitude").waitFor();
  await studio.tab("Direction");
  await studio.get("combobox", "To").selectOption({ index: 1 });
  await studio.press("move in tight");
  await shows(await studio.tab("Changes"), /blue: order Tighten/);
  await studio.press("Step forward");
  const given = (await studio.tab("Events")).locator("li .mark.direction");
  await eventually(async () => assert.ok((await given.count()) > 1));
});

studioTest("pauses on a condition", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  await studio.agent("lookout").waitFor();
  await studio.get("combobox", "Speed").selectOption("Flat out");
  await studio.press("Pause on…");
  const condition = studio.get("textbox", "Condition");
  await condition.fill("self.position.y > 20 s");
  await condition.press("Enter");
  await studio.page.getByRole("dialog").getByRole("alert").waitFor();
  await condition.fill("self.position.y > 1 nmi");
  await condition.press("Enter");
  await studio.press("Play");
  await studio.page.getByRole("status").getByText("Paused at own: self.position.y > 1 nmi").waitFor();
  await shows(await studio.tab("Calculation"), /position\s+\([\d.]+ nmi, 1(\.00\d)? nmi\)/);
});

studioTest("acts on the selected agent, and not on its namesake", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  await studio.tab("Direction");
  await studio.get("combobox", "Agent").selectOption("KeepClear");
  await studio.get("combobox", "other: Contact").selectOption({ index: 0 });
  for (const name of ["KeepClear", "KeepClear#2"]) {
    await studio.press("Spawn");
    await studio.agent(name).waitFor();
  }
  await studio.agent("KeepClear").click();
  await studio.press("Suspend");
  await shows(studio.agent("KeepClear"), /suspended/);
  await studio.press("Kill");
  await shows(studio.get("region", "Agents"), /The selected agent, KeepClear, is not there/);
  await studio.get("tree", "Agents").press("Delete");
  assert.doesNotMatch(await studio.agent("KeepClear#2").innerText(), /suspended|killed/);

  await studio.page.reload();
  await shows(await studio.tab("Changes"), /suspend KeepClear#1.*kill KeepClear#1/s);
  await studio.press("Take back own: kill KeepClear#1");
  await shows(studio.get("region", "Selected agent"), /A command has suspended it/);
  await shows(studio.page.getByRole("banner"), /Saved program, with 3 commands/);
  await studio.press("Restart");
  await shows(studio.get("status", "Notices"), /none of the earlier commands.*suspend KeepClear#1/);
  await studio.page.keyboard.press("Space");
  await studio.get("button", "Pause").waitFor();
});

studioTest("keeps a saved edit in the run when an earlier tick is changed", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  await studio.goTo(300);
  workshop.write(FERRY, workshop.read(FERRY).replace("gap: Length = 500 m", "gap: Length = 5 m"));
  await shows(studio.page.getByRole("banner"), /with 1 mid-run edit/);
  await studio.goTo(100);
  await studio.server.ask("direct", { to: ["own"], command: "priority voyage 1" });
  await studio.runToEnd();
  await shows(await studio.tab("Changes"), /priority voyage 1.*the edit of ferry.actor/s);
  const results = await studio.tab("Expectations");
  await shows(results, /The saved program alone may give others/);
  await studio.press("Apply from the start");
  await shows(studio.page.getByRole("banner"), /Saved program, with 1 command\s/);
  await shows(results, /broken\s+always distance/);
});

studioTest("keeps the timeline's scale while it is dragged back from an early end", async (workshop) => {
  const studio = await openStudio(workshop, "pilot/pilot.actor");
  await studio.runToEnd();
  const [end, { x, y, width }] = [await studio.tick(), await studio.timeline.boundingBox()];
  await studio.page.mouse.move(x + width - 1, y + 24);
  await studio.page.mouse.down();
  await studio.page.mouse.move(x + width * 0.9, y + 24, { steps: 8 });
  await studio.page.mouse.up();
  await eventually(async () => assert.ok(Math.abs((await studio.tick()) / end - 0.9) < 0.01));
  assert.equal(await studio.timeline.getAttribute("aria-valuemax"), String(end));
});
