// Finds the observers of a change, and delivers their records in one microtask.
// https://dom.spec.whatwg.org/#mutation-observers

const native = require("renderer/native");
const { queueMicrotask } = require("runtime/intrinsics");
const { privateSymbol, runCallback } = require("runtime/native");
const { fireEvent } = require("runtime/events/dispatch");
const { filter, find, includes, indexOf, splice } = require("renderer/dom/infra");
const { createRecord } = require("renderer/dom/mutation-record");
const { setWatchers, watchers } = require("renderer/dom/watchers");

/** @import { Node } from "renderer/native" */
/** @import { Change } from "renderer/dom/mutation-record" */

/**
 * @typedef {object} Options
 * @property {boolean} childList
 * @property {boolean} attributes
 * @property {boolean} characterData
 * @property {boolean} subtree
 * @property {boolean} attributeOldValue
 * @property {boolean} characterDataOldValue
 * @property {string[] | undefined} attributeFilter
 *
 * @typedef {object} Observer
 * @property {object} object The MutationObserver.
 * @property {Function} callback
 * @property {number} age Its place in the order of creation.
 * @property {object[]} records
 * @property {Link | null} link Shared by its registrations.
 * @property {Link | null} transientLink Shared by those that last until the next delivery.
 *
 * An observer keeps no list of its nodes, which would keep them alive. It ends its registrations
 * by cutting the link that they share.
 * @typedef {{ observer: Observer | null }} Link
 * @typedef {{ link: Link, options: Options, source: Registration | null }} Registration
 */

const REGISTRATIONS = privateSymbol("registered observers");
const IS_SIGNALED = privateSymbol("is signaled");

/** @type {any[]} */
const NONE = [];

let observing = 0;

/** @type {Observer[]} Those with something to deliver, oldest first. */
let pending = [];

/** @type {Node[]} The slots that get `slotchange` in the same microtask. */
let signaledSlots = [];

/** @type {(registration: Registration) => boolean} */
const isInForce = ({ link, options, source }) =>
  link.observer !== null && (source === null || source.options === options);

/** @type {(node: Node, registration: Registration) => void} */
function register(node, registration) {
  const registrations = filter(node[REGISTRATIONS] ?? NONE, isInForce);
  registrations[registrations.length] = registration;
  node[REGISTRATIONS] = registrations;
}

function countObserver() {
  if (observing++ === 0) setWatchers({ observers: module.exports });
}

/** @type {(observer: Observer, node: Node, options: Options) => void} */
function observe(observer, node, options) {
  if (observer.link === null) countObserver();
  // Another window makes the changes to its own nodes, so from now on it looks for observers too.
  if (watchers.realms)
    native.callIn(native.foreignOwner(node), "renderer/dom/mutation-queue", "countObserver");
  const link = (observer.link ??= { observer });
  const existing = find(node[REGISTRATIONS] ?? NONE, (registration) => registration.link === link);
  if (existing) existing.options = options;
  else register(node, { link, options, source: null });
}

/** @param {Observer} observer */
function disconnect(observer) {
  observer.records = [];
  endTransientRegistrations(observer);
  if (observer.link === null) return;
  observer.link.observer = null;
  observer.link = null;
  if (--observing === 0) setWatchers({ observers: null });
}

/** @param {Observer} observer */
function endTransientRegistrations(observer) {
  if (observer.transientLink !== null) observer.transientLink.observer = null;
  observer.transientLink = null;
}

/**
 * Those who observe a subtree keep hearing of a node that left it, until their next delivery.
 * @type {(node: Node, parent: Node) => void}
 */
function addTransientObservers(node, parent) {
  for (let ancestor = parent; ancestor !== null; ancestor = native.parent(ancestor)) {
    /** @type {Registration[]} */
    const registrations = ancestor[REGISTRATIONS] ?? NONE;
    for (let i = 0; i < registrations.length; i++) {
      const registration = registrations[i];
      const { link, options, source } = registration;
      if (!options.subtree || !isInForce(registration)) continue;
      const observer = /** @type {Observer} */ (link.observer);
      register(node, {
        link: (observer.transientLink ??= { observer }),
        options,
        source: source ?? registration,
      });
      schedule(observer);
    }
  }
}

