// A scenario is a page in cases/ that lists shell commands in a comment, one to a line after "> ".
// Its .expected file holds each command followed by what the page then logged in Chromium.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";

const CASES = fileURLToPath(new URL("cases/", import.meta.url));

export function scenarioNames() {
  return readdirSync(CASES)
    .filter((file) => file.endsWith(".html"))
    .map((file) => file.slice(0, -".html".length));
}

export function readScenario(name) {
  const page = `${CASES}${name}.html`;
  const commands = [...readFileSync(page, "utf8").matchAll(/^> (.*)$/gm)].map((match) => match[1]);
  return { url: pathToFileURL(page).href, commands, expectedPath: `${CASES}${name}.expected` };
}

/** Splits off a command's first word. */
export function splitCommand(command) {
  const space = command.indexOf(" ");
  return [command.slice(0, space), command.slice(space + 1)];
}
