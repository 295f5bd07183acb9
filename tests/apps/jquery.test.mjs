import { test } from "node:test";
import { openApp } from "./support/app.mjs";
import { serveBuild } from "./support/vite.mjs";

test("jQuery: Ajax, delegated events, its own selectors and an animation", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "jquery-table"));
  await shows("td:first-child", "Lisbon", "Beijing", "Bergen", "Bangkok");

  await tab.click("th[data-key=people]");
  await shows("td:first-child", "Bergen", "Lisbon", "Bangkok", "Beijing");
  await tab.click("#Beijing td");
  await shows(".bad td", "Beijing", "北京", "21893");

  await tab.type("#filter", "Be");
  await tab.click("#save");
  await shows("#notice.settled", "Saved 2 rows for Be from 城市表");
  await looksLike("jquery-table", { th: "#d9e2ec", "#Beijing td": "#facdcd", "#notice": "#c1f2c7" });
});