/** @type {(options: Options, change: Change) => boolean} */
function wants(options, { type, name, namespace }) {
  if (!options[type]) return false;
  if (type !== "attributes" || !options.attributeFilter) return true;
  return namespace === null && includes(options.attributeFilter, name);
}

/**
 * https://dom.spec.whatwg.org/#queue-a-mutation-record
 * @type {(change: Change, oldValue: string | null) => void}
 */
function queueRecord(change, oldValue) {
  /** @type {Observer[]} */
  const interested = [];
  /** @type {(string | null)[]} */
  const oldValues = [];
  for (let node = change.target; node !== null; node = native.parent(node)) {
    /** @type {Registration[] | undefined} */
    const registrations = node[REGISTRATIONS];
    if (registrations === undefined) continue;
    for (let i = 0; i < registrations.length; i++) {
      const { link, options } = registrations[i];
      if (!isInForce(registrations[i]) || !(options.subtree || node === change.target)) continue;
      if (!wants(options, change)) continue;
      let index = indexOf(interested, link.observer);
      if (index < 0) interested[(index = interested.length)] = /** @type {Observer} */ (link.observer);
      if (change.type === "attributes" ? options.attributeOldValue : options.characterDataOldValue) {
        oldValues[index] = oldValue;
      }
    }
  }
  for (let i = 0; i < interested.length; i++) {
    const { records } = interested[i];
    records[records.length] = createRecord(change, oldValues[i] ?? null);
    schedule(interested[i]);
  }
}

/** @type {(target: Node, added: Node[], removed: Node[], previous: Node | null, next: Node | null) => void} */
function queueTreeRecord(target, added, removed, previous, next) {
  queueRecord(
    { type: "childList", target, added, removed, previous, next, name: null, namespace: null },
    null,
  );
}

/** @type {(type: Change["type"], target: Node, name: string | null, namespace: string | null) => Change} */
const valueChange = (type, target, name, namespace) => ({
  type,
  target,
  added: NONE,
  removed: NONE,
  previous: null,
  next: null,
  name,
  namespace,
});

/** @type {(target: Node, name: string, namespace: string | null, oldValue: string | null) => void} */
function queueAttributeRecord(target, name, namespace, oldValue) {
  queueRecord(valueChange("attributes", target, name, namespace), oldValue);
}

/** @type {(target: Node, oldValue: string) => void} */
function queueDataRecord(target, oldValue) {
  queueRecord(valueChange("characterData", target, null, null), oldValue);
}

/**
 * The first change queues the microtask, which fixes its place among promise reactions. As in
 * Chromium, observers are then called in the order in which they were made.
 * @param {Observer} observer
 */
function schedule(observer) {
  if (includes(pending, observer)) return;
  queueNotification();
  let index = pending.length;
  while (index > 0 && pending[index - 1].age > observer.age) index--;
  splice(pending, index, 0, observer);
}

/**
 * https://dom.spec.whatwg.org/#signal-a-slot-change
 * @param {Node[]} slots
 */
function signalSlotChanges(slots) {
  queueNotification();
  for (let i = 0; i < slots.length; i++) {
    if (!slots[i][IS_SIGNALED]) signaledSlots[signaledSlots.length] = slots[i];
    slots[i][IS_SIGNALED] = true;
  }
}

function queueNotification() {
  if (pending.length + signaledSlots.length === 0) queueMicrotask(notifyMutationObservers);
}

/** https://dom.spec.whatwg.org/#notify-mutation-observers */
function notifyMutationObservers() {
  const observers = pending;
  const slots = signaledSlots;
  pending = [];
  signaledSlots = [];
  for (let i = 0; i < slots.length; i++) slots[i][IS_SIGNALED] = false;
  for (let i = 0; i < observers.length; i++) {
    const { callback, object, records } = observers[i];
    observers[i].records = [];
    endTransientRegistrations(observers[i]);
    if (records.length > 0) runCallback(callback, object, records, object);
  }
  for (let i = 0; i < slots.length; i++) fireEvent(slots[i], "slotchange", { bubbles: true });
}

module.exports = {
  addTransientObservers,
  countObserver,
  disconnect,
  observe,
  queueAttributeRecord,
  queueDataRecord,
  queueTreeRecord,
  signalSlotChanges,
};
