// A local page may read its own folder and below. Chromium allows less, so it is no reference here.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { folderWith } from "../support/folder.mjs";
import { runTabscope } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { inPage, startShell } from "../support/shell.mjs";

test("a lesson imports, fetches and starts workers with no server", async (t) => {
  const folder = folderWith(t, {
    "首页.html": '\ufeff<script type="module" src="js/主 程序.js"></script>\r\n',
    "数据.json": '\ufeff{"名": "值"}',
    "js/twice.mjs": "export const twice = (n) => 2 * n;",
    "js/主 程序.js": `
      import data from "../数据.json" with { type: "json" };
      console.log(data.名, (await (await fetch("数据.json?v=1")).json()).名, (await import("./twice.mjs")).twice(1));
      const worker = new Worker(new URL("outer.js", import.meta.url), { type: "module" });
      worker.onmessage = ({ data }) => console.log(data);`,
    "js/outer.js": `
      import { twice } from "./twice.mjs";
      new Worker("deep/inner.js").onmessage = ({ data }) => postMessage(twice(data));`,
    "js/deep/inner.js": `
      importScripts("number.js");
      const request = new XMLHttpRequest();
      request.open("GET", "number.js", false);
      request.send();
      postMessage(number + request.status);`,
    "js/deep/number.js": "var number = 1;",
  });
  const result = await runTabscope("run", path.join(folder, "首页.html"));
  assert.deepEqual(result, { code: 0, stdout: "值 值 2\n402\n", stderr: "" });
});

test("a script above the folder runs but cannot be read, and a web page gets neither", async (t) => {
  const folder = folderWith(t, { "lesson/page.html": "", "library.js": "var loaded = true;" });
  const library = pathToFileURL(path.join(folder, "library.js")).href;
  const attempt = async (src) => {
    const script = document.head.appendChild(Object.assign(document.createElement("script"), { src }));
    const { type } = await new Promise((resolve) => (script.onload = script.onerror = resolve));
    return [type, await fetch(src).catch((error) => error.name)];
  };
  const shell = await startShell(t);
  const local = await shell.open(pathToFileURL(path.join(folder, "lesson/page.html")).href);
  assert.deepEqual(await inPage(local, attempt, library), ["load", "TypeError"]);
  const web = await shell.open((await serve(t, {})).origin);
  assert.deepEqual(await inPage(web, attempt, library), ["error", "TypeError"]);
});
