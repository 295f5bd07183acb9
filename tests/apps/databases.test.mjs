import { test } from "node:test";
import { openApp } from "./support/app.mjs";
import { serveBuild } from "./support/vite.mjs";

test("Dexie: an index, a transaction and a live query", async (t) => {
  const { tab, shows } = await openApp(t, await serveBuild(t, "dexie-cache"));
  await tab.click("#save");
  await shows("li", "Bangkok", "Beijing");
  await tab.click("#grow");
  await shows("li", "Bergen", "Bangkok", "Beijing");
});

test("idb-keyval: values outlive the document", async (t) => {
  const { tab, shows } = await openApp(t, await serveBuild(t, "keyval-counter"));
  await shows("li", "seen: 北京", "visits: 1");
  await tab.reload();
  await shows("li", "seen: 北京", "visits: 2");
});
