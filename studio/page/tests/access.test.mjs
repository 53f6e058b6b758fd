import assert from "node:assert/strict";
import { eventually, shows } from "./harness.mjs";
import { isAllInSight } from "./sight.mjs";
import { FERRY, Studio, openStudio } from "./studio.mjs";
import { studioTest } from "./suite.mjs";

async function tabTo(locator) {
  await locator.waitFor();
  for (let presses = 0; presses < 100; presses += 1) {
    if (await locator.evaluate((it) => it === document.activeElement)) return;
    await locator.page().keyboard.press("Tab");
  }
  assert.fail(`Tab never reaches ${locator}`);
}

studioTest("works by keyboard alone", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  const press = async (...keys) => {
    for (const key of keys) await studio.page.keyboard.press(key);
  };
  await studio.agent("lookout").waitFor();
  await press(">", ".", ".", ",");
  await studio.isAt(11);
  await press("Space");
  await eventually(async () => assert.ok((await studio.tick()) > 11));
  await press("Space");
  await studio.get("button", "Play").waitFor();
  await tabTo(studio.timeline);
  await press("Home", "PageUp", "PageUp", "ArrowRight");
  await studio.isAt(241);

  await tabTo(studio.get("slider", "Candidates of heading"));
  await press("Home");
  await shows(studio.get("region", "Why not"), /allowed, but scores less/);

  await tabTo(studio.get("tree", "Agents"));
  await press("End", "ArrowLeft", "s");
  await shows(studio.agent("lookout"), /suspended/);
  await press("s");
  await shows(studio.agent("lookout"), /1×1×1/);
  await press("Delete");
  await shows(studio.agent("lookout"), /killed/);

  await press("/");
  await studio.page.locator("#command:focus").waitFor();
  await studio.page.keyboard.type("priority voyage 2.5\n");
  await shows(studio.agent("voyage"), /2\.5×1×1/);
  assert.equal(await studio.tick(), 241);

  await tabTo(studio.get("tab", "Direction"));
  await press("ArrowRight");
  await studio.get("slider", "Cruise priority").waitFor();
  await press("6");
  await studio.page.locator("#tab-Source:focus").waitFor();
  await tabTo(studio.editor);
  await tabTo(studio.get("button", "Keys"));
  await press("?");
  await studio.get("dialog", "Keys").waitFor();
  await press("Escape");
  await studio.get("dialog", "Keys").waitFor({ state: "detached" });
});

for (const colorScheme of ["light", "dark"]) {
  studioTest(
    `names and shows every control of every pane, at three widths, in the ${colorScheme}`,
    async (workshop) => {
      const server = await workshop.serve("studio", "pilot/pilot.actor");
      const studio = new Studio(await workshop.visit(server.address, { colorScheme }), server);
      await studio.goTo(900);
      await studio.agent("patrol").click();
      await studio.press("Suspend");
      await studio.press("Plot closest");
      const drawers = ["Expectations", "Events", "Plots", "Changes"];
      const panes = ["Negotiation", "Calculation", "States", "Direction", "Tuning", "Source"];
      for (const width of [1280, 1024, 900]) {
        await studio.page.setViewportSize({ width, height: 720 });
        for (const [index, name] of panes.entries()) {
          await studio.tab(drawers[index % drawers.length]);
          await studio.tab(name);
          await isAllInSight(studio.page, `${name}-${width}-${colorScheme}`);
        }
      }
    },
  );
}
