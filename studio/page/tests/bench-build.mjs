// How long the Build view's menus take to open in a program of 5,000 lines.
import { openBuilder } from "./builder.mjs";
import { Workshop, launchBrowser } from "./harness.mjs";

const ROUNDS = 7;
const LINES = 5000;

/** A task with a concern of its own, a constant and a function. */
const task = (n) => `
const GAP_${n} = ${300 + n} m

fn room_${n}(other: Contact, from: Point) -> Length = distance(from, other.position) - GAP_${n}

/// Slows down near a contact.
engineer Careful${n}(other: Contact, slow: Speed = 5 kt) for Craft {
  let room = room_${n}(other, self.position)
  relevance = ramp(room, 2 nmi, 0.5 nmi)
  require(speed) = speed < 3 * slow or room > 1 nmi
  satisfaction(speed) = near(speed, slow, 4 kt)
}

manager Task${n}(target: Point) for Craft {
  state Going {
    contract Careful${n}(other) for other in self.traffic
    do GoTo(target)
    when steps.done -> Waiting
  }
  state Waiting {
    contract Stop
    when elapsed > 2 min -> done
  }
}
`;

const count = Math.ceil(LINES / (task(0).split("\n").length - 1));
const numbers = Array.from({ length: count }, (_, n) => n);
const PROGRAM = `use std.craft
${numbers.map(task).join("")}
actor Ferry for Craft {
${numbers.map((n) => `  do Task${n}((${n % 7} nmi, ${n % 5} nmi))`).join("\n")}
}

scenario Day {
  tick 1 s
  duration 1 h
  place own = Ferry in Boat(at: (0 nmi, 0 nmi))
  place other = Boat(at: (2 nmi, 2 nmi), facing: 270 deg)
  expect always distance(own.position, other.position) > 450 m
}
`;

/** From a press on a button until what a selector finds has been painted. */
function millisecondsTo(button, selector) {
  return button.evaluate(async (element, selector) => {
    const start = performance.now();
    element.click();
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    await new Promise((resolve) => window.setTimeout(resolve));
    return performance.now() - start;
  }, selector);
}

function report(what, times) {
  const sorted = times.toSorted((one, other) => one - other).map((it) => it.toFixed(0));
  console.log(`${what}: ${sorted[sorted.length >> 1]} ms (${sorted[0]} to ${sorted.at(-1)})`);
}

const browser = await launchBrowser();
const workshop = new Workshop(browser);
try {
  workshop.write("large.actor", PROGRAM);
  const it = await openBuilder(workshop, "large.actor");
  console.log(
    `${PROGRAM.split("\n").length} lines; the median and the range of ${ROUNDS} rounds; a menu's target is 100 ms`,
  );
  const show = async (name) => {
    await it.page.evaluate(
      (name) => sessionStorage.setItem("declaration", JSON.stringify({ file: "large.actor", name })),
      name,
    );
    await it.page.reload();
    await it.page.getByRole("heading", { name }).waitFor();
  };
  for (const [what, declaration, button] of [
    ["the menu of a condition", "Careful100", "Change room > 1 nmi"],
    ["the menu of a length", "Careful100", "Change room_100(other, self.position)"],
    ["the menu of an expectation", "Day", "Change distance(own.position, other.position) > 450 m"],
    ["the menu of a contract", "Task100", "Change contract Stop"],
    ["the library", "Task100", "+ Contract"],
  ]) {
    await show(declaration);
    const times = [];
    for (let round = 0; round < ROUNDS; round += 1) {
      // The page comes to rest, as it does while a person moves the pointer.
      await it.page.waitForTimeout(500);
      times.push(await millisecondsTo(it.get("button", button).first(), "[role=option]"));
      await it.page.keyboard.press("Escape");
    }
    report(what, times);
  }
  const times = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    await it.get("textbox", "Time").press("Control+a");
    await it.page.keyboard.type(String(round + 3));
    const start = performance.now();
    await it.page.keyboard.press("Enter");
    await it.get("button", `Change ${round + 3} min`).waitFor();
    times.push(performance.now() - start);
  }
  report("an edit, until it is checked, compiled, running and shown", times);
} finally {
  await workshop.close();
  await browser.close();
}
