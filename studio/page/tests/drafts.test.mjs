import assert from "node:assert/strict";
import { once } from "node:events";
import { eventually, shows } from "./harness.mjs";
import { isAllInSight } from "./sight.mjs";
import { FERRY, Studio, openStudio } from "./studio.mjs";
import { studioTest } from "./suite.mjs";

const holds = (workshop, text) => eventually(() => assert.equal(workshop.read(FERRY), text));

const isKept = ({ server }, pattern) =>
  eventually(async () => assert.match((await server.ask("program")).files[0].draft.text, pattern));

studioTest("merges an edit from outside, which undoing then leaves alone", async (workshop) => {
  const before = workshop.read(FERRY);
  const studio = await openStudio(workshop, FERRY);
  await studio.tab("Source");
  await studio.typeAtEnd("// one");
  workshop.write(FERRY, `// theirs\n${before}`);
  await studio.editor.press("Control+Home");
  await shows(studio.editor, /^\/\/ theirs/);
  await studio.editor.press("Control+z");
  await studio.typeAtEnd("// two");

  await studio.tab("Tuning");
  await studio.enter(studio.get("spinbutton", "Value of KeepClear gap"), "900");
  await studio.get("button", "Keep", studio.get("group", "KeepClear gap")).dblclick();
  const kept = `// theirs\n${before.replace("gap: Length = 500 m", "gap: Length = 900 m")}`;
  await holds(workshop, kept);
  await studio.page.keyboard.press("Control+s");
  await holds(workshop, `${kept}// two`);
  assert.equal(await studio.page.locator(".refused").count(), 0);
});

studioTest("shows edits that meet side by side, and saves nothing until one is chosen", async (workshop) => {
  const before = workshop.read(FERRY);
  const studio = await openStudio(workshop, FERRY);
  await studio.tab("Source");
  await studio.typeAtEnd("// mine");
  workshop.write(FERRY, `${before}// theirs\n`);
  await shows(studio.get("region", "Edits that meet"), /\/\/ mine\s+\/\/ theirs/);
  await isAllInSight(studio.page, "conflict");
  await studio.page.keyboard.press("Control+s");
  assert.equal(workshop.read(FERRY), `${before}// theirs\n`);
  await studio.press("Keep both");
  await studio.get("button", "Save").dblclick();
  await holds(workshop, `${before}// mine\n// theirs\n`);
  assert.equal(await studio.page.locator(".refused").count(), 0);
});

studioTest("keeps a draft through a reload, a second page and a restart", async (workshop) => {
  const before = workshop.read(FERRY);
  const first = await openStudio(workshop, FERRY);
  await first.tab("Source");
  await first.press("Dark theme");
  await first.typeAtEnd("// one\n");
  await isKept(first, /one\n$/);
  await first.page.reload();
  await first.get("button", "Light theme").waitFor();
  const second = new Studio(await workshop.visit(first.server.address), first.server);
  await second.tab("Source");
  await second.editor.press("Control+Home");
  await second.page.keyboard.insertText("// two\n");
  await isKept(second, /^\/\/ two/);
  await first.typeAtEnd("// three\n");
  await isKept(first, /^\/\/ two.*one\n\/\/ three\n$/s);

  first.server.child.kill();
  await once(first.server.child, "exit");
  await first.typeAtEnd("// late");
  await first.get("link", "Download them").waitFor();
  const third = await openStudio(workshop, FERRY);
  await third.page.getByTitle("Not saved").waitFor();
  await third.page.keyboard.press("Control+s");
  await holds(workshop, `// two\n${before}// one\n// three\n`);
});
