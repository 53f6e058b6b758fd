// Checks a page as a user sees it. With EASE_SHOTS naming a folder, each view is also saved there.
import assert from "node:assert/strict";
import { join } from "node:path";
import { eventually } from "./harness.mjs";

/** Runs in the page. */
function faultsInSight() {
  const root = document.querySelector("dialog[open]") ?? document.body;
  const nameOf = (it) => it.getAttribute("aria-label") ?? it.textContent.trim().slice(0, 40);
  const shown = (selector) =>
    [...root.querySelectorAll(selector)].filter((it) => it.checkVisibility() && !it.closest("[inert]"));
  const faults = [];
  for (const part of [document.documentElement, ...shown("[role=tabpanel], [role=tablist], header, footer, dialog")]) {
    if (part.scrollWidth > part.clientWidth + 1) faults.push(`too wide: ${nameOf(part)}`);
  }
  const scrolled = [...root.querySelectorAll("*")].map((it) => [it, it.scrollTop]);
  for (const control of shown("button, select, input, a")) {
    control.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = control.getClientRects()[0];
    const isOnTop = [0.2, 0.8].every((it) =>
      control.contains(document.elementFromPoint(x + width * it, y + height / 2)),
    );
    if (width < 6 || height < 12 || !isOnTop) faults.push(`out of sight: ${nameOf(control)}`);
    const icon = control.querySelector("svg path")?.getBoundingClientRect();
    const isInside = icon && icon.top >= y && icon.bottom <= y + height && icon.left >= x && icon.right <= x + width;
    if (icon && (icon.width < 4 || !isInside)) faults.push(`no icon to see: ${nameOf(control)}`);
  }
  for (const [part, top] of scrolled) part.scrollTop = top;
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (const range = new Range(); texts.nextNode();) {
    if (texts.currentNode.parentElement.closest(".cm-editor, option, pre")) continue;
    for (const { 0: word, index } of texts.currentNode.data.matchAll(/\p{L}{2,16}/gu)) {
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      const tops = [...range.getClientRects()].filter((it) => it.width > 0).map((it) => it.top);
      if (Math.max(...tops) - Math.min(...tops) > 5) faults.push(`broken word: ${word}`);
    }
  }
  return faults;
}

export async function isAllInSight(page, view) {
  if (process.env.EASE_SHOTS) {
    await page.waitForTimeout(500);
    await page.screenshot({ path: join(process.env.EASE_SHOTS, `${view}.png`) });
  }
  await eventually(async () => assert.deepEqual(await page.evaluate(faultsInSight), []));
  const outline = await page.locator("body").ariaSnapshot();
  assert.doesNotMatch(outline, /- (button|textbox|combobox|slider|spinbutton|searchbox|tree|img)(:| \[|$)/m, view);
}
