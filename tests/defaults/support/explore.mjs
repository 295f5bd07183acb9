import assert from "node:assert/strict";
import { BINARY, run } from "../../support/programs.mjs";

/** Gives any program two orders that print the same, so that it is run more than once. */
export const HARMLESS_RACE = {
  node: "setTimeout(() => {}); setImmediate(() => {});",
  page: "setTimeout(() => {}); onmessage = () => {}; postMessage(0, '*');",
};

/** What `explore --json` reports, with its exit `code` and the `kinds` of what it left out. */
export async function explore(args, options) {
  const { code, stdout, stderr } = await run(
    BINARY,
    ["explore", "--json", "--timeout", "90", ...args],
    options,
  );
  assert.ok(stdout.startsWith("{"), `exit code ${code}: ${stderr}`);
  const report = JSON.parse(stdout);
  return { ...report, code, kinds: report.left_out && [...new Set(report.left_out.map(({ kind }) => kind))] };
}
