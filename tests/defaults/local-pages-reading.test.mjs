// What a local page can learn of the files around it.

import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { openPage } from "../support/engine.mjs";
import { folderWith } from "../support/folder.mjs";
import { BINARY, run } from "../support/programs.mjs";
import { inPage, startShell } from "../support/shell.mjs";

const CONTENTS = {
  js: "globalThis.postMessage(0, {});",
  css: "html { color: red }",
  svg: '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>',
  html: "<title>opened</title>",
};

/** For each way of loading, the kind of file that it takes. It runs in the page, and says whether it got the file. */
const LOADERS = {
  fetch: [
    "js",
    (url) =>
      fetch(url).then(
        ({ ok }) => ok,
        () => false,
      ),
  ],
  XMLHttpRequest: [
    "js",
    (url) =>
      new Promise((end) => {
        const request = Object.assign(new XMLHttpRequest(), {
          onloadend: () => end(request.responseText !== ""),
        });
        request.open("GET", url);
        request.send();
      }),
  ],
  import: [
    "js",
    (url) =>
      import(url).then(
        () => true,
        () => false,
      ),
  ],
  script: [
    "js",
    (src) =>
      new Promise((end) =>
        document.head.append(
          Object.assign(document.createElement("script"), {
            onload: () => end(true),
            onerror: () => end(false),
            src,
          }),
        ),
      ),
  ],
  worker: [
    "js",
    (url) =>
      new Promise((end) =>
        Object.assign(new Worker(url), { onmessage: () => end(true), onerror: () => end(false) }),
      ),
  ],
  importScripts: [
    "js",
    (url) =>
      new Promise((end) => {
        const source = `importScripts(${JSON.stringify(new URL(url, location).href)})`;
        Object.assign(new Worker(URL.createObjectURL(new Blob([source]))), {
          onmessage: () => end(true),
          onerror: () => end(false),
        });
      }),
  ],
  "style sheet": [
    "css",
    (href) =>
      new Promise((end) =>
        document.head.append(
          Object.assign(document.createElement("link"), {
            onload: () => end(true),
            onerror: () => end(false),
            rel: "stylesheet",
            href,
          }),
        ),
      ),
  ],
  image: [
    "svg",
    (src) =>
      new Promise((end) =>
        Object.assign(new Image(), { onload: () => end(true), onerror: () => end(false), src }),
      ),
  ],
};

/** The page lives in a dot-folder itself, which is no reason to refuse it its own files. */
function site(t, extension) {
  const names = ["plain", ".dot", ".git/inner", "sub/.dot", "../.dot", "../.ssh/id"];
  const files = names.map((name) => [path.join(".lessons/one", `${name}.${extension}`), CONTENTS[extension]]);
  const home = path.join(
    folderWith(t, { ".lessons/one/page.html": "<!doctype html>", ...Object.fromEntries(files) }),
    ".lessons/one",
  );
  symlinkSync(`.dot.${extension}`, path.join(home, `link.${extension}`));
  symlinkSync(".git", path.join(home, "linked"));
  const spellings = [...names, "%2Edot", "sub/../.dot", "link", "linked/inner"];
  return {
    page: pathToFileURL(path.join(home, "page.html")).href,
    urls: spellings.map((name) => `./${name}.${extension}`),
  };
}

for (const [way, [extension, load]] of Object.entries(LOADERS)) {
  test(`a page gets no dot-file, and nothing from a dot-folder, by: ${way}`, async (t) => {
    const { page, urls } = site(t, extension);
    const tab = await (await startShell(t)).open(page);
    const loaded = [];
    for (const url of urls) if (await inPage(tab, load, url)) loaded.push(url);
    assert.deepEqual(loaded, [`./plain.${extension}`]);
  });
}

test("a page gets no dot-file by navigating to it", async (t) => {
  const { page, urls } = site(t, "html");
  const shell = await startShell(t);
  const loaded = [];
  for (const url of urls) {
    const tab = await shell.open(page);
    await tab.eval(`location.href = "${url}"`);
    await tab.wait();
    if ((await tab.eval("document.title")) === "opened") loaded.push(url);
  }
  assert.deepEqual(loaded, ["./plain.html"]);
});

