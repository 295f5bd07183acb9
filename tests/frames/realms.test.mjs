// Windows of one origin, which use each other's nodes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { inPage } from "../support/shell.mjs";
import { openSites } from "./support.mjs";

test("a page observes the changes that its frame makes", async (t) => {
  const { tab } = await openSites(t, {});
  const added = await inPage(tab, async () => {
    const { body } = (await embed("/")).contentDocument;
    const records = new Promise((resolve) =>
      new MutationObserver(resolve).observe(body, { childList: true }),
    );
    body.append("text");
    return (await records)[0].addedNodes[0].data;
  });
  assert.equal(added, "text");
});

test("a frame's own frame can be removed with the page's methods, or moved to the page", async (t) => {
  const { tab, frames } = await openSites(t, { "/frame": "<iframe></iframe><iframe></iframe>" });
  await inPage(tab, async () => {
    const [first, second] = (await embed("frame")).contentDocument.querySelectorAll("iframe");
    Element.prototype.remove.call(first);
    document.body.append(second);
  });
  assert.deepEqual(
    (await frames()).map(({ parent }) => parent),
    [null, null],
  );
});

test("a frame that removes itself is parsed no further", async (t) => {
  const { tab, logged } = await openSites(t, {
    "/frame": "<script>frameElement.remove(); console.log(1)</script><script>console.log(2)</script>",
  });
  await tab.eval(`void embed("frame")`);
  await logged("1");
  await tab.wait();
  assert.equal(tab.console.length, 1);
});

test("a closed popup's objects can still be used", async (t) => {
  const { shell, tab } = await openSites(t, {});
  await tab.eval(`localStorage.kept = 1; popup = open(); storage = popup.localStorage; popup.close()`);
  await shell.event(({ text }) => text?.includes("closed"));
  assert.deepEqual(await tab.eval("[popup.closed, storage.kept]"), [true, "1"]);
});
