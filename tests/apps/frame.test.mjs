import { test } from "node:test";
import { openApp } from "./support/app.mjs";
import { serveBuild } from "./support/vite.mjs";

test("a payment form in a frame answers its parent", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "frame-payment"));
  await shows("button:enabled", "Pay");
  await tab.click("#pay");
  await shows("output", "paid 25");
  await looksLike("frame-payment", { iframe: "#fce588" });
});
