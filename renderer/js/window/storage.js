// localStorage and sessionStorage. The browser process holds the data.
// https://html.spec.whatwg.org/multipage/webstorage.html

const { storageGet, storageKeys, storageSet } = require("renderer/native");
const { Proxy, create, sort, toWellFormed } = require("runtime/intrinsics");
const {
  defineInterface,
  illegalConstructor,
  illegalInvocation,
  requireArguments,
} = require("runtime/webidl");
const { dispatchTrusted } = require("runtime/events/dispatch");
const { Event } = require("runtime/events/event");
const { Sequence } = require("renderer/dom/lists/sequence");
const { state } = require("renderer/window/document-state");

const { defineProperty, deleteProperty, get, getOwnPropertyDescriptor, ownKeys, set } = Reflect;

/** @type {Storage | undefined} */
let local;
/** @type {Storage | undefined} */
let session;

/** @param {unknown} storage */
function isSession(storage) {
  if (storage === undefined || (storage !== local && storage !== session)) throw illegalInvocation();
  return storage === session;
}

/**
 * The sorted keys of the local and the session area, so that a loop over `key(i)` asks for them once.
 * As in Chromium, another tab's change shows in them by the time of its `storage` event.
 * @type {(InstanceType<typeof Sequence> | null)[]}
 */
const knownKeys = [null, null];

/** @param {boolean} inSession */
function keysOf(inSession) {
  // A frame's or a popup's script may have changed them in this very task.
  if (state.hasRelatives) knownKeys[+inSession] = null;
  return (knownKeys[+inSession] ??= new Sequence(sort(storageKeys(inSession))));
}

/** @type {(inSession: boolean, key: string, value: string | null) => void} A null value removes the item. */
function setItem(inSession, key, value) {
  storageSet(inSession, key, value);
  const keys = knownKeys[+inSession];
  if (keys === null) return;
  const stored = toWellFormed(key);
  if (value === null) return keys.remove(stored);
  if (keys.has(stored)) return;
  const next = keys.firstAfter((other) => other > stored);
  keys.insertBefore(stored, next);
}

class Storage {
  constructor() {
    throw illegalConstructor();
  }

  get length() {
    return keysOf(isSession(this)).length;
  }

  /** @param {number} index */
  key(index) {
    requireArguments(arguments.length, 1, "Storage.key");
    return keysOf(isSession(this)).item(index >>> 0) ?? null;
  }

  /** @param {string} key */
  getItem(key) {
    requireArguments(arguments.length, 1, "Storage.getItem");
    return storageGet(isSession(this), `${key}`);
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  setItem(key, value) {
    requireArguments(arguments.length, 2, "Storage.setItem");
    setItem(isSession(this), `${key}`, `${value}`);
  }

  /** @param {string} key */
  removeItem(key) {
    requireArguments(arguments.length, 1, "Storage.removeItem");
    setItem(isSession(this), `${key}`, null);
  }

  clear() {
    storageSet(isSession(this), null, null);
    knownKeys[+isSession(this)] = null;
  }
}
defineInterface(Storage);

/**
 * An object whose properties are the area's items, except those that a member of Storage hides.
 * @param {boolean} inSession
 * @returns {Storage}
 */
function createStorage(inSession) {
  storageGet(inSession, ""); // Throws where the origin may have no storage.
  const object = create(Storage.prototype);
  /** @type {(key: string | symbol) => string | null} */
  const item = (key) => (typeof key === "string" && !(key in object) ? storageGet(inSession, key) : null);
  /** @type {(key: string, value: string | null) => true} */
  const store = (key, value) => {
    setItem(inSession, key, value);
    return true;
  };

  return new Proxy(object, {
    get: (_, key, receiver) => item(key) ?? get(object, key, receiver),
    set: (_, key, value) => (typeof key === "string" ? store(key, `${value}`) : set(object, key, value)),
    has: (_, key) => key in object || item(key) !== null,
    deleteProperty: (_, key) => (typeof key === "string" ? store(key, null) : deleteProperty(object, key)),
    defineProperty(_, key, descriptor) {
      if (typeof key !== "string") return defineProperty(object, key, descriptor);
      return !descriptor.get && !descriptor.set && store(key, `${descriptor.value}`);
    },
    getOwnPropertyDescriptor(_, key) {
      const value = item(key);
      if (value === null) return getOwnPropertyDescriptor(object, key);
      return { value, writable: true, enumerable: true, configurable: true };
    },
    ownKeys: () => [...keysOf(inSession).toArray(), ...ownKeys(object)],
    preventExtensions: () => false,
  });
}

const localStorage = () => (local ??= createStorage(false));
const sessionStorage = () => (session ??= createStorage(true));

/** @type {(value: unknown) => string | null} */
const toNullableString = (value) => (value === undefined || value === null ? null : `${value}`);

class StorageEvent extends Event {
  #key;
  #newValue;
  #oldValue;
  #storageArea;
  #url;

  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "StorageEvent");
    super(type, init);
    this.#key = toNullableString(init?.key);
    this.#newValue = toNullableString(init?.newValue);
    this.#oldValue = toNullableString(init?.oldValue);
    this.#storageArea = init?.storageArea ?? null;
    this.#url = `${init?.url ?? ""}`;
  }

  get key() {
    return this.#key;
  }

  get oldValue() {
    return this.#oldValue;
  }

  get newValue() {
    return this.#newValue;
  }

  get url() {
    return this.#url;
  }

  get storageArea() {
    return this.#storageArea;
  }
}
defineInterface(StorageEvent);

/** @type {import("renderer/native").PageHooks["storageChanged"]} */
function storageChanged(key, oldValue, newValue, url, inSession) {
  if (oldValue === null || newValue === null) knownKeys[+inSession] = null;
  const init = { key, oldValue, newValue, url, storageArea: inSession ? sessionStorage() : localStorage() };
  dispatchTrusted(globalThis, new StorageEvent("storage", init));
}

module.exports = { Storage, StorageEvent, localStorage, sessionStorage, storageChanged };
