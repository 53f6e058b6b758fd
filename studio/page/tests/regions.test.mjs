import assert from "node:assert/strict";
import { eventually } from "./harness.mjs";
import { openStudio } from "./studio.mjs";
import { studioTest } from "./suite.mjs";

const COAST = `
const ISLAND = region([polar(500 m, i * 0.1 deg) for i in 0 ..< 3600])

model Boat {
  var position = (900 m, 0 m) next position + (0 m, 1 m)
}

scenario Coast {
  tick 1 s
  duration 1 min
  place boat = Boat
  expect always clearance(ISLAND, boat.position) > 0 m
}
`;

/** How many colours have 40 pixels or more on a line across the map. */
function broadColours(studio) {
  return studio.map.evaluate((map) => {
    const canvas = map.querySelector("canvas") ?? map;
    const { data } = canvas.getContext("2d").getImageData(0, Math.round(canvas.height * 0.43), canvas.width, 1);
    const counts = new Map();
    for (const pixel of new Uint32Array(data.buffer)) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
    return [...counts.values()].filter((count) => count >= 40).length;
  });
}

studioTest("draws a constant region that no model shows, and fetches it once", async (workshop) => {
  workshop.write("coast.actor", COAST);
  const studio = await openStudio(workshop, "coast.actor");
  await eventually(async () => assert.equal(await broadColours(studio), 2));

  const asked = [];
  studio.map.page().on("request", (request) => asked.push(request.postData()));
  await studio.goTo(20);
  assert.equal(await broadColours(studio), 2);
  assert.ok(asked.length > 0 && !asked.some((it) => it?.includes('"regions"')));
});

const BLINKING = `
model Boat {
  present = now < 10 s or now >= 50 s
  let position = (now * 10 m/s, 0 m)
}

scenario Blink {
  tick 1 s
  duration 1 min
  place boat = Boat
}
`;

/** Whether a track runs along the middle of the map, at a share of its width. */
function hasTrackAt(studio, share) {
  return studio.map.evaluate((map, share) => {
    const canvas = map.querySelector("canvas") ?? map;
    const { data } = canvas.getContext("2d").getImageData(canvas.width * share, canvas.height / 2 - 4, 1, 8);
    // The ground and the grid are grey, and a track is not.
    const isColoured = (at) => Math.abs(data[4 * at] - data[4 * at + 2]) > 30;
    return [...Array(8).keys()].some(isColoured);
  }, share);
}

studioTest("leaves out of a track the time in which its placement was absent", async (workshop) => {
  workshop.write("blink.actor", BLINKING);
  const studio = await openStudio(workshop, "blink.actor");
  await studio.runToEnd();
  await eventually(async () => assert.ok(await hasTrackAt(studio, 0.14)));
  assert.ok(!(await hasTrackAt(studio, 0.5)));

  // A change in the past cuts off the return, and the run then finds it again.
  await studio.goTo(30);
  workshop.write("blink.actor", `${BLINKING}// edited\n`);
  await eventually(async () => assert.equal((await studio.server.ask("history")).changes.length, 1));
  await studio.runToEnd();
  assert.deepEqual((await studio.server.ask("history", { selected: null })).tracks[0].breaks, [9]);
});
