// A page can break a built-in that input relies on. The command then fails with the cause, and
// the next one still gets its turn.

const native = require("renderer/native");
const { IS_SVG, elementsAt } = require("renderer/rendering/forced-layout");

/** @import { Node } from "renderer/native" */
/** @import { Point } from "renderer/input/mouse" */
/** @import { Label } from "runtime/native" */
/** @typedef {[key: string, values: Record<string, string>]} Refusal An entry of the catalogue, and what fills it in. */
/** @typedef {(reason: Refusal) => void} Fail */

/** @type {(steps: () => void, fail: Fail) => void} */
function guarded(steps, fail) {
  try {
    steps();
  } catch (error) {
    fail(["command.undelivered", { error: require("runtime/errors/report").describeThrown(error) }]);
  }
}

/** @type {(label: Label, point: Point | null, fail: Fail, steps: (hit: Node | null) => void) => void} */
function routeInput(label, point, fail, steps) {
  native.routeInput(label, point, (hit) =>
    guarded(() => steps(point && hit?.[IS_SVG] ? elementsAt(point[0], point[1])[0] : hit), fail),
  );
}

module.exports = { guarded, routeInput };
