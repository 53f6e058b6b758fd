// Takes the pictures of docs/studio.md and docs/building.md.
import { join } from "node:path";
import { ROOT, Workshop, launchBrowser, shows } from "./harness.mjs";
import { FERRY, Studio } from "./studio.mjs";
import { followTutorial } from "./tutorial.mjs";

const PICTURES = {
  studio: [FERRY, "light", ferryInMidTurn],
  "studio-states": ["pilot/pilot.actor", "dark", pilotOnPatrol],
  "studio-calculation": ["battlecity/battlecity.actor", "dark", tankWithGoals],
  "studio-tuning": [FERRY, "light", widerBerth],
};

async function ferryInMidTurn(studio) {
  await studio.goTo(700);
  await studio.goTo(300);
  await studio.agent("KeepClear[1]").click();
  await studio.get("textbox", "Values to ask about").fill("heading = 0 deg, speed = 12 kt");
  await studio.page.keyboard.press("Enter");
  await shows(studio.get("region", "Why not"), /rules it out/);
}

async function pilotOnPatrol(studio) {
  await studio.runToEnd();
  await studio.goTo(900);
  await studio.agent("patrol").click();
  await studio.tab("Events");
  await studio.tab("States");
}

async function tankWithGoals(studio) {
  await studio.goTo(120);
  await studio.get("combobox", "Placement").selectOption("players[1]");
  await studio.get("tree", "Agents").getByText("intention").first().click();
  await studio.tab("Calculation");
}

async function widerBerth(studio) {
  await studio.runToEnd();
  await studio.goTo(0);
  await studio.tab("Tuning");
  await studio.get("spinbutton", "Value of KeepClear gap").fill("900");
  await studio.page.keyboard.press("Enter");
  await studio.page.getByTitle("1 not kept").waitFor();
  await studio.runToEnd();
  await studio.goTo(600);
  await studio.agent("KeepClear[1]").click();
  await studio.tab("Calculation");
  await studio.press("Plot miss");
  await shows(studio.get("region", "Plot of own: lookout.KeepClear[1].miss"), /\d\s+nmi/);
  await studio.tab("Tuning");
}

async function take({ page }, name) {
  await page.getByRole("heading", { level: 1 }).click();
  // Tracks and plots come a little after the frame.
  await page.waitForTimeout(2000);
  await page.screenshot({ path: join(ROOT, "docs", `${name}.png`) });
}

const browser = await launchBrowser();
const workshop = new Workshop(browser);
try {
  for (const [name, [file, colorScheme, arrange]] of Object.entries(PICTURES)) {
    const server = await workshop.serve("studio", file);
    const studio = new Studio(await workshop.visit(server.address, { colorScheme }), server);
    await arrange(studio);
    await take(studio, name);
    await studio.page.close();
  }
  await followTutorial(workshop, (builder, name) => take(builder, `building-${name}`));
} finally {
  await workshop.close();
  await browser.close();
}
