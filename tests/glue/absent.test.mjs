// What counts as looking for an API that tabscope lacks.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { BINARY, REPOSITORY, run } from "../support/programs.mjs";

async function runFiles(t, command, files) {
  const args = [command, "--lang", "en", Object.keys(files)[0]];
  const { code, stdout, stderr } = await run(BINARY, args, { cwd: folderWith(t, files) });
  assert.equal(code, 0, stderr);
  return {
    stdout,
    absent: Array.from(stderr.matchAll(/(\S+) is absent from tabscope/g), (match) => match[1]),
  };
}

const runPage = (t, source, others) =>
  runFiles(t, "run", { "page.html": `<!doctype html><body><script>${source}</script>`, ...others });

for (const [source, ...absent] of [
  [`typeof caches; "caches" in window`, "caches"],
  [`window.caches = window.caches || window.mozCaches`, "caches"],
  [`document.body.computedStyleMap; document.designMode`, "Element.computedStyleMap", "Document.designMode"],
  [`document.createElement("video").play; document.body.play`, "HTMLMediaElement.play"],
  [`document.createElement("canvas").getContext("webgl")`, `getContext("webgl")`],
  [
    `navigator.usb; crypto.subtle.encrypt; performance.memory`,
    "Navigator.usb",
    "SubtleCrypto.encrypt",
    "Performance.memory",
  ],
  [`window.cookieStore = {}; var caches = 1; document.body.setHTML = () => {}; document.body.setHTML()`],
  [`Element.prototype.setHTML = function () {}; document.body.setHTML()`],
  [`typeof define; window.ActiveXObject; window.webkitRTCPeerConnection; "onpointerrawupdate" in document`],
  [
    `console.log(document.body, navigator, performance, window); structuredClone({}); for (const key in document);`,
  ],
]) {
  test(`a page: ${source}`, async (t) => assert.deepEqual((await runPage(t, source)).absent, absent));
}

test("a worker has absent APIs of its own", async (t) => {
  const worker = { "worker.js": "self.caches; self.customElements; navigator.usb; self.Observable = 1;" };
  assert.deepEqual((await runPage(t, `new Worker("worker.js")`, worker)).absent, [
    "caches",
    "WorkerNavigator.usb",
  ]);
});

for (const library of ["jquery/dist/jquery.js", "vue/dist/vue.global.js", "axios/dist/axios.js"]) {
  test(`the feature tests of ${library} find nothing that matters absent`, async (t) => {
    const { absent } = await runFiles(t, "run", {
      "page.html": `<!doctype html><body><script src="library.js"></script>`,
      "library.js": readFileSync(path.join(REPOSITORY, "node_modules", library), "utf8"),
    });
    assert.deepEqual(absent, []);
  });
}

/** Prints the recorded names that are there after all. */
const listPresent = (crate) => `{
  const module = {};
  ${readFileSync(path.join(REPOSITORY, crate, "js/absent-names.js"), "utf8")}
  const has = (owner, name) => name in (owner === "globalThis" ? globalThis : globalThis[owner].prototype);
  const present = Object.entries(module.exports).flatMap(([owner, names]) =>
    names.trim().split(/\\s+/).filter((name) => has(owner, name)));
  console.log("${crate}:" + present);
}`;

test("every recorded name is still absent (record-absent-names.mjs renews them)", async (t) => {
  const page = await runPage(t, `${listPresent("renderer")} new Worker("worker.js")`, {
    "worker.js": listPresent("worker"),
  });
  const script = await runFiles(t, "node", { "main.js": listPresent("node") });
  assert.equal(page.stdout + script.stdout, "renderer:\nworker:\nnode:\n");
});
