// What everyday Playwright tests lean on: locators, assertions, the fake clock and saved storage.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { chromium, expect } from "@playwright/test";
import { BINARY } from "../support/programs.mjs";
import { listen } from "../support/server.mjs";

let browser, site, page;

before(async () => {
  browser = await chromium.launch({ executablePath: BINARY });
  site = await listen({ "/blank": "<!doctype html><title>blank</title>" });
  page = await browser.newPage();
});
after(() => (site?.close(), browser?.close()));

test("an ARIA snapshot has the roles, names and states of what is shown", async () => {
  await page.setContent(`<style>.close::before { content: "x" / "Close" }</style>
    <label>Size <select><option hidden>Choose<option selected>Small</select></label>
    <button class=close></button><button hidden>Gone</button>
    <fieldset disabled><legend>Extras</legend><input type=checkbox checked aria-label=Milk></fieldset>`);
  assert.deepEqual((await page.locator("body").ariaSnapshot()).split("\n"), [
    "- text: Size",
    '- combobox "Size":',
    '  - option "Small" [selected]',
    '- button "Close"',
    '- group "Extras":',
    "  - text: Extras",
    '  - checkbox "Milk" [checked] [disabled]',
  ]);
});

test("clicks choose in a list box, and scroll it", async () => {
  await page.setContent(`<select multiple size=2 onchange="changes++"><option>a<option>b<option>c<option>d</select>
    <script>var changes = 0</script>`);
  for (const [name, modifiers, chosen] of [
    ["d", [], "d"],
    ["d", [], "d"],
    ["a", ["Control"], "ad"],
    ["c", ["Shift"], "abc"],
    ["b", ["Control"], "ac"],
  ]) {
    await page.getByRole("option", { name }).click({ modifiers });
    await expect(page.getByRole("listbox")).toHaveValues([...chosen]);
  }
  assert.equal(await page.evaluate("changes"), 4);
});

test("the fake clock holds timers back until it is moved", async (t) => {
  const timed = await browser.newPage();
  t.after(() => timed.close());
  await timed.clock.install({ time: 0 });
  await timed.goto(`${site.origin}/blank`);
  await timed.clock.pauseAt(3_600_000);
  await timed.evaluate(() => setTimeout(() => (document.title = Date.now()), 5));
  await timed.clock.runFor(4);
  assert.equal(await timed.title(), "blank");
  await timed.clock.runFor(1);
  assert.equal(await timed.title(), "3600005");
});

test("a new context starts from the storage state of another", async (t) => {
  await page.goto(`${site.origin}/blank`);
  await page.evaluate(() => ((document.cookie = "user=ada"), localStorage.setItem("theme", "dark")));
  const second = await browser.newPage({ storageState: await page.context().storageState() });
  t.after(() => second.close());
  await second.goto(`${site.origin}/blank`);
  assert.deepEqual(await second.evaluate(() => [document.cookie, localStorage.theme]), ["user=ada", "dark"]);
});
