import assert from "node:assert/strict";
import { test } from "node:test";
import { openApp } from "./support/app.mjs";
import { serveBuild } from "./support/vite.mjs";

test("Ant Design: a table, a select, and a form in a modal", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "antd-admin"));
  await shows("td.name", "Lisbon", "Beijing", "Bergen", "Bangkok");
  await tab.type("#query", "b");
  await shows("td.name", "Beijing", "Bergen", "Bangkok");
  await tab.click("#size");
  await tab.wait("document.querySelector('.ant-select-dropdown:not([class*=slide])')");
  await tab.click(".ant-select-item-option[title=large]");
  await shows(".ant-tag", "21,893", "10,539");

  await tab.click("#edit-2");
  await shows(".ant-modal-title", "Rename");
  await looksLike("antd-admin", { "#save": "#1677ff" });
  await tab.click("#save");
  await shows(".ant-form-item-explain-error", "A name is needed");
  await tab.type("#name", "京");
  await tab.press("Enter");
  await shows(".ant-message-notice", "Saved 京");
});

test("MUI: a text field, a menu, and a dialog that traps the focus", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "mui-trip"));
  await tab.type("#query", "Be");
  await shows(".MuiListItemText-primary", "Beijing", "Bergen");
  await tab.click("#seat");
  await tab.wait("getComputedStyle(document.querySelector('.MuiMenu-paper')).transform === 'none'");
  await tab.click("#aisle");
  await shows("#aisle");
  await looksLike("mui-trip", { header: "#1976d2" });

  await tab.click("#book");
  await shows("h2", "One aisle seat");
  await tab.press("Escape");
  await shows("h2");
  assert.equal(await tab.eval("document.activeElement.id"), "book");
});

test("React Router and TanStack Query: a form's action, a redirect and a link", async (t) => {
  const { tab, shows, looksLike } = await openApp(t, await serveBuild(t, "router-login"));
  await tab.type("#user", "ada");
  await tab.press("Enter");
  await shows("p", "ada has seen 4 cities");
  assert.equal(await tab.eval("location.pathname"), "/users/ada");
  await looksLike("router-login", { h1: "#243b53" });
  await tab.click("a");
  await shows("button", "Sign in");
});
