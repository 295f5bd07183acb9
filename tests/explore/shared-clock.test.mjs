// Virtual time across documents and tabs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { explore } from "../defaults/support/explore.mjs";
import { runTabscope } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { startShell } from "../support/shell.mjs";

const PAGES = {
  "/leaves": `<script>
    setTimeout(() => {
      location = "arrives?" + Date.now();
      setInterval(() => console.log("the old page went on"), 1000);
    }, 5000)</script>`,
  "/arrives": `<script>console.log(Math.round((Date.now() - location.search.slice(1)) / 1000))</script>`,
  "/ticks": "<script>setInterval(() => {}, 1000)</script>",
  "/starts": "<script>start = performance.now()</script>",
  "/first": `<a id=next href="second">next</a>`,
  "/second": `<button id=done onclick="console.log('done')">done</button>`,
  "/held": () => {},
};

test("the clock stands still while a page navigates", async (t) => {
  const { origin } = await serve(t, PAGES);
  const { code, stdout } = await runTabscope("run", "--virtual-time", `${origin}/leaves`);
  assert.deepEqual([code, stdout], [0, "0\n"]);
});

test("a new tab starts at zero, however far another has moved the clock", async (t) => {
  const [{ origin }, shell] = [await serve(t, PAGES), await startShell(t, "--virtual-time")];
  await (await shell.open(`${origin}/ticks`)).wait("performance.now() > 60_000");
  assert.ok((await (await shell.open(`${origin}/starts`)).eval("start")) < 100);
});

test("a server that never answers one tab's navigation does not stop the others", async (t) => {
  const [{ origin }, shell] = [await serve(t, PAGES), await startShell(t, "--virtual-time")];
  const [stuck, other] = [await shell.open(`${origin}/starts`), await shell.open(`${origin}/starts`)];
  await stuck.eval(`location = "held"`);
  assert.equal(await other.eval("new Promise((end) => setTimeout(end, 100, 1))"), 1);
  assert.ok(
    !shell.events.some(({ event }) => event === "notice"),
    "it waited for the navigation to time out",
  );
});

test("--do goes on in the next document", async (t) => {
  const commands = ["--do", "click #next", "--do", "click #done", `${(await serve(t, PAGES)).origin}/first`];
  assert.deepEqual(await runTabscope("run", "--virtual-time", ...commands), {
    code: 0,
    stdout: "done\n",
    stderr: "",
  });
  const { outcomes } = await explore(["--depth", "1", ...commands]);
  assert.deepEqual(
    outcomes.map((outcome) => [outcome.console, outcome.ending]),
    [[["done"], null]],
  );
});

test("a command that --for cuts off fails the run", async (t) => {
  const options = [
    "--lang",
    "en",
    "--for",
    "1",
    "--do",
    "click #none",
    `${(await serve(t, PAGES)).origin}/first`,
  ];
  const { code, stderr } = await runTabscope("run", "--virtual-time", ...options);
  assert.deepEqual([code, stderr], [1, "tabscope: --do 'click #none' failed: --for ended the run first\n"]);
  assert.equal((await explore(options)).code, 1);
});
