// Another origin's window and location, which show only a short list of properties. It makes no difference here
// whether that window is in this process.
// https://html.spec.whatwg.org/multipage/nav-history-apis.html#cross-origin-objects

const { origin } = require("runtime/native");
const { callIn, withCaller } = require("renderer/native");
const { Proxy, Symbol, apply, create, keys } = require("runtime/intrinsics");
const { INTERFACE, domException } = require("runtime/webidl");
const relatives = require("renderer/frames/relatives");

const { hasInstance, isConcatSpreadable, toStringTag } = Symbol;
/** Code that handles any value looks for these, so they read as undefined. */
const HARMLESS_KEYS = ["then", toStringTag, hasInstance, isConcatSpreadable];

/** @type {(name: string, verb: string, key: string | symbol) => Error} */
function refusal(name, verb, key) {
  const what = typeof key === "string" ? `a named property '${key}'` : "a property";
  const why = `Blocked a frame with origin "${origin()}" from accessing a cross-origin frame.`;
  return domException(
    "SecurityError",
    `Failed to ${verb} ${what} ${verb === "read" ? "from" : "on"} '${name}': ${why}`,
  );
}

/**
 * @param {string} name
 * @param {Record<string, any>} members Each is a property descriptor.
 * @param {(caller: number, url: unknown) => void} navigate What the one member that can be set does.
 * @param {{ find(key: string): unknown, count(): number }} [children]
 */
function createCrossOriginObject(name, members, navigate, children) {
  /** @type {(key: string | symbol) => any} */
  function describe(key) {
    const member = typeof key === "string" ? members[key] : undefined;
    if (member) return { __proto__: null, ...member, configurable: true };
    const child = typeof key === "string" ? children?.find(key) : undefined;
    const isIndex = child !== undefined && `${Number(key)}` === key;
    if (child !== undefined || HARMLESS_KEYS.includes(key))
      return { __proto__: null, value: child, enumerable: isIndex, configurable: true };
    throw refusal(name, "read", key);
  }
  /** @type {(verb: string) => (target: object, key: string | symbol) => never} */
  const refuse = (verb) => (_, key) => {
    throw refusal(name, verb, key);
  };

  return new Proxy(create(null), {
    // @ts-expect-error A handler must not inherit traps from a page's Object.prototype.
    __proto__: null,
    get(_, key) {
      // Glue looks for its private slots in any value.
      if (typeof key === "symbol") return key === INTERFACE ? name : undefined;
      const { get, set, value } = describe(key);
      if (set && !get) throw refusal(name, "read", key);
      return get ? get() : value;
    },
    set: withCaller("set", 3, (caller, _, key, value) => {
      if (!members[key]?.set) throw refusal(name, "set", key);
      navigate(caller, value);
      return true;
    }),
    has: (_, key) => describe(key) !== undefined,
    getOwnPropertyDescriptor: (_, key) => describe(key),
    ownKeys() {
      const indices = [];
      for (let i = 0; i < (children?.count() ?? 0); i++) indices[i] = `${i}`;
      return [...indices, ...keys(members), ...HARMLESS_KEYS];
    },
    defineProperty: refuse("set"),
    deleteProperty: refuse("delete"),
    getPrototypeOf: () => null,
    setPrototypeOf: (_, prototype) => prototype === null,
    preventExtensions: () => false,
  });
}

/**
 * A function that has the glue of its caller's realm do the work, since it is the caller who acts.
 * @type {(name: string, module: string, steps: string, ...first: unknown[]) => (...rest: unknown[]) => any}
 */
const forCaller = (name, module, steps, ...first) =>
  withCaller(name, 1, (caller, ...rest) =>
    apply(callIn, undefined, [caller, module, steps, ...first, ...rest]),
  );

/** @param {number} id */
function createCrossOriginWindow(id) {
  const TARGETS = "renderer/frames/targets";
  /** @type {(caller: number, url: unknown) => void} */
  const navigate = (caller, url) => callIn(caller, TARGETS, "navigateByLocation", id, false, url);
  const set = withCaller("set href", 1, navigate);
  const location = createCrossOriginObject(
    "Location",
    {
      __proto__: null,
      href: { set },
      replace: { value: forCaller("replace", TARGETS, "navigateByLocation", id, true) },
    },
    navigate,
  );
  const self = { get: () => relatives.windowOf(id) };
  const members = {
    __proto__: null,
    window: self,
    self,
    location: { get: () => location, set },
    close: { value: forCaller("close", TARGETS, "closeNavigable", id) },
    closed: { get: () => relatives.isClosed(id) },
    // Every tab counts as being in front, and another origin may not move the focus between frames.
    focus: { value() {} },
    blur: { value() {} },
    frames: self,
    length: { get: () => relatives.childrenOf(id).length },
    top: { get: () => relatives.topWindow(id) },
    opener: { get: () => relatives.openerWindow(id) },
    parent: { get: () => relatives.parentWindow(id) },
    postMessage: { value: forCaller("postMessage", "renderer/window/post-message", "postTo", id) },
  };
  const children = {
    find: (/** @type {string} */ key) => relatives.childWindow(id, key),
    count: () => relatives.childrenOf(id).length,
  };
  return createCrossOriginObject("Window", members, navigate, children);
}

module.exports = { createCrossOriginWindow };