test("a script on standard input gets no dot-file of the current folder", async (t) => {
  const cwd = folderWith(t, { ".ssh/id": "a key", "notes.txt": "notes" });
  const input = `(async () => {
    for (const name of ["notes.txt", ".ssh/id"]) console.log(await fetch(name).then((response) => response.text(), ({ name }) => name));
  })();`;
  const { stdout, stderr } = await run(BINARY, ["run", "-"], { cwd, input });
  assert.equal(stdout, "notes\nTypeError\n");
  assert.match(stderr, /\.ssh/);
});

// Chromium agrees with the tests below: ENGINE=chromium shows it.

function openBeside(t, files) {
  const outside = Object.entries(files).map(([name, text]) => [`elsewhere/${name}`, text]);
  const folder = folderWith(t, { "lesson/page.html": "<!doctype html>", ...Object.fromEntries(outside) });
  return openPage(t, pathToFileURL(path.join(folder, "lesson/page.html")).href);
}

test("a style sheet from outside the folder applies, but its rules cannot be read", async (t) => {
  const tab = await openBeside(t, {
    "theme.css": "html { --theme: dark }",
    "imported.css": "html { --imported: yes }",
  });
  const result = await inPage(tab, async () => {
    const link = Object.assign(document.createElement("link"), {
      rel: "stylesheet",
      href: "../elsewhere/theme.css",
    });
    const style = Object.assign(document.createElement("style"), {
      textContent: "@import '../elsewhere/imported.css';",
    });
    for (const element of [link, style])
      await new Promise((end) => (document.head.appendChild(element).onload = end));
    const rulesOf = (sheet) => {
      try {
        return sheet?.cssRules[0].cssText ?? "SecurityError";
      } catch (error) {
        return error.name;
      }
    };
    const computed = getComputedStyle(document.documentElement);
    return [
      computed.getPropertyValue("--theme"),
      computed.getPropertyValue("--imported"),
      rulesOf(link.sheet),
      rulesOf(style.sheet.cssRules[0].styleSheet),
    ];
  });
  assert.deepEqual(result, ["dark", "yes", "SecurityError", "SecurityError"]);
});

test("a file from outside the folder that is no style sheet does not apply as one", async (t) => {
  const names = ["config.json", "notes.txt", "credentials"];
  const tab = await openBeside(
    t,
    Object.fromEntries(names.map((name) => [name, `{} html { --read: "${name}" }`])),
  );
  for (const name of names) {
    await inPage(tab, LOADERS["style sheet"][1], `../elsewhere/${name}`);
    assert.equal(await tab.eval(`getComputedStyle(document.documentElement).getPropertyValue("--read")`), "");
  }
});

test("the errors of a script from outside the folder are muted", async (t) => {
  const files = {
    "throws.js": "confidential",
    "broken.js": "key confidential",
    "rejects.js": "Promise.reject('confidential')",
  };
  const tab = await openBeside(t, files);
  await inPage(tab, () => {
    window.seen = [];
    onerror = (message, file, line, _, error) => void seen.push([message, file, line, error]);
    onunhandledrejection = ({ reason }) => void seen.push(reason);
  });
  for (const name of Object.keys(files)) await inPage(tab, LOADERS.script[1], `../elsewhere/${name}`);
  const muted = ["Script error.", "", 0, null];
  assert.deepEqual(await tab.eval("new Promise((end) => setTimeout(end, 0, seen))"), [muted, muted]);
});

test("importScripts shows no text of a file from outside the folder", async (t) => {
  const tab = await openBeside(t, { "throws.js": "confidential", "settings.txt": "KEY='confidential'" });
  const result = await inPage(tab, () => {
    const source = `const attempt = (url) => { try { importScripts(url); return self.KEY; } catch (error) { return error.name + /confidential/.test(error.stack); } };
      postMessage(["throws.js", "settings.txt"].map((name) => attempt("${new URL("../elsewhere/", location)}" + name)));`;
    return new Promise(
      (end) => (new Worker(URL.createObjectURL(new Blob([source]))).onmessage = ({ data }) => end(data)),
    );
  });
  assert.deepEqual(result, ["NetworkErrorfalse", "NetworkErrorfalse"]);
});
