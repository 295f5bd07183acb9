// How the input commands find their target, and what they say when they cannot.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startShell } from "../support/shell.mjs";

async function openPage(t, html, ...options) {
  const shell = await startShell(t, ...options);
  return shell.open(`data:text/html;charset=utf-8,${encodeURIComponent(`<!doctype html>${html}`)}`);
}

async function assertRefused(tab, verb, rest, reason) {
  const reply = await tab.shell.send(`${verb} ${tab.number} ${rest}`);
  assert.equal(reply.ok, false);
  assert.match(reply.error, reason);
}

test("a click waits for its element to appear", async (t) => {
  const tab = await openPage(t, "<body>");
  await tab.eval(`setTimeout(() => document.body.innerHTML = '<b onclick="hit = true">late</b>', 200)`);
  await tab.click("b");
  assert.equal(await tab.eval("hit"), true);
});

test("a missing element is refused, and the tab carries on", async (t) => {
  const tab = await openPage(t, "<input>", "--virtual-time");
  await assertRefused(tab, "click", "#nothing", /no element matches "#nothing"/);
  await tab.type("input", "a");
  assert.equal(await tab.eval("document.activeElement.value"), "a");
});

test("what a user could not reach is refused with the reason", async (t) => {
  const tab = await openPage(
    t,
    `<body onclick="console.log('clicked')">
    <button id=under>a</button><div id=veil style="position: absolute; inset: 0; height: 60px"></div>
    <div style="margin-top: 100px">
      <button id=none hidden>b</button><button id=unseen style="visibility: hidden">c</button><div id=empty></div>
      <button id=inert inert>d</button><button id=through style="pointer-events: none">e</button>
      <input id=off disabled><p>text</p>
    </div>`,
  );
  await assertRefused(tab, "click", "#under", /covered by <div id="veil">/);
  for (const selector of ["#none", "#unseen", "#empty"])
    await assertRefused(tab, "click", selector, /is hidden/);
  await assertRefused(tab, "click", "#inert", /inert/);
  await assertRefused(tab, "click", "#through", /takes no pointer events/);
  await assertRefused(tab, "click", "a[", /not a valid selector/);
  await assertRefused(tab, "type", "#off a", /is disabled/);
  await assertRefused(tab, "type", "p a", /cannot take focus/);
  await assertRefused(tab, "press", "Entr", /no key named "Entr"/);
  await assertRefused(tab, "press", "a+b", /not a modifier/);
  assert.deepEqual(tab.console, []);
});

test("a modal dialog covers the rest of the page", async (t) => {
  const tab = await openPage(
    t,
    "<button>a</button><dialog id=box>b</dialog><script>box.showModal()</script>",
  );
  await assertRefused(tab, "click", "button", /covered by <dialog id="box">/);
  await tab.press("Escape");
  await tab.click("button");
});

test("an element under a fixed header is scrolled clear of it", async (t) => {
  const tab = await openPage(
    t,
    `<header style="position: fixed; top: 0; left: 0; width: 100%; height: 100px"></header>
    <button style="margin: 1000px 0 3000px" onclick="hit = true">a</button><script>scrollTo(0, 2000)</script>`,
  );
  await tab.click("button");
  assert.equal(await tab.eval("hit"), true);
});

test("clicking an option chooses it", async (t) => {
  const tab = await openPage(
    t,
    `<select onchange="console.log(value)"><option>a<option id=b>b<option disabled>c</select>`,
  );
  await tab.click("#b");
  await assertRefused(tab, "click", "[disabled]", /is disabled/);
  assert.deepEqual(
    tab.console.map(({ text }) => text),
    ["b"],
  );
});

test("typing keeps Chinese text and emoji whole, and dates are typed as their value", async (t) => {
  const tab = await openPage(t, "<input id=words><input id=day type=date>");
  await tab.type("#words", "事件 😀😀");
  await tab.press("Backspace");
  await tab.type("#day", "2024-02-29");
  assert.deepEqual(await tab.eval("[words.value, day.valueAsNumber]"), ["事件 😀", Date.UTC(2024, 1, 29)]);
});

test("autofocus takes effect at the first frame, and keys go there", async (t) => {
  const tab = await openPage(t, "<input><input id=chosen autofocus>");
  await tab.wait("document.activeElement === chosen");
  await tab.press("+");
  assert.equal(await tab.eval("chosen.value"), "+");
});

test("PageDown scrolls the page unless a listener cancels it", async (t) => {
  const tab = await openPage(t, `<body style="height: 5000px" onkeydown="return !event.shiftKey">`);
  await tab.press("Shift+PageDown");
  assert.equal(await tab.eval("scrollY"), 0);
  await tab.press("PageDown");
  assert.equal(await tab.eval("scrollY"), 525);
});

test("input that the page has broken is refused, and does not hold up the next", async (t) => {
  const tab = await openPage(t, "<input><script>var { replace } = String.prototype</script>");
  await tab.eval("String.prototype.replace = () => { throw new Error('broken') }");
  await assertRefused(tab, "type", "input a", /could not be delivered: Error: broken/);
  await tab.eval("String.prototype.replace = replace");
  await tab.type("input", "b");
  assert.equal(await tab.eval("document.activeElement.value"), "b");
});
