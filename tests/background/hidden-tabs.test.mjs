// What `hide` and `show` do to a tab's events, frames and timers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { explore } from "../defaults/support/explore.mjs";
import { runTabscope } from "../support/programs.mjs";
import { serve } from "../support/server.mjs";
import { startShell } from "../support/shell.mjs";

/** The lines that a script prints on virtual time. `log` adds the time, in seconds. */
async function linesOf(t, script, ...commands) {
  const { origin } = await serve(t, {
    "/": `<script>
      const log = (text) => console.log(text + " " + (performance.now() / 1000).toFixed(1));
      const whenHidden = (work) => document.addEventListener("visibilitychange", work, { once: true });
      ${script}
    </script>`,
    "/worker.js": "setTimeout(() => postMessage(0), 200)",
  });
  const options = commands.flatMap((command) => ["--do", command]);
  const { code, stdout, stderr } = await runTabscope("run", "--virtual-time", ...options, origin);
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  return stdout.trimEnd().split("\n");
}

test("timers wait for the next second and keep their order, and the rest does not wait", async (t) => {
  const script = `
    setTimeout(() => log("set before"), 700);
    const cleared = setTimeout(() => log("cleared"), 800);
    whenHidden(() => {
      clearTimeout(cleared);
      setTimeout(() => log("long"), 1500);
      setTimeout(() => log("later"), 500);
      setTimeout(() => log("sooner"), 100);
      scheduler.postTask(() => log("delayed task"), { delay: 2100 });
      setTimeout(() => log("no delay"));
      new Worker("worker.js").onmessage = () => log("worker");
    });`;
  assert.deepEqual(await linesOf(t, script, "hide"), [
    "no delay 0.0",
    "worker 0.2",
    "sooner 1.0",
    "later 1.0",
    "set before 1.0",
    "long 2.0",
    "delayed task 3.0",
  ]);
});

test("after a minute an interval runs once a minute, but not a timer that is in no chain", async (t) => {
  const script = `
    let count = 0;
    const interval = setInterval(() => {
      if (++count >= 59) log("interval");
      if (count === 62) clearInterval(interval);
    }, 100);
    setTimeout(() => log("alone"), 90_500);`;
  assert.deepEqual(await linesOf(t, script, "hide"), [
    "interval 59.0",
    "interval 60.0",
    "alone 91.0",
    "interval 120.0",
    "interval 180.0",
  ]);
});

test("a page that keeps changing its title is woken every second", async (t) => {
  const script = `
    const interval = setInterval(() => {
      document.title = (window.count = (window.count ?? 0) + 1);
      if (count === 70) (log("last"), clearInterval(interval));
    }, 100);`;
  assert.deepEqual(await linesOf(t, script, "hide"), ["last 70.0"]);
});

test("frames wait until the tab is shown, and timers then run when they are due", async (t) => {
  const script = `
    for (const type of ["blur", "visibilitychange", "focus"])
      addEventListener(type, () => console.log(type, document.hidden));
    whenHidden(() => {
      requestAnimationFrame(() => log("frame"));
      requestIdleCallback(() => log("idle"));
      setTimeout(() => (window.ready = true), 10);
      setTimeout(() => log("timer"), 1300);
    });`;
  assert.deepEqual(await linesOf(t, script, "hide", "hide", "wait window.ready", "show"), [
    "blur false",
    "visibilitychange true",
    "idle 0.0",
    "visibilitychange false",
    "focus false",
    "frame 1.0",
    "timer 1.3",
  ]);
});

test("a tab stays hidden for its next document, and ps says so", async (t) => {
  const shell = await startShell(t);
  const { origin } = await serve(t, { "/": "<script>atStart = document.visibilityState</script>" });
  const [tab] = [await shell.open(origin), await shell.open(origin)];
  const listed = async () => (await shell.command("ps")).tabs.map(({ hidden }) => hidden);
  await shell.command(`hide ${tab.number}`);
  await tab.reload();
  assert.deepEqual([await tab.eval("atStart"), await listed()], ["hidden", [true, false]]);
  await tab.eval("frame = new Promise(requestAnimationFrame).then(() => document.hidden); 0");
  await tab.eval("new Promise((end) => setTimeout(end, 50))");
  await shell.command(`show ${tab.number}`);
  assert.deepEqual([await tab.eval("frame"), await listed()], [false, [false, false]]);
});

test("frames of its own site and of another are hidden with the tab, and so are new ones", async (t) => {
  const shell = await startShell(t);
  const { origin } = await serve(t, {
    "/": `<body><script>
      seen = [];
      onmessage = ({ data }) => seen.push(data);
      const addFrames = () => ["127.0.0.1", "localhost"].forEach((host) => {
        document.body.appendChild(document.createElement("iframe")).src = "//" + host + ":" + location.port + "/frame";
      });
      addFrames();
    </script>`,
    "/frame": `<script>(document.onvisibilitychange = () => parent.postMessage(document.hidden, "*"))()</script>`,
  });
  const tab = await shell.open(origin);
  const next = async (count) => {
    await tab.wait(`seen.length >= ${count}`);
    return tab.eval("seen.splice(0)");
  };
  assert.deepEqual(await next(2), [false, false]);
  await shell.command(`hide ${tab.number}`);
  assert.deepEqual([await next(2), await tab.eval("document.hasFocus()")], [[true, true], false]);
  await tab.eval("addFrames()");
  assert.deepEqual(await next(2), [true, true]);
  await shell.command(`show ${tab.number}`);
  assert.deepEqual(await next(4), [false, false, false, false]);
});

test("explore lets the tab be hidden before or after a frame", async (t) => {
  const { origin } = await serve(t, {
    "/": "<script>onload = () => requestAnimationFrame(() => console.log('frame'))</script>",
  });
  const { outcomes } = await explore(["--do", "hide", origin]);
  assert.deepEqual(outcomes.map((outcome) => outcome.console).sort(), [[], ["frame"]]);
});
