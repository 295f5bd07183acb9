// `navigator.permissions`, which a page has once a driver has granted or reset any.
// https://w3c.github.io/permissions/

const { origin } = require("runtime/native");
const { Set, TypeError, includes, setAdd, setForEach } = require("runtime/intrinsics");
const { INTERNAL, defineInterface, defineMembers, requireInternal } = require("runtime/webidl");
const { fireEvent } = require("runtime/events/dispatch");
const { EventTarget } = require("runtime/events/event-target");
const { defineEventHandlers } = require("runtime/events/handlers");
const { Navigator } = require("renderer/window/navigator");

/** @type {Record<string, string>} The protocol's name for each. */
const TYPES = /** @type {any} */ ({
  __proto__: null,
  accelerometer: "sensors",
  "background-sync": "backgroundSync",
  camera: "videoCapture",
  "clipboard-read": "clipboardReadWrite",
  "clipboard-write": "clipboardSanitizedWrite",
  geolocation: "geolocation",
  gyroscope: "sensors",
  "local-fonts": "localFonts",
  magnetometer: "sensors",
  microphone: "audioCapture",
  midi: "midi",
  notifications: "notifications",
  "payment-handler": "paymentHandler",
  "screen-wake-lock": "wakeLockScreen",
  "storage-access": "storageAccess",
});

/** @type {string[] | undefined} Once some are granted, the rest are denied. */
let granted;
/** @type {Set<() => void>} */
const observers = new Set();

/** @param {string} name */
const stateOf = (name) => (granted ? (includes(granted, TYPES[name]) ? "granted" : "denied") : "prompt");

class PermissionStatus extends EventTarget {
  #name;
  #state;

  /** @param {unknown} key */
  constructor(key = undefined, name = "") {
    requireInternal(key);
    super();
    this.#name = name;
    this.#state = stateOf(name);
    setAdd(observers, () => {
      if (this.#state === stateOf(name)) return;
      this.#state = stateOf(name);
      fireEvent(this, "change");
    });
  }

  get name() {
    return this.#name;
  }

  get state() {
    return this.#state;
  }
}
defineInterface(PermissionStatus);
defineEventHandlers(PermissionStatus.prototype, ["change"]);

class Permissions {
  /** @param {unknown} key */
  constructor(key = undefined) {
    requireInternal(key);
  }

  /** @param {any} descriptor */
  async query(descriptor) {
    const name = `${descriptor?.name}`;
    if (!(name in TYPES))
      throw new TypeError(
        `Failed to execute 'query' on 'Permissions': '${name}' is not a valid PermissionName.`,
      );
    return new PermissionStatus(INTERNAL, name);
  }
}
defineInterface(Permissions);

const permissions = new Permissions(INTERNAL);

defineMembers(Navigator.prototype, {
  get permissions() {
    return permissions;
  },
});

/** @param {Record<string, string[] | undefined>} grants By origin, with "*" for all. */
function setGrants(grants) {
  granted = grants[origin()] ?? grants["*"];
  setForEach(observers, (/** @type {() => void} */ observe) => observe());
}

module.exports = { setGrants, stateOf };
