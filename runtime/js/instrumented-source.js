// Instrumentation adds probes to a page's source. A function must still show the text that its
// author wrote: pages start workers from it, and libraries read parameter names out of it.

const { stripProbes } = require("runtime/native");
const { defineProperty, functionToString } = require("runtime/intrinsics");

function hideProbes() {
  const engineToString = Function.prototype.toString;
  const { toString } = {
    /** @returns {string} */
    toString() {
      return stripProbes(functionToString(this === toString ? engineToString : this));
    },
  };
  defineProperty(Function.prototype, "toString", { value: toString });
}

module.exports = { hideProbes };
