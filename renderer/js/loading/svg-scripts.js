// <script> inside <svg>. The parser does not stop at one, so it runs when the parser next stops:
// in its turn among the scripts, but with more of the document in place.

const native = require("renderer/native");
const { SVG_NS } = require("renderer/dom/names");
const { clearForceAsync, prepareInsertedScript } = require("renderer/loading/scripts");

function runParsedSvgScripts() {
  const scripts = native.querySelectorAll(native.mainDocument(), "svg script");
  for (let i = 0; i < scripts.length; i++) {
    if (native.namespace(scripts[i]) !== SVG_NS) continue;
    clearForceAsync(scripts[i]);
    prepareInsertedScript(scripts[i]);
  }
}

module.exports = { runParsedSvgScripts };
