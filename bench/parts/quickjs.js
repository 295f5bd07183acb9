// What a tab adds to the engine: the pages that need no browser, on bare QuickJS and in a tab.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { figure, median, repeat, table, target } from "../support/figures.js";
import { reportedTime, runProgram } from "../support/tabscope.js";

const MOST = 1.2;

/** @param {string} name */
const read = (name) => readFileSync(new URL(`../${name}`, import.meta.url), "utf8");

/** The page's own script, after the little that measure.js needs of a page. @param {string} name */
function scriptOf(name) {
  const [, script] = read(`${name}.html`).split(/<script>|<\/script>\s*$/);
  return [`const document = { title: "${name}" };`, read("measure.js"), script].join("\n");
}

/** @param {import("../run.js").Setup} setup */
export async function quickjs({ programs: { tabscope, quickjs: bareEngine }, rounds, base, scratch }) {
  const rows = [];
  for (const name of ["compute", "microtasks"]) {
    const file = path.join(scratch, `${name}.js`);
    writeFileSync(file, scriptOf(name));
    const samples = await repeat(rounds, async () => ({
      ours: reportedTime((await runProgram(tabscope, ["run", `${base}/${name}.html`])).stdout),
      bare: bareEngine ? reportedTime((await runProgram(bareEngine, [file])).stdout) : NaN,
    }));
    const ours = median(samples.map((sample) => sample.ours));
    const bare = median(samples.map((sample) => sample.bare));
    const verdict = bareEngine ? target(`at most ${MOST}x`, ours / bare <= MOST) : "";
    rows.push([`\`${name}\``, figure(ours, " ms"), figure(bare, " ms"), figure(ours / bare, "x"), verdict]);
  }
  return table("Beside bare QuickJS", ["Page", "tabscope", "QuickJS", "tabscope / QuickJS", "Target"], rows);
}
