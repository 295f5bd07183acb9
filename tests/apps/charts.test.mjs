import assert from "node:assert/strict";
import { test } from "node:test";
import { openApp } from "./support/app.mjs";
import { serveBuild } from "./support/vite.mjs";

const BAR = "#2680c2";

for (const renderer of ["canvas", "svg"]) {
  test(`ECharts on ${renderer}: animated bars`, async (t) => {
    const { shows, looksLike } = await openApp(t, `${await serveBuild(t, "echarts-bars")}?${renderer}`);
    await shows("output", "drawn");
    const picture = await looksLike(`echarts-${renderer}`, {});
    // Half-way up, Beijing has a bar and Bergen has none.
    assert.deepEqual(
      [280, 390].map((x) => picture.colourAt(x, 250) === BAR),
      [true, false],
    );
  });
}

test("Chart.js: animated bars, on a scale that Intl labels", async (t) => {
  const { shows, looksLike } = await openApp(t, await serveBuild(t, "chartjs-bars"));
  await shows("output", "25,000");
  const picture = await looksLike("chartjs-bars", {});
  assert.deepEqual(
    [280, 415].map((x) => picture.colourAt(x, 220) === BAR),
    [true, false],
  );
});
