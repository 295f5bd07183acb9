// A page can break a built-in that input relies on. The command then fails with the cause, and
// the next one still gets its turn.

const native = require("renderer/native");

/** @import { Node } from "renderer/native" */
/** @import { Point } from "renderer/input/mouse" */
/** @typedef {(reason: string) => void} Fail */

/** @type {(steps: () => void, fail: Fail) => void} */
function guarded(steps, fail) {
  try {
    steps();
  } catch (error) {
    fail(`the input could not be delivered: ${require("runtime/errors/report").describeThrown(error)}`);
  }
}

/** @type {(label: string, point: Point | null, fail: Fail, steps: (hit: Node | null) => void) => void} */
function routeInput(label, point, fail, steps) {
  native.routeInput(label, point, (hit) => guarded(() => steps(hit), fail));
}

module.exports = { guarded, routeInput };
