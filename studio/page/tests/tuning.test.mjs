import assert from "node:assert/strict";
import { eventually, shows } from "./harness.mjs";
import { FERRY, openStudio } from "./studio.mjs";
import { studioTest } from "./suite.mjs";

const holds = (workshop, text) => eventually(() => assert.equal(workshop.read(FERRY), text));

studioTest("moves a slider, keeps it, and changes only that literal", async (workshop) => {
  const before = workshop.read(FERRY);
  const studio = await openStudio(workshop, FERRY);
  await studio.tab("Tuning");
  const row = studio.get("group", "Cruise priority");
  await studio.clickAt(row.getByRole("slider"), 0.8, 0.5);
  const value = await row.getByRole("slider").inputValue();
  assert.ok(Number(value) > 10);
  await shows(studio.get("tree", "Agents"), new RegExp(`Cruise\\s*\\S+\\s*${value}\\s`));
  assert.equal(workshop.read(FERRY), before);

  await studio.press("Keep", row);
  await holds(workshop, before.replace("priority = 5", `priority = ${value}`));
  await row.getByRole("button", { name: "Keep", disabled: true }).waitFor();
});

studioTest("applies a later tuning from a past tick", async (workshop) => {
  const studio = await openStudio(workshop, FERRY);
  await studio.goTo(400);
  await studio.tab("Tuning");
  const gap = studio.get("spinbutton", "Value of KeepClear gap");
  const isGap = (value) => eventually(async () => assert.equal(await gap.inputValue(), value));
  await gap.fill("900");
  await gap.press("Enter");
  await studio.page.getByRole("tab", { name: "Tuning" }).getByTitle("1 not kept").waitFor();
  await studio.press("Go to the start");
  await isGap("500");
  await studio.press("Apply it from here");
  await isGap("900");
  await studio.runToEnd();
  await shows(await studio.tab("Expectations"), /closest = 1[5-9]\d\d m/);
  await studio.page.getByRole("application", { name: "former track" }).waitFor();

  await studio.press("Go back to 500");
  await isGap("500");
});

studioTest("saves with the file's own line ends and byte order mark, and reloads", async (workshop) => {
  const before = `\uFEFF// This line alone ends in LF.\n${workshop.read(FERRY).replaceAll("\n", "\r\n")}`;
  workshop.write(FERRY, before);
  const studio = await openStudio(workshop, FERRY);
  await studio.tab("Source");
  await studio.typeAtEnd("const EXTRA = 3 m + 2 s\n");
  await shows(studio.get("list", "Diagnostics"), /error/);
  await shows(studio.editor.locator(".cm-lintRange-error").first(), /2 s|3 m|\+/);
  await studio.editor.press("Control+s");
  await holds(workshop, `${before}const EXTRA = 3 m + 2 s\r\n`);
  await studio.page.getByRole("status").getByText("the old program runs on").waitFor();

  await studio.editor.press("Control+z");
  await studio.typeAtEnd("const EXTRA = 3 m\n");
  await studio.editor.press("Control+s");
  await holds(workshop, `${before}const EXTRA = 3 m\r\n`);
  await studio.get("list", "Diagnostics").getByText("error").waitFor({ state: "detached" });
  await studio.tab("Tuning");
  await studio.get("slider", "EXTRA").waitFor();
});

studioTest("keeps what the call sets through a tuning, and gives it no slider", async (workshop) => {
  const studio = await openStudio(workshop, FERRY, "Crossing(KeepClear.gap: 900 m)");
  await studio.tab("Tuning");
  const priority = studio.get("spinbutton", "Value of Cruise priority");
  await priority.fill("6");
  await priority.press("Enter");
  await studio.page.getByRole("tab", { name: "Tuning" }).getByTitle("1 not kept").waitFor();
  assert.equal(await studio.get("spinbutton", "Value of KeepClear gap").count(), 0);
  await studio.runToEnd();
  await shows(await studio.tab("Expectations"), /closest = 1[5-9]\d\d m/);
});
