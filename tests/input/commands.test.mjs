// How the input commands find their target, and what they say when they cannot.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runTabscope } from "../support/programs.mjs";
import { startShell } from "../support/shell.mjs";

const urlOf = (html) => `data:text/html;charset=utf-8,${encodeURIComponent(`<!doctype html>${html}`)}`;

async function openPage(t, html, ...options) {
  const shell = await startShell(t, ...options);
  return shell.open(urlOf(html));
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

const VEIL = `<div id=veil style="position: fixed; inset: 0"></div>`;

/** For each obstacle: the input's attributes, other markup, and the code that takes the obstacle away. */
const OBSTACLES = {
  hidden: ["hidden", "", "field.hidden = false"],
  invisible: ["style='visibility: hidden'", "", "field.style.visibility = ''"],
  covered: ["", VEIL, "veil.remove()"],
  inert: ["inert", "", "field.removeAttribute('inert')"],
  "behind a modal dialog": ["", "<dialog id=box></dialog><script>box.showModal()</script>", "box.close()"],
};

const pageWith = ([attributes, markup, clear]) =>
  `<input id=field ${attributes} onclick="console.log('clicked')" oninput="console.log(value)">${markup}
  <script>const clearSoon = () => setTimeout(() => { console.log("cleared"); ${clear} }, 200)</script>`;

const linesOf = (tab) => tab.console.map(({ text }) => text);

for (const [name, obstacle] of Object.entries(OBSTACLES)) {
  test(`a click waits while its element is ${name}`, async (t) => {
    const tab = await openPage(t, pageWith(obstacle));
    await tab.eval("clearSoon()");
    await tab.click("#field");
    assert.deepEqual(linesOf(tab), ["cleared", "clicked"]);
  });

  test(`on virtual time, typing waits while its element is ${name}`, async () => {
    const page = urlOf(`${pageWith(obstacle)}<script>clearSoon()</script>`);
    const { code, stdout } = await runTabscope("run", "--virtual-time", "--do", "type #field a", page);
    assert.deepEqual([code, stdout], [0, "cleared\na\n"]);
  });
}

test("a click waits for a CSS animation to uncover its element", async (t) => {
  const tab = await openPage(
    t,
    `<style>@keyframes leave { 9% { left: 0 } 10%, to { left: 100% } }</style>
    <button onclick="hit = true">a</button>
    <div id=veil style="position: fixed; top: 0; left: 0; width: 100%; height: 100%"></div>`,
  );
  await tab.eval("veil.style.animation = 'leave 3s'");
  await tab.click("button");
  assert.equal(await tab.eval("hit"), true);
});

test("every explored run waits for the element", async () => {
  for (const obstacle of [OBSTACLES.hidden, OBSTACLES.covered]) {
    const page = urlOf(`${pageWith(obstacle)}<script>clearSoon()</script>`);
    const { code, stdout } = await runTabscope("explore", "--json", "--do", "click #field", page);
    const { outcomes } = JSON.parse(stdout);
    assert.deepEqual([code, outcomes.map((outcome) => outcome.console)], [0, [["cleared", "clicked"]]]);
  }
});

test("a refusal names the last obstacle, and the wait is 3 s in all", async () => {
  const page = urlOf(`<body><script>
    setTimeout(() => document.body.innerHTML = '<button hidden>a</button>${VEIL}', 1000);
    setTimeout(() => document.querySelector("button").hidden = false, 2000);
    setTimeout(() => veil.remove(), 3500);
  </script>`);
  const { code, stderr } = await runTabscope("run", "--virtual-time", "--do", "click button", page);
  assert.notEqual(code, 0);
  assert.match(stderr, /"button" is covered by <div id="veil"> \(waited 3 s\)/);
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
    "--virtual-time",
  );
  await assertRefused(tab, "click", "#under", /covered by <div id="veil"> \(waited 3 s\)/);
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

test("selectors reach into open shadow roots, and not into closed ones", async (t) => {
  const tab = await openPage(
    t,
    `<div id=shut><template shadowrootmode=closed><button onclick="hit = 'closed'">x</button></template></div>
    <div id=card><template shadowrootmode=open>
      <span><template shadowrootmode=open><input oninput="typed = value"></template></span>
      <button onclick="hit = 'open'">x</button><b onclick="hit = 'shadow'">x</b>
    </template></div>
    <b onclick="hit = 'light'">x</b>`,
  );
  await tab.click("button");
  assert.equal(await tab.eval("hit"), "open");
  await tab.click("b");
  assert.equal(await tab.eval("hit"), "light");
  await tab.click("#card > b");
  assert.equal(await tab.eval("hit"), "shadow");
  await tab.type("input", "hi");
  assert.equal(await tab.eval("typed"), "hi");
});

test("a click follows an element that a transform takes away as it is pressed", async (t) => {
  const open = "this.style.transform = 'scale(0)'; document.body.append('opening')";
  const tab = await openPage(t, `<div onmousedown="${open}"><p onclick="hit = true">item</p></div>`);
  await tab.click("p");
  assert.equal(await tab.eval("window.hit"), true);
});
