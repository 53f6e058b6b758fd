// The Build view's parts, by the names that a user knows them by.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { EASE, eventually } from "./harness.mjs";
import { Studio } from "./studio.mjs";

/** Starts a project in an empty folder. */
export async function startFrom(workshop, template, options) {
  mkdirSync(join(workshop.folder, "mine"), { recursive: true });
  const server = await workshop.serve("studio", "mine");
  const builder = new Builder(await workshop.visit(server.address, options), server, workshop, "mine/main.actor");
  await builder.page.getByRole("button", { name: template }).click();
  await builder.forest.waitFor();
  return builder;
}

export async function openBuilder(workshop, file, options) {
  const server = await workshop.serve("studio", file);
  const builder = new Builder(await workshop.visit(server.address, options), server, workshop, file);
  await builder.press("Build");
  await builder.forest.waitFor();
  return builder;
}

export class Builder extends Studio {
  constructor(page, server, workshop, file) {
    super(page, server);
    Object.assign(this, { workshop, file });
    this.forest = this.get("tree", "Forest");
    this.dialog = page.getByRole("dialog");
  }

  text() {
    return this.workshop.read(this.file);
  }

  /** Waits until the file has some code, and the page has caught up with it. */
  async has(code) {
    await eventually(() =>
      code.test ? assert.match(this.text(), code) : assert.ok(this.text().includes(code), this.text()),
    );
    await this.page.locator(".build:not([aria-busy=true])").waitFor();
  }

  /** Runs a command of ease on the file, which must succeed. */
  ease(...command) {
    return execFileSync(EASE, [...command, this.file], { cwd: this.workshop.folder, encoding: "utf8", stdio: "pipe" });
  }

  row(name) {
    return this.forest.getByRole("treeitem").filter({ has: this.page.getByText(name, { exact: true }) });
  }

  async show(name, title) {
    await this.row(name).first().click();
    await this.entry(title).waitFor();
  }

  entry(name, within = this.page) {
    return this.get("region", name, within);
  }

  /** Chooses from the menu that is open, by a search. */
  async choose(label) {
    await this.dialog.getByRole("textbox", { name: "Search" }).fill(label);
    await this.dialog.getByRole("option", { name: label }).first().click();
  }

  async add(entry, button, label) {
    await this.press(`+ ${button}`, this.get("group", `Add to ${entry}`));
    if (label) await this.choose(label);
  }

  async change(part, label, within) {
    await this.get("button", `Change ${part}`, within).first().click();
    await this.choose(label);
  }

  name(text) {
    return this.enter(this.get("textbox", "Name"), text);
  }

  /** Clicks the map at shares of its width and height. Several points are then finished. */
  async pick(...places) {
    const picking = this.get("status", "Picking");
    await picking.waitFor();
    const hasFinish = await this.get("button", "Finish").isVisible();
    for (const place of places) await this.clickAt(this.map, ...place);
    if (hasFinish) await this.press("Finish");
  }

  async drag(from, to) {
    const middle = async (it) => {
      const { x, y, width, height } = await it.boundingBox();
      return [x + width / 2, y + height / 2];
    };
    await from.scrollIntoViewIfNeeded();
    const start = await middle(from);
    const end = Array.isArray(to) ? [start[0] + to[0], start[1] + to[1]] : await middle(to);
    await this.page.mouse.move(...start);
    await this.page.mouse.down();
    await this.page.mouse.move(...end, { steps: 4 });
    await this.page.mouse.up();
  }

  box(state) {
    return this.page.locator(".diagram .box").filter({ hasText: state });
  }
}
