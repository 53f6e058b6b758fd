// Starts ease on a copy of the examples, and opens its page in a browser.
//
// EASE names the binary and CHROMIUM the browser. If FIREFOX names one, that is used instead. With
// EASE_FRESH_PAGE=1 the page comes from dist/, so the binary need not be built again after each change.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const EASE = resolve(ROOT, process.env.EASE ?? "target/debug/ease");

/** How long anything may take before it counts as never happening, in milliseconds. */
const PATIENCE = Number(process.env.EASE_PATIENCE ?? 60_000);

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return (
    process.env.CHROMIUM ?? places.find(existsSync) ?? assert.fail("Put Chromium on PATH, or name it in CHROMIUM.")
  );
}

export function launchBrowser() {
  if (process.env.FIREFOX) return firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX });
  return chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic", "--disable-lcd-text"],
  });
}

/** Tries `check` until it no longer throws. */
export async function eventually(check) {
  const end = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
      await setTimeout(25);
    }
  }
}

export function shows(locator, pattern) {
  return eventually(async () => assert.match(await locator.innerText(), pattern));
}

/** A temporary folder with the examples, and the processes and pages that use it. */
export class Workshop {
  folder = mkdtempSync(join(tmpdir(), "ease-studio-"));
  /** What went wrong in a page: uncaught errors, and what its security policy blocked. */
  errors = [];
  #processes = [];
  #contexts = [];

  constructor(browser) {
    this.browser = browser;
    const isSource = (path) => path.endsWith(".actor") || statSync(path).isDirectory();
    cpSync(join(ROOT, "examples"), this.folder, { recursive: true, filter: isSource });
  }

  read(file) {
    return readFileSync(join(this.folder, file), "utf8");
  }

  write(file, text) {
    writeFileSync(join(this.folder, file), text);
  }

  /** Runs `ease studio` or `ease drive --studio`, and waits for its address. */
  async serve(command, ...rest) {
    const child = spawn(EASE, [command, ...rest, "--no-open"], { cwd: this.folder });
    this.#processes.push(child);
    let remarks = "";
    child.stderr.on("data", (text) => (remarks += text));
    const lines = createInterface({ input: command === "drive" ? child.stderr : child.stdout });
    const address = await new Promise((resolve, reject) => {
      lines.on("line", (line) => line.startsWith("http://") && resolve(line));
      child.on("error", reject).on("close", () => reject(new Error(`ease gave no address: ${remarks}`)));
    });
    const ask = async (ask, details) => {
      const response = await fetch(`${address}api`, { method: "POST", body: JSON.stringify({ ask, ...details }) });
      assert.ok(response.ok, response.ok ? "" : await response.text());
      return response.json();
    };
    return { child, address, ask };
  }

  async visit(address, options = {}) {
    // Firefox cannot be made to pretend that it has other preferences.
    const preferences = { colorScheme: null, contrast: null, forcedColors: null, reducedMotion: null };
    const viewport = { width: 1280, height: 720 };
    const context = await this.browser.newContext({ viewport, ...preferences, ...options });
    this.#contexts.push(context);
    const page = await context.newPage();
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.errors.push(error.stack));
    page.on("console", (it) => /Content Security Policy/.test(it.text()) && this.errors.push(it.text()));
    if (process.env.EASE_FRESH_PAGE) await serveFreshPage(page, address);
    await page.goto(address);
    await page.locator(".map canvas[data-tick], .welcome").waitFor();
    return page;
  }

  async close() {
    await Promise.all(this.#contexts.map((it) => it.close()));
    const running = this.#processes.filter((it) => it.pid && it.exitCode === null && it.signalCode === null);
    await Promise.all(running.map((it) => it.kill() && once(it, "exit")));
    rmSync(this.folder, { recursive: true });
  }
}

async function serveFreshPage(page, address) {
  for (const [name, file] of [["", "index.html"], ["studio.js"], ["studio.css"]]) {
    await page.route(address + name, async (route) => {
      const body = readFileSync(join(import.meta.dirname, "../dist", file ?? name));
      const headers = (await route.fetch()).headers();
      await route.fulfill({ body, headers: { ...headers, "content-length": String(body.length) } });
    });
  }
}
