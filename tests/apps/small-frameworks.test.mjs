import { test } from "node:test";
import { openApp } from "./support/app.mjs";
import { serveBuild } from "./support/vite.mjs";

test("Lit: a shadow root with its styles, a slot and a composed event", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "lit-list"));
  await tab.click(process.env.ENGINE === "chromium" ? "pierce/#Beijing" : "#Beijing");
  await shows("#picked", "北京 from city-list");
  await looksLike("lit-list", { "city-list": "#fce588" });
});

test("Alpine: directives in the page", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "alpine-filter"));
  await tab.click("#load");
  await shows("li.good", "Beijing", "Bangkok");
  await tab.type("#query", "Be");
  await shows("li", "Beijing", "Bergen");
  await looksLike("alpine-filter", { "li.good": "#c1f2c7" });
});

test("htmx: a delayed trigger swaps in HTML from the server", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "htmx-search"));
  await tab.type("#query", "be");
  await shows("li", "Beijing", "Bergen");
  await looksLike("htmx-search", { li: "#ffffff" });
});

test("Svelte: a transition in and out", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "svelte-fade"));
  await tab.click("#toggle");
  await shows("output, li", "shown", "Beijing", "Bergen");
  await looksLike("svelte-fade", { li: "#c1f2c7" });
  await tab.click("#toggle");
  await shows("output, li", "hidden");
});
