import assert from "node:assert/strict";
import { eventually, shows } from "./harness.mjs";
import { FERRY, openStudio } from "./studio.mjs";
import { studioTest } from "./suite.mjs";

studioTest("finds why the ferry turned", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  await studio.goTo(300);
  await studio.get("button", "heading 33 deg").waitFor();
  await shows(studio.agent("KeepClear[1]"), /1×8×0\.88\s*7\.07/);
  await shows(studio.get("table", "Engineers"), /lookout\.KeepClear\[1\]\s+7\.073\s+1\.00\s+51%/);

  const [answer, question] = [studio.get("region", "Why not"), studio.get("textbox", "Values to ask about")];
  await studio.clickAt(studio.get("slider", "Candidates of heading"), 0.5, 0.1);
  await shows(answer, /allowed, but scores less.*speed = 6 kt.*worse for voyage\.Cruise/s);
  assert.match(await question.inputValue(), /^heading = (359|0|1) deg$/);

  await studio.clickAt(studio.get("application", "Totals by heading and speed"), 0.5, 0.45);
  await shows(answer, /A requirement rules it out.*lookout\.KeepClear\[1\].*miss > gap/s);

  await question.fill("hedding = 5 deg");
  await question.press("Enter");
  await shows(answer.getByRole("alert"), /hedding/);
  assert.ok(await studio.get("button", "heading 33 deg").isVisible());
});

studioTest("follows a cell to its inputs, its plot and its source", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  await studio.goTo(300);
  await studio.agent("KeepClear[1]").click();
  const cells = await studio.tab("Calculation");
  const miss = cells.getByRole("treeitem", { name: /^miss/ });
  await shows(miss, /0\.541 nmi/);
  await miss.locator(".twisty").click();
  await shows(cells, /closest_approach\(offset.*other\.velocity\s+\(-12 kt, 0 kt\)/s);

  await studio.press("Plot miss");
  const plot = studio.get("region", "Plot of own: lookout.KeepClear[1].miss");
  await shows(plot, /0\.54\d*\s+nmi.*1\.414 nmi/s);
  await studio.press("Remove the plot of own: lookout.KeepClear[1].miss");
  await plot.waitFor({ state: "detached" });

  await miss.getByRole("button", { name: /^ferry\.actor:/ }).click();
  await shows(studio.editor.locator(".cm-activeLine"), /let miss = /);
  assert.equal(await studio.editor.locator(".cm-activeLine .token-keyword").innerText(), "let");
});

studioTest("plots a measure and a typed expression, and goes to an extreme", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  await studio.runToEnd();
  const closest = /closest = ([\d.]+ m)/.exec(await studio.page.getByText("closest =").innerText())[1];
  await studio.press("Plot closest");
  const plot = studio.page.getByRole("region", { name: /^Plot of distance/ });
  await studio.press(`least ${closest}`, plot);
  await shows(plot.locator(".plot-title b"), new RegExp(closest));

  await studio.get("textbox", "Expression to plot").fill("own.speed - other.speed as kt");
  await studio.press("Plot");
  await shows(studio.get("region", "Plot of own.speed - other.speed as kt"), /least -12 kt/);
  await studio.get("textbox", "Arguments").fill("offset: 100 m");
  await studio.press("Start");
  await studio.isAt(0);
  assert.ok(await plot.isVisible());
});

studioTest("filters the events, and leads from a priority and a requirement to their formulas", async (workshop) => {
  const studio = await openStudio(workshop, "battlecity/battlecity.actor");
  await studio.goTo(120);
  await studio.get("combobox", "Placement").selectOption("players[1]");
  const events = await studio.tab("Events");
  await studio.get("combobox", "Events of").selectOption("players[1]");
  await studio.get("searchbox", "Find events").fill("propose -cfp");
  await eventually(async () => {
    const rows = await events.getByRole("listitem").allInnerTexts();
    assert.ok(rows.length > 0 && rows.every((it) => /propose to base: \{"/.test(it) && it.includes("players[1]")));
  });
  await studio
    .get("tree", "Agents")
    .getByRole("treeitem")
    .filter({ hasText: /suspended.*intention/ })
    .first()
    .click();
  await shows(studio.get("region", "Selected agent"), /It waits while .* runs.*Suspend/s);

  const ferry = await openStudio(workshop, FERRY);
  await ferry.goTo(300);
  await ferry.press("Its cells");
  await shows(ferry.get("tree", "Cells"), /require\(heading, speed\)\s+holds.*intrinsic\s+8\s+= 8\s+ferry.actor:\d+/s);
});

studioTest("lights the current state, and goes to a mark", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  await studio.agent("voyage").click();
  await studio.tab("States");
  await studio.get("img", "State diagram of Voyage, now in Sailing").waitFor();
  await studio.runToEnd();
  await studio.get("img", "State diagram of Voyage, now in done").waitFor();

  const events = await studio.tab("Events");
  await events.getByRole("listitem").filter({ hasText: "Docking" }).getByRole("button").click();
  await studio.get("img", "State diagram of Voyage, now in Docking").waitFor();
  await shows(studio.agent("voyage"), /Docking/);
});

studioTest("shows a summed factory as proposals", async (workshop) => {
  const studio = await openStudio(workshop, "steering/steering.actor");
  await shows(studio.get("table", "Proposals"), /Cohesion\s+1\s+\(0\.48, 1\.2\) m\/s\^2/);
  await studio.get("img", "The weighted proposals, as arrows").waitFor();
});

studioTest("starts another scenario, and selects on the map", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  await studio.get("combobox", "Scenario").selectOption("Roundabout");
  await studio.get("textbox", "Arguments").fill("bots: 4");
  await studio.press("Start");
  await studio.page.getByRole("alert").getByText("bots").waitFor();
  await studio.get("textbox", "Arguments").fill("boats: 4");
  await studio.press("Start");
  const placement = studio.get("combobox", "Placement");
  await eventually(async () => assert.equal(await placement.getByRole("option").count(), 4));

  // Following puts a placement in the middle, where it can be clicked.
  await placement.selectOption("fleet[2]");
  const fitted = await studio.picture();
  await studio.press("Follow");
  await eventually(async () => assert.notEqual(await studio.picture(), fitted));
  await eventually(async () => {
    await studio.map.hover();
    assert.equal(await studio.map.getAttribute("title"), "fleet[2]");
  });
  await studio.press("Follow");
  await placement.selectOption("fleet[0]");
  await studio.map.click();
  await eventually(async () => assert.equal(await placement.inputValue(), "fleet[2]"));
});

studioTest("pans and zooms the map, and fits it again", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  await studio.agent("lookout").waitFor();
  const { mouse } = studio.page;
  const drag = async () => {
    await mouse.down();
    await mouse.move(600, 350);
    await mouse.up();
  };
  for (const move of [() => mouse.wheel(0, -300), drag]) {
    await studio.map.hover();
    const before = await studio.picture();
    await move();
    await studio.page.getByRole("button", { name: "Fit", pressed: false }).waitFor();
    await eventually(async () => assert.notEqual(await studio.picture(), before));
    await studio.press("Fit");
    await studio.page.getByRole("button", { name: "Fit", pressed: true }).waitFor();
  }
});

