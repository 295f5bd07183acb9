import assert from "node:assert/strict";
import { test } from "node:test";
import { openApp } from "./support/app.mjs";
import { serveBuild } from "./support/vite.mjs";

test("React: controlled inputs, a transition, a lazy portal and saved state", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "react-board"));

  await tab.type("#title", "Read the spec");
  await tab.press("Enter");
  await tab.type("#title", "写测试");
  await tab.click("#add");
  await tab.type("#title", "<b>Shipp");
  await tab.press("Backspace");
  await tab.press("Enter");
  await shows("li span", "Read the spec", "写测试", "<b>Ship");
  assert.equal(await tab.eval("document.getElementById('title').value"), "");

  await tab.click("li:nth-child(2) input");
  await tab.click("#open");
  await shows("li span", "Read the spec", "<b>Ship");
  await tab.click("#all");
  await shows("li.good span", "写测试");

  await tab.click("#summary");
  await shows("body > aside", "1 of 3 done, in 280px");
  await looksLike("react-board", {
    h1: "#243b53",
    "li.good": "#c1f2c7",
    "#add": "#9fb3c8",
    aside: "#fce588",
  });
  await tab.press("Escape");
  await shows("aside");

  await tab.click("li:first-child button");
  await shows("li span", "写测试", "<b>Ship");
  await tab.reload();
  await shows("li span", "写测试", "<b>Ship");
});

test("React: results follow what is typed", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, `${await serveBuild(t, "react-search")}?fixed`);
  await tab.type("#query", "be");
  await shows("li", "Beijing", "Bergen");
  await looksLike("react-search", { li: "#ffffff" });
});
