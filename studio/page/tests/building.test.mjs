// Whole actors, built without typing code.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { openBuilder, startFrom } from "./builder.mjs";
import { ROOT, eventually, shows } from "./harness.mjs";
import { isAllInSight } from "./sight.mjs";
import { FERRY } from "./studio.mjs";
import { studioTest } from "./suite.mjs";
import { followTutorial } from "./tutorial.mjs";

function isSound(builder) {
  builder.ease("fmt", "--check");
  assert.match(builder.ease("run"), /ok/);
}

studioTest("the tutorial's steps give the tutorial's program", async (workshop) => {
  const it = await followTutorial(workshop, ({ page }, view) => isAllInSight(page, `tutorial-${view}`));
  assert.equal(it.text(), /```actor\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/building.md"), "utf8"))[1]);
  isSound(it);
});

studioTest("gives a ship an engineer of its own, with a curve, a rule and a priority", async (workshop) => {
  const it = await startFrom(workshop, "A ship");
  const first = it.text();
  await isAllInSight(it.page, "build-start");
  await it.add("actor Ferry for Craft", "Contract");
  await it.dialog.getByRole("option", { name: "KeepClear", exact: true }).hover();
  await shows(it.get("note", "About the choice"), /gap: Length = 500 m/);
  assert.equal(await it.dialog.getByRole("option", { name: "HoldAltitude" }).count(), 0);
  await isAllInSight(it.page, "build-library");
  await it.choose("A new engineer");
  await it.name("GoSlowly");
  await it.has("engineer GoSlowly for Craft {}\n\nactor Ferry");

  await it.add("engineer GoSlowly for Craft", "Wish or rule", "near(speed");
  await it.has("satisfaction(speed) = near(speed, 13 kt, 6 kt)");
  await it.drag(it.get("slider", "want of near"), [-50, 0]);
  await it.has(/near\(speed, [5-8](\.\d+)? kt, 6 kt\)/);
  await it.add("engineer GoSlowly for Craft", "More", "A relevance");
  await it.has("relevance = ramp(");
  const relevance = it.entry("relevance");
  await relevance.getByRole("button", { name: /^Change min/ }).click();
  await isAllInSight(it.page, "build-menu");
  await it.page.keyboard.press("Escape");
  await relevance.getByRole("button", { name: /^Change ramp/ }).click();
  await it.choose("ramp(now");
  await it.change("now", "elapsed", relevance);
  await it.has("relevance = ramp(elapsed, ");
  await it.enter(it.get("textbox", "zero", relevance), "0");
  await it.has("ramp(elapsed, 0 min, ");
  await it.goTo(600);
  await shows(it.get("status", "Value of elapsed", relevance), /^10 min$/);

  await it.add("engineer GoSlowly for Craft", "Wish or rule", "require(speed)");
  await it.has("require(speed) = speed <= 19 kt\n  satisfaction");
  await it.get("combobox", "Unit of Speed", it.entry("require (speed)")).selectOption("m/s");
  await it.has("speed <= 9.7744 m/s");
  await shows(it.get("status", "Value of speed <= 9.7744 m/s"), /^true$/);
  await it.get("textbox", "Speed", it.entry("require (speed)")).fill("15");
  await it.page.keyboard.press("Tab");
  await it.has("speed <= 15 m/s");
  await it.get("combobox", "Unit of Speed", it.entry("require (speed)")).selectOption("kt");
  await it.has("speed <= 15 kt");
  await it.get("slider", "Priority of engineer GoSlowly for Craft").fill("12");
  await it.has("{\n  priority = 6\n  relevance");
  await isAllInSight(it.page, "build-engineer");
  // The new concern outweighs the wish to stop, so the ship never docks.
  await it.runToEnd();
  await shows(it.page.getByRole("tabpanel", { name: "Expectations" }), /broken\s+eventually own.voyage.done/);
  it.ease("fmt", "--check");

  await it.press("Change engineer GoSlowly for Craft");
  await it.choose("Rename");
  await it.name("Ferry");
  await shows(it.dialog.getByRole("alert"), /already an actor called `Ferry`|already an engineer called `Ferry`/);
  await it.name("Dawdle");
  await it.has("contract Dawdle\n");
  await it.entry("engineer Dawdle for Craft").waitFor();

  const last = it.text();
  while (it.text() !== first) {
    const before = it.text();
    await it.page.getByRole("button", { name: /^Undo/ }).click();
    await eventually(() => assert.notEqual(it.text(), before));
  }
  await eventually(async () => {
    await it.forest.press("Control+y");
    assert.equal(it.text(), last);
  });
});

studioTest("gives an aircraft a mission of states, drawn on the diagram", async (workshop) => {
  const it = await startFrom(workshop, "An aircraft", { colorScheme: "dark" });
  await it.add("actor Pilot for Aircraft", "Contract", "A new manager");
  await it.name("Mission");
  for (const state of ["Outbound", "Holding"]) {
    await it.add("manager Mission for Aircraft", "State");
    await it.name(state);
    await it.has(`state ${state} {}`);
  }
  await it.add("state Outbound", "Step", "GoTo");
  await it.pick([0.3, 0.4]);
  await it.has(/do GoTo\(target: \(-?[\d.]+ km, [\d.]+ km\)\)/);
  await it.press("Set within", it.entry("do GoTo"));
  await it.enter(it.get("textbox", "within"), "2 km");
  await it.has("within: 2 km)");
  await it.add("state Holding", "Contract", "Loiter");
  await it.pick([0.4, 0.3]);
  await it.has("use std.craft.{FollowRoute, GoTo, Loiter}");
  await it.drag(it.box("Outbound"), it.box("Holding"));
  await it.choose("steps.done");
  await it.has("when steps.done -> Holding");
  await it.drag(it.box("Holding"), it.box("done"));
  await it.choose("elapsed >");
  await it.has(/when elapsed > .* -> done/);
  await it.change("elapsed", "now", it.entry("when → done"));
  await it.has(/when now > .* -> done/);
  await it.show("Mission", "manager Mission for Aircraft");
  await isAllInSight(it.page, "build-states");

  await it.drag(it.row("HoldSpeed").locator(".branch"), it.row("Outbound").locator(".branch"));
  await it.has("state Outbound {\n    contract HoldSpeed(300 kt)\n");

  await it.show("Pilot", "actor Pilot for Aircraft");
  await it.press("Change parameter route: List<Point>");
  await it.choose("Remove it");
  await shows(it.dialog.getByRole("alert"), /would break the program.*contract transit/);
  await it.page.keyboard.press("Escape");
  await it.show("Transit", "scenario Transit");
  await it.change("own.transit.done", "own.Mission is Holding");
  await it.has("expect eventually own.Mission is Holding");
  await it.row("transit = FollowRoute").click();
  await it.forest.press("Delete");
  await it.choose("Remove it");
  await it.has("use std.craft.{GoTo, Loiter}");
  isSound(it);
});

studioTest("sets a crowd's scene on the map, at any width", async (workshop) => {
  const it = await startFrom(workshop, "A crowd");
  await it.show("Square", "scenario Square");
  await it.add("scenario Square", "Drawing", "A region");
  await it.name("BENCH");
  await it.pick([0.45, 0.15], [0.6, 0.15], [0.6, 0.25]);
  await it.has(/const BENCH = region\(\[(\(.* m, .* m\)(, )?){3}\]\)/);
  await shows(it.entry("constant BENCH"), /Nothing uses it yet/);
  await it.add("constant BENCH", "Use it", "Add it to walls of Walk");
  await it.has("Walk(to, KIOSK ++ BENCH)");
  await it.show("Square", "scenario Square");
  await it.add("scenario Square", "Placement", "Walker in Person");
  await it.name("late");
  await isAllInSight(it.page, "build-picking");
  await it.pick([0.5, 0.8]);
  await shows(it.get("status", "Picking"), /the point to of Walker/);
  await it.pick([0.3, 0.7]);
  await it.has(/place late = Walker\(to: \(.*\)\) in Person\(at: \(.*\)\)/);
  await it.add("scenario Square", "Expectation", "expect finally");
  await it.choose("late.walk.done");
  await it.has("expect finally late.walk.done");
  await it.drag(it.get("button", "Move KIOSK, point 1"), [-20, 0]);
  await it.has(/KIOSK = region\(\[\(-1\.\d+ m, -1(\.0\d)? m\), \(1 m, -1 m\)/);
  isSound(it);
  await it.show("Square", "scenario Square");
  for (const width of [1280, 1024, 900]) {
    await it.page.setViewportSize({ width, height: 720 });
    await isAllInSight(it.page, `build-scenario-${width}`);
  }
});

studioTest("loads a chart and traffic from the project's folder", async (workshop) => {
  const it = await startFrom(workshop, "A ship");
  for (const name of ["chart.geojson", "traffic.csv"]) {
    cpSync(join(ROOT, "examples/strait", name), join(workshop.folder, "mine", name));
  }
  await it.show("Crossing", "scenario Crossing");
  await it.add("scenario Crossing", "Chart or tracks", "chart.geojson as a chart");
  await it.name("LAND");
  await it.has(/^origin \(.* deg, .* deg\)\n\nconst LAND: Region = load\("chart.geojson"\)$/m);
  await it.show("Crossing", "scenario Crossing");
  await it.add("scenario Crossing", "Chart or tracks", "traffic.csv as traffic");
  await it.name("TRAFFIC");
  await it.has("place Replay(track) for track in TRAFFIC id track.id");
  await it.add("scenario Crossing", "Drawing", "A route");
  await it.name("WAY");
  await it.pick([0.4, 0.5], [0.6, 0.4]);
  await it.has(/const WAY = \[geo\(.* deg, .* deg\), geo/);
  await isAllInSight(it.page, "build-chart");
  it.ease("fmt", "--check");
});

studioTest("does it all by keyboard, and lets a part be typed with completion", async (workshop) => {
  const it = await openBuilder(workshop, FERRY);
  const { keyboard } = it.page;
  const tabTo = async (name) => {
    const isThere = () =>
      it.page.getByRole("button", { name, exact: true }).evaluateAll((all) => all.includes(document.activeElement));
    for (let presses = 0; !(await isThere()); presses += 1) {
      assert.ok(presses < 150, `Tab never reaches ${name}`);
      await keyboard.press("Tab");
    }
  };
  await tabTo("Move other");
  await keyboard.press("Shift+ArrowDown");
  await it.has(/Boat\(at: \(2 nmi \+ offset, 1\.\d+ nmi\), facing/);
  await tabTo("Move own");
  await keyboard.press("Shift+ArrowLeft");
  await it.has(/Boat\(at: \(-0\.\d+ nmi, 0 nmi\)\)\n {2}place other/);
  await tabTo("Turn own");
  await keyboard.press("ArrowRight");
  await keyboard.press("ArrowRight");
  await it.has("nmi), facing: 10 deg)");

  await tabTo("+ Contract");
  await keyboard.press("Enter");
  await it.dialog.waitFor();
  await keyboard.type("goto");
  await keyboard.press("Enter");
  await it.get("status", "Picking").waitFor();
  await keyboard.press("ArrowUp");
  await keyboard.press("Enter");
  await it.has("contract GoTo(target: (");

  await tabTo("Change route");
  await keyboard.press("F2");
  await it.get("textbox", "Code").waitFor();
  await keyboard.press("Control+a");
  await keyboard.type("[self.posi");
  await isAllInSight(it.page, "build-typing");
  await keyboard.press("Tab");
  await keyboard.type(" + 1 kt] ++ route");
  await keyboard.press("Enter");
  await shows(it.dialog.getByRole("alert"), /would break the program/);
  await it.enter(it.get("textbox", "Code"), "[self.position] ++ route");
  await it.has("Voyage([self.position] ++ route)");
  await keyboard.press("Control+z");
  await it.has("Voyage(route)");
  it.ease("fmt", "--check");
});

studioTest("searches for a failure, opens it, and tunes it away", async (workshop) => {
  const it = await openBuilder(workshop, FERRY);
  const pane = await it.tab("Search");
  await it.get("checkbox", "offset").uncheck();
  await it.get("checkbox", "KeepClear.gap").check();
  await it.get("textbox", "Lowest KeepClear.gap").fill("100 m");
  await it.get("spinbutton", "Runs, at most").fill("30");
  await it.press("Start the search");
  await shows(pane, /A failure/);
  await isAllInSight(it.page, "build-search");
  await it.press("Open it");
  await eventually(async () => assert.match(await it.get("textbox", "Arguments").inputValue(), /KeepClear.gap: /));
  await shows(it.page.getByRole("tabpanel", { name: "Expectations" }), /broken/);

  await it.enter(it.get("textbox", "Arguments"), "offset: 0 m");
  await shows(pane, /Run Crossing\(offset: 0 m\) many/);
  await it.get("combobox", "Look for").selectOption("the best values that pass");
  await it.get("combobox", "Guided by").selectOption("more of closest");
  await it.press("Start the search");
  await it.press("Write the tuned values");
  await it.has(/KeepClear\(other: Contact, gap: Length = (?!500 m)/);
  isSound(it);
});
