import assert from "node:assert/strict";
import { test } from "node:test";
import { openApp } from "./support/app.mjs";
import { serveBuild } from "./support/vite.mjs";

test("Vue: templates, v-model on each kind of control, and a CSS transition", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "vue-cart"));
  await shows(".city", "Lisboa", "北京", "Bergen", "Krung Thep");

  for (const button of ["#Beijing .more", "#Beijing .more", "#Bergen .more", "#Bergen .less"])
    await tab.click(button);
  await shows(".count", "0", "2", "0", "0");
  await shows("#total", "20");
  assert.equal(await tab.eval("document.getElementById('order').disabled"), true);

  await tab.type("#name", "李雷");
  await tab.press("Tab");
  await tab.press("ArrowDown");
  await shows("#total", "50");
  await tab.click("label");
  await shows("#total", "100");

  await tab.click("#order");
  await shows(".receipt.settled", "李雷 paid 100 for first class");
  await looksLike("vue-cart", { "#Lisbon": "#ffffff", "#Beijing": "#c1f2c7", ".receipt": "#c1f2c7" });
});
