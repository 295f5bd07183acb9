// `navigator.geolocation`, which a page has once a driver has given it a place or the permission.
// https://w3c.github.io/geolocation/

const { queueTask, runCallback } = require("runtime/native");
const { Date, Map, TypeError, mapForEach, mapSet, uncurry } = require("runtime/intrinsics");
const { INTERNAL, defineInterface, defineMembers, failedTo, requireInternal } = require("runtime/webidl");
const { stateOf } = require("renderer/devtools/emulation/permissions");
const { Navigator } = require("renderer/window/navigator");

const CODES = { PERMISSION_DENIED: 1, POSITION_UNAVAILABLE: 2, TIMEOUT: 3 };
const UNKNOWN = { altitude: null, altitudeAccuracy: null, heading: null, speed: null };

const { now } = Date;
const mapDelete = uncurry(Map.prototype.delete);

/** @type {{ latitude?: number, accuracy?: number }} */
let place = {};
/** @type {Map<number, () => void>} */
const watches = new Map();
let lastWatch = 0;

/** @type {(method: string, onPosition: unknown, onError: unknown) => () => void} */
function reporter(method, onPosition, onError) {
  if (typeof onPosition !== "function")
    throw new TypeError(`${failedTo(`Geolocation.${method}`)}: parameter 1 is not of type 'Function'.`);
  /** @type {(code: number, message: string) => void} */
  const fail = (code, message) =>
    void (typeof onError === "function" && runCallback(onError, undefined, { ...CODES, code, message }));
  return () => {
    if (stateOf("geolocation") !== "granted") fail(CODES.PERMISSION_DENIED, "User denied Geolocation");
    else if (place.latitude === undefined) fail(CODES.POSITION_UNAVAILABLE, "Position unavailable");
    else runCallback(onPosition, undefined, { coords: { ...UNKNOWN, ...place }, timestamp: now() });
  };
}

/** @param {() => void} report */
const reportSoon = (report) => void queueTask("dom-manipulation", "geolocation", report);

class Geolocation {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
  }

  /** @type {(onPosition: unknown, onError?: unknown) => void} */
  getCurrentPosition(onPosition, onError = undefined) {
    reportSoon(reporter("getCurrentPosition", onPosition, onError));
  }

  /** @type {(onPosition: unknown, onError?: unknown) => number} */
  watchPosition(onPosition, onError = undefined) {
    const report = reporter("watchPosition", onPosition, onError);
    const id = ++lastWatch;
    const reportIfWatched = () => void (watches.has(id) && report());
    mapSet(watches, id, reportIfWatched);
    reportSoon(reportIfWatched);
    return id;
  }

  /** @param {number} id */
  clearWatch(id) {
    mapDelete(watches, +id);
  }
}
defineInterface(Geolocation);

const geolocation = new Geolocation(INTERNAL);

defineMembers(Navigator.prototype, {
  get geolocation() {
    return geolocation;
  },
});

/** @param {{ latitude?: number }} coordinates */
function moveTo(coordinates) {
  place = { accuracy: 0, ...coordinates };
  mapForEach(watches, reportSoon);
}

module.exports = { moveTo };
