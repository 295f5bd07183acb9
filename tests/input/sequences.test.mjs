// The events of real input, line for line as Chromium fires them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { startShell } from "../support/shell.mjs";
import { readScenario, scenarioNames, splitCommand } from "./scenario.mjs";

for (const name of scenarioNames()) {
  test(name, async (t) => {
    const { url, commands, expectedPath } = readScenario(name);
    const shell = await startShell(t);
    const tab = await shell.open(url);
    const lines = [];
    let seen = 0;
    for (const command of commands) {
      const [verb, rest] = splitCommand(command);
      await shell.command(`${verb} ${tab.number} ${rest}`);
      const logged = tab.console.filter(({ level }) => level === "log").map(({ text }) => text);
      lines.push(`> ${command}`, ...logged.slice(seen));
      seen = logged.length;
    }
    assert.deepEqual(tab.errors, []);
    assert.deepEqual(lines, readFileSync(expectedPath, "utf8").split("\n").slice(0, -1));
  });
}
