// What the `sandbox` attribute takes from a frame's documents. The browser process enforces all but the last two.
// https://html.spec.whatwg.org/multipage/browsers.html#sandboxing

const { asciiLowercase, splitOnWhitespace } = require("renderer/dom/infra");

/** As in protocol/src/frames.rs. */
const NAVIGATION = 1;
const POPUPS = 2;
const TOP_NAVIGATION = 4;
const ORIGIN = 8;
const MODALS = 16;
const PROPAGATES_TO_POPUPS = 32;
const FORMS = 64;
const SCRIPTS = 128;

/** @type {Record<string, number>} The flag that each keyword lifts. Some lift a ban on what tabscope never does. */
const KEYWORDS = {
  "allow-downloads": 0,
  "allow-forms": FORMS,
  "allow-modals": MODALS,
  "allow-popups": POPUPS,
  "allow-popups-to-escape-sandbox": PROPAGATES_TO_POPUPS,
  "allow-same-origin": ORIGIN,
  "allow-scripts": SCRIPTS,
  "allow-top-navigation": TOP_NAVIGATION,
};

/** @param {string | null} attribute */
function parseSandbox(attribute) {
  if (attribute === null) return 0;
  let flags = NAVIGATION | POPUPS | TOP_NAVIGATION | ORIGIN | MODALS | PROPAGATES_TO_POPUPS | FORMS | SCRIPTS;
  const keywords = splitOnWhitespace(asciiLowercase(attribute));
  for (let i = 0; i < keywords.length; i++) flags &= ~KEYWORDS[keywords[i]];
  return flags;
}

module.exports = { FORMS, KEYWORDS, SCRIPTS, parseSandbox };
