import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { openApp } from "./support/app.mjs";
import { serveSources } from "./support/vite.mjs";

test("Vite's dev server: unbundled modules, React's development build and a hot update", async (t) => {
  const { url, root } = await serveSources(t, "react-board");
  const { tab, shows, looksLike } = await openApp(t, url);

  await tab.type("#title", "Edit the style");
  await tab.press("Enter");
  await shows("li span", "Edit the style");
  await tab.click("#summary");
  await shows("aside", "0 of 1 done, in 280px");

  const sheet = path.join(root, "board.css");
  writeFileSync(sheet, readFileSync(sheet, "utf8").replace("#fce588", "#b3ecff"));
  await tab.wait(
    "getComputedStyle(document.querySelector('aside')).backgroundColor === 'rgb(179, 236, 255)'",
  );
  await looksLike("vite-dev-server", { aside: "#b3ecff" });
  assert.equal(await tab.eval("document.activeElement.localName"), "aside", "the page kept its state");
});
