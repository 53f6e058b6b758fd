// The steps of docs/building.md. `look` is called where the page has a picture.
import { startFrom } from "./builder.mjs";

export async function followTutorial(workshop, look) {
  const it = await startFrom(workshop, "A ship");
  const set = async (entry, name, text) => {
    await it.enter(it.get("textbox", name, it.entry(entry)), text);
    await it.has(text);
  };
  await it.entry("actor Ferry for Craft").waitFor();
  await look(it, "start");

  const engineer = "engineer GoSlowly for Craft";
  await it.add("actor Ferry for Craft", "Contract", "A new engineer");
  await it.name("GoSlowly");
  await it.add(engineer, "Wish or rule", "satisfaction(speed)");
  await it.page.getByRole("button", { name: /^Change near/ }).click();
  await it.choose("ramp(speed");
  await it.has("ramp(speed");
  await set("satisfaction (speed)", "zero", "12 kt");
  await set("satisfaction (speed)", "one", "5 kt");
  await it.add(engineer, "More", "A relevance");
  await set("relevance", "zero", "2 nmi");
  await set("relevance", "one", "1 nmi");
  await it.get("slider", `Priority of ${engineer}`).fill("14");
  await it.has("priority = 10");
  await it.goTo(330);
  await look(it, "engineer");

  await it.show("Ferry", "actor Ferry for Craft");
  for (const state of ["Waiting", "Away"]) {
    await it.add("actor Ferry for Craft", "State");
    await it.name(state);
    await it.has(`state ${state}`);
  }
  await it.drag(it.row("voyage = Voyage").locator(".branch"), it.row("Away").locator(".branch"));
  await it.has("state Away {\n");
  await it.add("state Waiting", "Contract", "Stop");
  await it.has("contract Stop");
  await it.drag(it.box("Waiting"), it.box("Away"));
  await it.choose("elapsed >");
  await set("when → Away", "Time", "1 min");
  await it.page.locator(".diagram").scrollIntoViewIfNeeded();
  await look(it, "states");

  await it.show("Crossing", "scenario Crossing");
  await it.change("270 deg", "Make it a parameter");
  await it.name("course");
  await it.has("facing: course");
  await it.tab("Search");
  await it.get("textbox", "Lowest course").fill("180 deg");
  await it.get("textbox", "Highest course").fill("300 deg");
  return it;
}
