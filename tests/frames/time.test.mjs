// Frames and popups under virtual time, exploration and tracing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { explore } from "../defaults/support/explore.mjs";
import { runTabscope } from "../support/programs.mjs";
import { record, why } from "../support/traces.mjs";
import { PLACES, serveSites } from "./support.mjs";

/** The page's query is the origin of what it opens. */
const EMBED = `embed(location.search.slice(1) + "/frame")`;
const WAYS = [
  ...PLACES.map((place) => [`a frame of ${place}`, place, EMBED]),
  ...["same origin", "another site"].map((place) => [
    `a popup of ${place}`,
    place,
    EMBED.replace("embed", "open"),
  ]),
];

for (const [name, place, start] of WAYS) {
  test(`${name} shares the virtual clock`, async (t) => {
    const { origin, places } = await serveSites(t, {
      "/": `<script>
        onmessage = ({ data }) => console.log(data);
        for (const hours of [1, 3]) setTimeout(() => console.log(hours), hours * 3600e3);
        ${start};
      </script>`,
      "/frame": `<script>setTimeout(() => (opener ?? parent).postMessage(2, "*"), 2 * 3600e3)</script>`,
    });
    const { code, stdout } = await runTabscope("run", "--virtual-time", `${origin}/?${places[place]}`);
    assert.deepEqual([code, stdout.match(/\d$/gm)], [0, ["1", "2", "3"]]);
  });

  test(`explore finds that the message from ${name} can come before its listener`, async (t) => {
    const { origin, places } = await serveSites(t, {
      "/": `<script>
        fetch("settings.json").then(() => (onmessage = () => console.log("heard")));
        ${start};
      </script>`,
      "/settings.json": "{}",
      "/frame": `<script>(opener ?? parent).postMessage("ready", "*")</script>`,
    });
    const url = `${origin}/?${places[place]}`;
    const { code, outcomes, kinds } = await explore(["--depth", "1", url]);
    assert.deepEqual([code, outcomes.map(({ console }) => console.length).sort(), kinds], [1, [0, 1], []]);
    for (const { schedule, console } of outcomes) {
      const { stdout } = await runTabscope("run", "--schedule", schedule, url);
      assert.equal(stdout.includes("heard"), console.length > 0);
    }
  });
}

test("a trace follows a message from another process back to its cause", async (t) => {
  const { origin, elsewhere } = await serveSites(t, {
    "/": `<script>onmessage = () => console.log("heard"); ${EMBED}</script>`,
    "/frame": `<script>setTimeout(() => parent.postMessage(0, "*"), 7)</script>`,
  });
  const { file } = await record(t, "run", `${origin}/?${elsewhere}`);
  assert.match(await why(file, "heard"), /setTimeout[^]*frame:\d+/);
});

test("a run ends although it was waiting for a popup that has closed", async (t) => {
  const { origin } = await serveSites(t, {
    "/": `<script>open("popup")</script>`,
    "/popup": `<script>setInterval(() => {}, 10); setTimeout(() => close(), 200)</script>`,
  });
  assert.equal((await runTabscope("run", "--timeout", "60", origin)).code, 0);
});
