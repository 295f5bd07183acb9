// What one origin may not do to another, whether or not they share a process.

import assert from "node:assert/strict";
import { test } from "node:test";
import { OBEDIENT, ask, openSites } from "./support.mjs";

const attempt = (code) =>
  `(() => { try { return String(${code}); } catch (error) { return error.name; } })()`;

for (const place of ["same site", "another site"]) {
  test(`a frame of ${place} gets no message that is meant for another origin`, async (t) => {
    const { shell, tab, places } = await openSites(t, { "/frame": OBEDIENT });
    await tab.eval(`(await embed("${places[place]}/frame")).contentWindow.postMessage("heard = 1", origin)`);
    await shell.event(({ text }) => text?.includes("was dropped"));
    assert.equal(await ask(tab, "frames[0]", "typeof heard"), "undefined");
  });

  test(`a frame of ${place} shows only the short list, and none of its objects`, async (t) => {
    const { tab, places } = await openSites(t, { "/frame": OBEDIENT });
    await tab.eval(`void (await embed("${places[place]}/frame"))`);
    for (const key of ["document", "name", "location.href", "constructor", "__proto__", "eval"]) {
      assert.equal(await tab.eval(attempt(`frames[0].${key}`)), "SecurityError", key);
      assert.equal(await ask(tab, "frames[0]", attempt(`parent.${key}`)), "SecurityError", key);
    }
    const inert = `Object.assign(document.createElement("template"), { innerHTML: "x" }).content.ownerDocument`;
    await tab.eval(`${inert}.secret = 1`);
    assert.deepEqual(
      await ask(
        tab,
        "frames[0]",
        `[parent.postMessage.constructor === Function, ${inert} instanceof Document, "secret" in ${inert}, frameElement]`,
      ),
      [true, true, false, null],
    );
  });
}

test("a window that was of the same origin closes up when it navigates", async (t) => {
  const { tab, places } = await openSites(t, { "/frame": OBEDIENT });
  await tab.eval(
    `frame = await embed("frame"); kept = frames[0]; frame.src = "${places["same site"]}/frame"; void (await next("load", frame))`,
  );
  assert.deepEqual(await tab.eval(`[kept === frames[0], ${attempt("kept.document")}]`), [
    true,
    "SecurityError",
  ]);
});

test("a frame of another site has storage of its own under each top-level site, and no Lax cookies", async (t) => {
  const { shell, tab, elsewhere } = await openSites(t, { "/frame": OBEDIENT });
  await (await shell.open(elsewhere)).eval(`localStorage.token = document.cookie = "token=1"`);
  await tab.eval(`void (await embed("${elsewhere}/frame"))`);
  assert.deepEqual(await ask(tab, "frames[0]", "[localStorage.length, document.cookie]"), [0, ""]);
});

test("X-Frame-Options keeps a page out of frames", async (t) => {
  const { shell, tab } = await openSites(t, {
    "/bank": (_, response) =>
      response
        .writeHead(200, { "content-type": "text/html", "x-frame-options": "DENY" })
        .end("<script>console.log(1)</script>"),
  });
  assert.equal(await tab.eval(`(await embed("bank")).contentDocument`), null);
  await shell.event(({ text }) => text?.includes("X-Frame-Options"));
  assert.deepEqual(tab.console, []);
});

test("a sandboxed frame neither opens a tab nor navigates its own", async (t) => {
  const { tab, tabs, origin } = await openSites(t, { "/frame": OBEDIENT });
  await tab.eval(`void (await embed("frame", { sandbox: "allow-scripts" }))`);
  assert.deepEqual(
    await ask(tab, "frames[0]", `[open("/"), ${attempt(`(top.location = "${origin}/frame")`)}]`),
    [null, "SecurityError"],
  );
  assert.deepEqual(
    (await tabs()).map(({ url }) => url),
    [`${origin}/`],
  );
});

test("a window changes hands safely whenever the collector has run", async (t) => {
  const { tab, places } = await openSites(t, { "/frame": OBEDIENT });
  await tab.eval(`void (frame = await embed("frame"))`);
  for (let round = 0; round < 6; round++) {
    const place = places[round % 2 ? "same origin" : "same site"];
    await tab.eval(`for (let i = 0; i < 50_000; i++) { const cycle = [i]; cycle.push(cycle); }`);
    await tab.eval(`frame.src = "${place}/frame"; void (await next("load", frame))`);
    assert.equal(await ask(tab, "frames[0]", "origin"), place);
  }
});
