// The Input and DOM domains: a driver's mouse, keys, touches and files.

import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { after, before, test } from "node:test";
import { folder } from "../support/folder.mjs";
import { BINARY } from "../support/programs.mjs";
import EXPECTED from "./input/expected.json" with { type: "json" };
import { SCENARIOS, start } from "./input/scenarios.mjs";

let driven;

before(async () => (driven = await start(BINARY)));
after(() => driven?.close());

for (const name of Object.keys(SCENARIOS))
  test(name, async () => assert.deepEqual(await driven.play(name), EXPECTED[name]));

const filesOfForm = (page) =>
  page.evaluate(() => {
    const describe = async (file) => [file.name, file.type, file.webkitRelativePath, await file.text()];
    return Promise.all(new FormData(document.forms[0]).getAll("upload").map(describe));
  });

test("a file chooser gives a form its files, and a reset takes them away", async (t) => {
  const [{ page, open }, at] = [driven, folder(t, { "一.txt": "one", "two.json": "2" })];
  await open("<form><input name=upload type=file multiple required></form>");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.click("input")]);
  await chooser.setFiles([at("一.txt"), at("two.json")]);
  assert.deepEqual(await filesOfForm(page), [
    ["一.txt", "text/plain", "", "one"],
    ["two.json", "application/json", "", "2"],
  ]);
  const state = () => page.$eval("input", (input) => [input.value, input.files.length, input.validity.valid]);
  assert.deepEqual(await state(), ["C:\\fakepath\\一.txt", 2, true]);
  await page.evaluate(() => document.forms[0].reset());
  assert.deepEqual(await state(), ["", 0, false]);
});

test("a folder is uploaded with its paths, and too large a file is refused", async (t) => {
  const [{ page, open }, at] = [driven, folder(t, { "outer/inner/a.txt": "a", large: "" })];
  await open("<form><input name=upload type=file webkitdirectory></form><input id=plain type=file>");
  await page.setInputFiles("form input", at("outer"));
  assert.deepEqual(await filesOfForm(page), [["a.txt", "text/plain", "outer/inner/a.txt", "a"]]);
  truncateSync(at("large"), 2 ** 30);
  const session = await page.context().newCDPSession(page);
  const { objectId } = (await session.send("Runtime.evaluate", { expression: "plain" })).result;
  await assert.rejects(
    session.send("DOM.setFileInputFiles", { objectId, files: [at("large")] }),
    /larger than \d+ MB/,
  );
});

test("a frame of another site is scrolled to, and learns that the mouse has left it", async () => {
  const { page, site, open } = driven;
  await open(
    `<iframe src="http://localhost:${site.port}/?html=<p>inside" style="position: absolute; top: 2000px"></iframe><p>outside`,
  );
  const frame = page.frames()[1];
  await frame.hover("p");
  assert.equal(await frame.locator("p:hover").count(), 1);
  await page.hover("p");
  await frame.waitForSelector("p:not(:hover)");
});

test("what a page writes to the clipboard can be read and pasted in the next", async () => {
  const { page, open } = driven;
  await open(`<button onclick="navigator.clipboard.writeText('written')">copy</button>`);
  await page.click("button");
  await open("<input>");
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await assert.rejects(read(), /permission denied/);
  await page.context().grantPermissions(["clipboard-read"]);
  assert.equal(await read(), "written");
  await page.press("input", "Control+v");
  assert.equal(await page.inputValue("input"), "written");
});

test("Control and the middle button open a link in a new page", async () => {
  const { page, open } = driven;
  await open(`<a href="/?html=opened">link</a>`);
  for (const how of [{ modifiers: ["Control"] }, { button: "middle" }]) {
    const [opened] = await Promise.all([page.context().waitForEvent("page"), page.click("a", how)]);
    await opened.waitForURL(/opened$/);
    await opened.close();
  }
  assert.equal(await page.textContent("a"), "link");
});

test("a drag that no client takes over follows the mouse", async () => {
  const { page, open } = driven;
  await open(`<a href="/link" style="display: block; height: 50px">link</a><input style="height: 50px">`);
  const session = await page.context().newCDPSession(page);
  for (const [type, y] of [
    ["mousePressed", 10],
    ["mouseMoved", 70],
    ["mouseReleased", 70],
  ])
    await session.send("Input.dispatchMouseEvent", { type, x: 10, y, button: "left", clickCount: 1 });
  assert.equal(await page.inputValue("input"), new URL("/link", page.url()).href);
});

test("input works, unseen, on a page that has replaced array methods", async () => {
  const { page, open } = driven;
  await open(`<input id=field value="old text"><div style="height: 3000px"></div><script>
    for (const name of ["map", "filter", "forEach", "find", "some", "every", "flatMap", "reduce"])
      Array.prototype[name] = () => void (document.title += name);
  </script>`);
  await page.dblclick("input", { position: { x: 8, y: 8 } });
  await page.keyboard.type("new");
  await page.mouse.wheel(0, 100);
  assert.equal(await page.inputValue("input"), "new text");
  assert.equal(await page.title(), "");
});

test("bad calls get the protocol's errors, and input goes on", async () => {
  const { page, open } = driven;
  await open("<input>");
  const session = await page.context().newCDPSession(page);
  const { objectId } = (await session.send("Runtime.evaluate", { expression: "document.body" })).result;
  for (const [method, params, error] of [
    ["Input.dispatchMouseEvent", { type: "mouseMoved" }, /Invalid parameters/],
    ["Input.dispatchKeyEvent", { type: "other" }, /Unexpected event type/],
    ["Input.endDrag", {}, /wasn't found/],
    ["DOM.focus", { objectId }, /not focusable/],
    ["DOM.setFileInputFiles", { objectId, files: [] }, /not a file input/],
    ["DOM.getFrameOwner", { frameId: "none" }, /was not found/],
  ])
    await assert.rejects(session.send(method, params), error);
  await page.fill("input", "still");
  assert.equal(await page.inputValue("input"), "still");
});
