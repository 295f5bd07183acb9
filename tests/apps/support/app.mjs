// An app in a tab: of tabscope, or with ENGINE=chromium of Chromium.
// Screenshots are kept if APPS_SCREENSHOTS names a folder.

import assert from "node:assert/strict";
import path from "node:path";
import { openPage } from "../../support/engine.mjs";
import { folderWith } from "../../support/folder.mjs";
import { readPng } from "../../support/png.mjs";

const all = (selector) => `[...document.querySelectorAll(${JSON.stringify(selector)})]`;

/** An uncaught error in the page fails the test. */
export async function openApp(t, url) {
  // In a debug build, one task of a large library can take seconds.
  const tab = await openPage(t, url, "--hang-timeout", "60");
  const folder = process.env.APPS_SCREENSHOTS ?? folderWith(t);
  t.after(() => assert.deepEqual(tab.errors, []));

  /** Waits until the elements that match have exactly these texts. */
  async function shows(selector, ...expected) {
    const texts = `${all(selector)}.map((element) => element.textContent.trim())`;
    const matches = `JSON.stringify(${texts}) === ${JSON.stringify(JSON.stringify(expected))}`;
    // The deadline is the page's own, so that a mismatch is reported with what is there instead.
    await tab.eval(
      "clearTimeout(window.deadline), window.late = false, window.deadline = setTimeout(() => (late = true), 20000), 0",
    );
    await tab.wait(`window.late || ${matches}`);
    assert.deepEqual(await tab.eval(`clearTimeout(window.deadline), ${texts}`), expected);
  }

  /** Takes a screenshot, in which each selector's element must be painted in its colour. */
  async function looksLike(name, backgrounds) {
    const file = path.join(folder, `${name}.png`);
    await tab.screenshot(file);
    const picture = readPng(file);
    assert.deepEqual([picture.width, picture.height], [800, 600]);
    for (const [selector, colour] of Object.entries(backgrounds)) {
      const { left, top, height } = await tab.eval(`${all(selector)}[0].getBoundingClientRect().toJSON()`);
      // Inside the border, and before the text.
      assert.equal(picture.colourAt(Math.round(left + 4), Math.round(top + height / 2)), colour, selector);
    }
    return picture;
  }

  return { tab, shows, looksLike };
}
