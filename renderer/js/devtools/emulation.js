// The Emulation domain, as one document follows it. Each frame gets the same calls as its page.
// https://chromedevtools.github.io/devtools-protocol/tot/Emulation/

const native = require("renderer/native");
const { intlNatives } = require("runtime/native");
const { Promise, create, map, replaceAll, split, trim } = require("runtime/intrinsics");
const { fireEvent } = require("runtime/events/dispatch");
const { hasListeners } = require("runtime/events/listeners");
const { settings } = require("runtime/settings");
const { ProtocolError } = require("renderer/devtools/channel");
const { isUpdateDue, prepareToPaint, requestUpdate, steps } = require("renderer/rendering/update");
const { state } = require("renderer/window/document-state");

const TOUCH_FEATURES = { hover: "none", "any-hover": "none", pointer: "coarse", "any-pointer": "coarse" };

/**
 * A size or a factor of 0 is not overridden.
 * @typedef {{ width?: number, height?: number, deviceScaleFactor?: number, mobile?: boolean, screenWidth?: number,
 *   screenHeight?: number, screenOrientation?: { type: string, angle: number } }} Metrics
 */

let windowSize = state.tab;
/** @type {Metrics} */
let metrics = {};
let isPrint = false;
/** @type {Record<string, string>} */
let preferences = {};

function updateMedia() {
  const { width, height } = state.screen ?? state.tab;
  const features = { __proto__: null, ...(state.touchPoints > 0 && TOUCH_FEATURES), ...preferences };
  native.emulateMedia(isPrint, /** @type {any} */ (features), [width, height, state.pixelRatio]);
  state.mediaChanges++;
  if (steps.reportMediaQueryChanges) requestUpdate();
}

/** @type {(size: { width: number, height: number }, isAtStart: boolean) => void} */
function resizeViewport({ width, height }, isAtStart) {
  if (width === state.width && height === state.height) return;
  state.width = width;
  state.height = height;
  native.resizeTab(width, height);
  if (isAtStart) return;
  steps.runResizeSteps = () => {
    steps.runResizeSteps = undefined;
    fireEvent(globalThis, "resize");
    steps.resizeVisualViewport?.();
  };
  if (hasListeners(globalThis, "resize") || steps.resizeVisualViewport) requestUpdate();
}

/** @param {boolean} isAtStart */
function updateSize(isAtStart) {
  state.tab = { width: metrics.width || windowSize.width, height: metrics.height || windowSize.height };
  if (!state.isFrame) resizeViewport(state.tab, isAtStart);
  updateMedia();
}

/** @type {(size: { width: number, height: number }, isAtStart: boolean) => void} */
function resizeWindow(size, isAtStart) {
  windowSize = size;
  updateSize(isAtStart);
}

/** @type {(params: Metrics, isAtStart: boolean) => void} */
function setDeviceMetricsOverride(params, isAtStart) {
  const { screenWidth, screenHeight, screenOrientation, mobile = false } = (metrics = params);
  state.screen = screenWidth && screenHeight ? { width: screenWidth, height: screenHeight } : undefined;
  state.pixelRatio = metrics.deviceScaleFactor || 1;
  if (mobile) require("renderer/devtools/emulation/orientation").turnScreen(isAtStart, screenOrientation);
  updateSize(isAtStart);
}

/** @param {{ media?: string, features?: { name: string, value: string }[] }} params */
function setEmulatedMedia({ media, features = [] }) {
  isPrint = media === "print";
  preferences = create(null);
  for (let i = 0; i < features.length; i++) {
    if (features[i].value) preferences[features[i].name] = features[i].value;
  }
  // The standard has dropped this value, and takes it as `light`.
  if (preferences["prefers-color-scheme"] === "no-preference") delete preferences["prefers-color-scheme"];
  updateMedia();
}

/** @param {{ enabled: boolean, maxTouchPoints?: number }} params */
function setTouchEmulationEnabled({ enabled, maxTouchPoints = 1 }) {
  state.touchPoints = enabled ? maxTouchPoints : 0;
  if (enabled) require("renderer/devtools/emulation/touch-handlers");
  updateMedia();
}

/** @param {{ enabled: boolean }} params */
function setFocusEmulationEnabled({ enabled }) {
  state.isFocusEmulated = enabled;
}

/** @param {{ value: boolean }} params */
function setScriptExecutionDisabled({ value }) {
  state.isScriptingDisabled = value;
}

/** @param {{ userAgent: string, acceptLanguage?: string, platform?: string }} params */
function setUserAgentOverride({ userAgent, acceptLanguage, platform }) {
  const languages = acceptLanguage
    ? map(split(acceptLanguage, ","), (range) => trim(split(range, ";")[0]))
    : undefined;
  settings.emulated = { ...settings.emulated, userAgent, languages, platform };
}

/** @param {{ locale?: string }} params */
function setLocaleOverride({ locale: name }) {
  // ICU writes "en_US".
  const locale = name ? intlNatives().canonicalizeLocale(replaceAll(name, "_", "-")) : undefined;
  if (name && !locale) throw new ProtocolError("Invalid locale name");
  settings.emulated = { ...settings.emulated, locale };
}

/** @param {{ timezoneId: string }} params */
function setTimezoneOverride({ timezoneId }) {
  const timeZone = timezoneId ? intlNatives().canonicalTimeZone(timezoneId) : undefined;
  if (timezoneId && !timeZone) throw new ProtocolError("Invalid timezone id");
  native.emulateTimeZone(timeZone);
  settings.emulated = { ...settings.emulated, timeZone };
  if (timeZone) require("renderer/devtools/emulation/zone-names");
}

/** @param {{ latitude?: number }} params */
function setGeolocationOverride(params) {
  require("renderer/devtools/emulation/geolocation").moveTo(params);
}

/** @param {Record<string, string[]>} grants By origin, with "*" for all. */
function setPermissions(grants) {
  require("renderer/devtools/emulation/geolocation");
  require("renderer/devtools/emulation/permissions").setGrants(grants);
}

/** Where the viewport is in the document, and how large both are. */
function measureViewport() {
  const { measure, rootElement } = require("renderer/rendering/forced-layout");
  const root = rootElement();
  const box = root && measure(root);
  const { width, height, pixelRatio } = state;
  return {
    x: box?.scrollLeft ?? 0,
    y: box?.scrollTop ?? 0,
    width,
    height,
    contentWidth: box?.scrollWidth ?? width,
    contentHeight: box?.scrollHeight ?? height,
    pixelRatio,
  };
}

/** Draws what has changed since the last frame, and runs none of the page's callbacks. */
function draw() {
  prepareToPaint();
  native.drawFrame();
  return measureViewport();
}

/** As in Chromium, a picture is of the next frame, so that events of animations and observers have had their effect. */
function prepareToCapture() {
  if (state.isFrame) return draw();
  requestUpdate();
  if (!isUpdateDue()) return draw();
  const earlier = steps.capture;
  return new Promise((resolve) => {
    steps.capture = () => {
      steps.capture = undefined;
      earlier?.();
      resolve(draw());
    };
  });
}

module.exports = {
  measureViewport,
  prepareToCapture,
  resizeWindow,
  setDeviceMetricsOverride,
  setEmulatedMedia,
  setFocusEmulationEnabled,
  setGeolocationOverride,
  setLocaleOverride,
  setPermissions,
  setScriptExecutionDisabled,
  setTimezoneOverride,
  setTouchEmulationEnabled,
  setUserAgentOverride,
};
