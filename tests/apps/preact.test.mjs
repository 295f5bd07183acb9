import assert from "node:assert/strict";
import { test } from "node:test";
import { openApp } from "./support/app.mjs";
import { serveBuild } from "./support/vite.mjs";

test("Preact: a WebSocket, server-sent events and history navigation", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "preact-chat"));
  await shows("#status", "open: chat");

  await tab.type("input", "你好 there");
  await tab.press("Enter");
  await shows("li", "你好 there");
  await tab.click("#file");
  await shows("li", "你好 there", "file: 附件");
  await looksLike("preact-chat", { li: "#c1f2c7", svg: "#e12d39" });
  await tab.click("#leave");
  await shows("#status", "closed: 4000 bye true");

  await tab.click("#news");
  await shows("li", "第1条", "第2条", "第3条", "第4条");
  assert.equal(await tab.eval("location.pathname"), "/news");

  await tab.eval("history.back()");
  await shows("#status", "open: chat");
});
