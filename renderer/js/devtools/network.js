// https://chromedevtools.github.io/devtools-protocol/tot/Network/: the part that a page can see.

const { settings } = require("runtime/settings");
const { fireEvent } = require("runtime/events/dispatch");

/** @type {(params: { offline: boolean }, isAtStart: boolean) => void} */
function emulateNetworkConditions({ offline }, isAtStart) {
  if (settings.isOnline === !offline) return;
  settings.isOnline = !offline;
  if (!isAtStart) fireEvent(globalThis, offline ? "offline" : "online");
}

module.exports = { emulateNetworkConditions };