studioTest("shows the names and texts of a program as text", async (workshop) => {
  const markup = "<img src=x id=injected><b>bold</b>";
  workshop.write(
    "<i id=injected>.actor",
    `use std.craft.{Craft, Boat}

    /// ${markup}
    manager Doomed(note: Text = "${markup}") for Craft {
      when now > 1 s and note != "${markup}!" -> fail("${markup}")
    }
    order Shout for Craft says "${markup}" { spawn Doomed }
    actor Hull for Craft { contract doomed = Doomed }
    scenario Marked {
      tick 1 s
      duration 5 s
      place own = Hull in Boat(at: (0 m, 0 m))
      expect finally own.doomed.reason != "${markup}"
    }`,
  );
  const studio = await openStudio(workshop, "<i id=injected>.actor");
  const hasItAsText = async (part) => {
    await part.getByText(markup).filter({ visible: true }).first().waitFor();
    assert.equal(await studio.page.locator("#injected, img").count(), 0);
  };
  await studio.agent("doomed").click();
  for (const name of ["Calculation", "States", "Direction", "Source"]) await hasItAsText(await studio.tab(name));
  await studio.runToEnd();
  await hasItAsText(studio.get("region", "Selected agent"));
  for (const name of ["Events", "Expectations"]) await hasItAsText(await studio.tab(name));
  await studio.clickAt(studio.timeline, 0.4, 0.2);
  await hasItAsText(studio.timeline);
  await shows(studio.page.getByRole("banner"), /<i id=injected>\.actor/);
});

studioTest("shows and plots the cells of a model with no actor", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  await studio.goTo(60);
  await studio.get("combobox", "Placement").selectOption("other");
  await shows(await studio.tab("Calculation"), /heading\s+270 deg/);
  await studio.press("Plot heading");
  await shows(studio.get("region", "Plot of other: model.heading"), /270\s+deg/);
});

studioTest("says so when a decision is too much work to explain", async (workshop) => {
  workshop.write(
    "table.actor",
    `body Table {
      factory x: Number in 0 ..= 999 step 1
      factory y: Number in 0 ..= 999 step 1
    }
    model Top for Table {}
    engineer Aim for Table { satisfaction(x, y) = near(x, 300, 900) * near(y, 700, 900) }
    actor Player for Table { contract Aim }
    scenario Game {
      tick 1 s
      duration 5 s
      place own = Player in Top()
    }`,
  );
  const studio = await openStudio(workshop, "table.actor", "--limit", "work=100000");
  const pane = await studio.tab("Negotiation");
  await shows(pane, /x 300.*trying every candidate would pass the limit on work/s);
  assert.doesNotMatch(await pane.innerText(), /total of|Why not/);
});

const YARD = `
body Guard {
  sensor threat: Bool
  action holster takes 2 s
}
actor Sentry for Guard {
  state Alert {
    on exit do holster timeout 3 s
    when not self.threat for 2 s -> Calm
  }
  state Calm {}
}
model Yard for Guard {
  let threat = false
  let position = (0 m, 0 m)
}
scenario Scare {
  tick 1 s
  duration 9 s
  place own = Sentry in Yard
}`;

studioTest("shows a condition that is holding, and an exit that takes time", async (workshop) => {
  workshop.write("yard.actor", YARD);
  const studio = await openStudio(workshop, "yard.actor");
  await studio.goTo(1);
  await studio.tab("States");
  await shows(studio.get("list", "Transitions"), /not self\.threat for 2 s\s*has held for 1 s of 2 s/);
  await studio.goTo(3);
  await studio.get("img", "State diagram of Sentry, now leaving Alert").waitFor();
  await shows(studio.agent("Sentry"), /leaving → Calm/);
  await shows(studio.agent("holster"), /on exit/);
});
