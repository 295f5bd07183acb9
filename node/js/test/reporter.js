// Prints results in the order in which the tests were defined, as Node's `spec` reporter does.

const { relative } = require("node/path");
const process = require("node/process");
const { inspect } = require("runtime/inspect/inspect");
const { noteFailedTest } = require("runtime/native");

/** @import { Test } from "node/test/tree" */

/** @param {string} text */
const print = (text) => process.stdout.write(`${text}\n`);
/** @param {number} ms */
const round = (ms) => Number(ms.toFixed(6));
/** @param {Test} test */
const indentOf = (test) => "  ".repeat(test.lineage.length - 2);

/** @param {Test} test */
function placeOf({ site = "" }) {
  const path = site.startsWith("file:") ? require("node/url/file").pathOfHref(site) : site;
  return relative(process.cwd(), path);
}

/** @param {Test} test */
function titleOf({ name, duration, failure, skip, todo, startTime }) {
  const symbol = skip ? "﹣" : !failure ? "✔" : todo ? "⚠" : "✖";
  const mark = skip || todo;
  const remark = mark ? ` # ${typeof mark === "string" ? mark : skip ? "SKIP" : "TODO"}` : "";
  return `${symbol} ${name}${startTime === undefined ? "" : ` (${round(duration)}ms)`}${remark}`;
}

/** @param {Test} test */
function tallyOf({ failure, skip, lineage }) {
  if (skip) return "skipped";
  if (lineage.some(({ todo }) => todo)) return "todo";
  return !failure ? "pass" : failure.isCancellation ? "cancelled" : "fail";
}

class Reporter {
  #counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  /** @type {Test[]} */
  #failed = [];
  /** @type {Map<Test, number>} How many children of each have been reported. */
  #reported = new Map();
  /** @type {Set<Test>} */
  #announced = new Set();

  /**
   * Reports all below a test that is over and that no earlier test holds back. True if that was all of it.
   * @param {Test} test
   */
  catchUp(test) {
    for (let count = this.#reported.get(test) ?? 0; count < test.children.length; count++) {
      const child = test.children[count];
      if (child.state !== "filtered") {
        if (!this.catchUp(child) || !child.isOver) return false;
        this.#report(child);
      }
      this.#reported.set(test, count + 1);
    }
    return true;
  }

  /** @param {Test} test */
  #report(test) {
    for (const parent of test.lineage.slice(1, -1)) {
      if (!this.#announced.has(parent)) print(`${indentOf(parent)}▶ ${parent.name}`);
      this.#announced.add(parent);
    }
    print(indentOf(test) + titleOf(test));
    for (const message of test.diagnostics) print(`${indentOf(test)}ℹ ${message}`);
    this.#counts[test.isSuite ? "suites" : "tests"]++;
    if (!test.isSuite) this.#counts[tallyOf(test)]++;
    if (test.failure && !test.failure.isOfSubtests) this.noteFailure(test);
  }

  /** @param {Test} test */
  noteFailure(test) {
    this.#failed.push(test);
    if (test.hasFailed) noteFailedTest(test.fullName);
  }

  /** @type {(root: Test, duration: number) => void} */
  summarize(root, duration) {
    for (const message of root.diagnostics) print(`ℹ ${message}`);
    for (const [name, count] of Object.entries(this.#counts)) print(`ℹ ${name} ${count}`);
    print(`ℹ duration_ms ${round(duration)}`);
    if (this.#failed.length > 0) print("\n✖ failing tests:");
    for (const test of this.#failed) {
      print(`\ntest at ${placeOf(test)}\n${titleOf(test)}`);
      print(inspect(test.failure?.reason).replace(/^/gm, "  "));
    }
  }
}

module.exports = { Reporter, placeOf };
