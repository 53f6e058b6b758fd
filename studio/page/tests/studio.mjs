// The page's parts, by the names that a user knows them by.
import assert from "node:assert/strict";
import { eventually } from "./harness.mjs";

export const FERRY = "ferry/ferry.actor";

export async function openStudio(workshop, ...parameters) {
  const server = await workshop.serve("studio", ...parameters);
  return new Studio(await workshop.visit(server.address), server);
}

export class Studio {
  constructor(page, server) {
    this.page = page;
    this.server = server;
    this.timeline = this.get("slider", "Timeline");
    this.map = page.getByRole("application", { name: /^Map/ });
    this.editor = page.getByRole("textbox", { name: /^Source of/ });
  }

  get(role, name, within = this.page) {
    return within.getByRole(role, { name, exact: true });
  }

  press(button, within) {
    return this.get("button", button, within).click();
  }

  /** Opens a tab, and gives its panel. */
  async tab(name) {
    await this.page.getByRole("tab", { name }).click();
    return this.page.getByRole("tabpanel", { name });
  }

  agent(name) {
    return this.get("tree", "Agents")
      .getByRole("treeitem")
      .filter({ has: this.page.getByText(name, { exact: true }) });
  }

  async tick() {
    return Number(await this.timeline.getAttribute("aria-valuenow"));
  }

  /** Waits until the timeline and the map both stand at a tick. */
  async isAt(tick) {
    await eventually(async () => assert.equal(await this.tick(), tick));
    await this.page.locator(`.map canvas[data-tick="${tick}"]`).waitFor();
  }

  /** No pointer could hit one tick among thousands, so this goes past the page. */
  async goTo(tick) {
    await this.server.ask("seek", { tick });
    await this.isAt(tick);
  }

  async runToEnd() {
    await this.timeline.press("End");
    // An `until` brings the end nearer once it is reached.
    const end = async () => Number(await this.timeline.getAttribute("aria-valuemax"));
    await eventually(async () => assert.equal(await this.tick(), await end()));
    await this.isAt(await end());
  }

  /** Clicks at a share of an element's width and height. */
  async clickAt(locator, across, down) {
    const { width, height } = await locator.boundingBox();
    await locator.click({ position: { x: width * across, y: height * down } });
  }

  /** Types over what a field holds, and presses Enter. */
  async enter(field, text) {
    await field.press("Control+a");
    await field.pressSequentially(text);
    await field.press("Enter");
  }

  async typeAtEnd(text) {
    await this.editor.press("Control+End");
    await this.page.keyboard.insertText(text);
  }

  /** What the map shows, to tell whether it has changed. */
  picture() {
    return this.map.evaluate((canvas) => canvas.toDataURL());
  }
}
