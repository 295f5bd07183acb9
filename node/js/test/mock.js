// https://nodejs.org/api/test.html#class-mocktracker

const { markAbsent } = require("node/absent");
const { invalidArgType, invalidArgValue } = require("node/errors");
const { validateBoolean, validateFunction, validateInteger, validateObject } = require("node/validators");

/** What a mock did, and what it is to do at each later use. @template Use, Behaviour */
class History {
  /** @type {Use[]} */
  uses = [];
  /** @type {Map<number, Behaviour>} */
  #once = new Map();

  /** @param {Behaviour} usual */
  constructor(usual) {
    this.usual = usual;
  }

  /** @type {(behaviour: Behaviour, at: number | undefined, name: string) => void} */
  setOnce(behaviour, at = this.uses.length, name) {
    validateInteger(at, name, this.uses.length);
    this.#once.set(at, behaviour);
  }

  next() {
    const at = this.uses.length;
    const behaviour = this.#once.has(at) ? /** @type {Behaviour} */ (this.#once.get(at)) : this.usual;
    this.#once.delete(at);
    return behaviour;
  }
}

/** @type {(original: Function, implementation: Function, times: number, undo?: () => void) => any} */
function mockFunction(original, implementation, times, undo) {
  validateFunction(implementation, "implementation");
  if (times !== Infinity) validateInteger(times, "options.times", 1);
  /** @type {History<object, Function>} */
  const history = new History(implementation);
  const mock = {
    get calls() {
      return [...history.uses];
    },
    callCount: () => history.uses.length,
    /** @param {Function} replacement */
    mockImplementation(replacement) {
      validateFunction(replacement, "implementation");
      history.usual = replacement;
    },
    /** @type {(replacement: Function, onCall?: number) => void} */
    mockImplementationOnce(replacement, onCall) {
      validateFunction(replacement, "implementation");
      history.setOnce(replacement, onCall, "onCall");
    },
    resetCalls: () => void (history.uses = []),
    restore: undo ?? (() => void (history.usual = original)),
  };
  /** @type {(args: unknown[], self: unknown, target: Function | undefined, call: (body: Function) => unknown) => any} */
  function record(args, self, target, call) {
    const body = history.next();
    if (history.uses.length + 1 === times) mock.restore();
    let error, result;
    try {
      return (result = call(body));
    } catch (thrown) {
      throw (error = thrown);
    } finally {
      const stack = new Error();
      history.uses.push({ arguments: args, error, result, stack, target, this: target ? result : self });
    }
  }
  return new Proxy(original, {
    apply: (_, self, args) => record(args, self, undefined, (body) => Reflect.apply(body, self, args)),
    construct: (target, args, newTarget) =>
      record(args, undefined, target, (body) => Reflect.construct(body, args, newTarget)),
    get: (target, key, receiver) => (key === "mock" ? mock : Reflect.get(target, key, receiver)),
  });
}

/** @type {(object: any, name: string | symbol) => PropertyDescriptor | undefined} */
function findProperty(object, name) {
  if (Object(object) !== object) throw invalidArgType("object", "Object", object);
  if (typeof name !== "string" && typeof name !== "symbol")
    throw invalidArgType("methodName", ["string", "symbol"], name);
  let owner = object;
  while (owner && !Object.hasOwn(owner, name)) owner = Object.getPrototypeOf(owner);
  return owner ? Object.getOwnPropertyDescriptor(owner, name) : undefined;
}

/** @type {(args: any[]) => [implementation: Function | undefined, options: any]} */
const withOptionalFunction = ([first, second = {}]) =>
  typeof first === "object" && first !== null ? [undefined, first] : [first, second];

/** @type {(kind: "getter" | "setter", args: any[]) => unknown[]} */
function forAccessor(kind, args) {
  const [implementation, options] = withOptionalFunction(args);
  validateObject(options, "options");
  if (options[kind] === false) throw invalidArgValue(`options.${kind}`, false, "cannot be false");
  return [implementation, { ...options, [kind]: true }];
}

class MockTracker {
  /** @type {{ restore(): void }[]} */
  #mocks = [];
  /** @type {import("node/test/mock-timers").MockTimers | undefined} */
  #timers;

  get timers() {
    return (this.#timers ??= new (require("node/test/mock-timers").MockTimers)());
  }

  /** @param {any} mocked */
  #track(mocked) {
    this.#mocks.push(mocked.mock);
    return mocked;
  }

  /** @param {any[]} args `[original][, implementation][, options]` */
  fn(...args) {
    const [original = function () {}, ...rest] =
      typeof args[0] === "object" && args[0] ? [undefined, ...args] : args;
    validateFunction(original, "original");
    const [implementation = original, options] = withOptionalFunction(rest);
    validateObject(options, "options");
    const { times = Infinity } = options;
    return this.#track(mockFunction(original, implementation, times));
  }

  /** @type {(object: object, name: string | symbol, ...rest: any[]) => any} */
  method(object, name, ...rest) {
    const [implementation, options] = withOptionalFunction(rest);
    validateObject(options, "options");
    const { getter = false, setter = false, times = Infinity } = options;
    validateBoolean(getter, "options.getter");
    validateBoolean(setter, "options.setter");
    if (getter && setter)
      throw invalidArgValue("options.setter", setter, "cannot be used with 'options.getter'");
    const part = getter ? "get" : setter ? "set" : "value";
    // Some of the core modules' functions are accessors until they are first read.
    if (part === "value" && findProperty(object, name)?.get) Reflect.get(object, name);
    const descriptor = findProperty(object, name) ?? {};
    const original = descriptor[part];
    if (typeof original !== "function") throw invalidArgValue("methodName", original, "must be a method");
    const undo = () => void Object.defineProperty(object, name, descriptor);
    const mocked = mockFunction(original, implementation ?? original, times, undo);
    Object.defineProperty(object, name, { ...descriptor, [part]: mocked });
    return this.#track(mocked);
  }

  /** @type {(object: object, name: string | symbol, ...rest: any[]) => any} */
  getter(object, name, ...rest) {
    return this.method(object, name, ...forAccessor("getter", rest));
  }

  /** @type {(object: object, name: string | symbol, ...rest: any[]) => any} */
  setter(object, name, ...rest) {
    return this.method(object, name, ...forAccessor("setter", rest));
  }

  /** @type {(object: any, name: string | symbol, ...value: unknown[]) => any} */
  property(object, name, ...value) {
    const descriptor = findProperty(object, name);
    if (!descriptor) throw invalidArgValue("propertyName", name, "is not a property of the object");
    /** @type {History<object, unknown>} */
    const history = new History(value.length > 0 ? value[0] : object[name]);
    /** @type {(type: string, value: unknown) => unknown} */
    const record = (type, value) => (history.uses.push({ type, value, stack: new Error() }), value);
    const set = (/** @type {unknown} */ given) => {
      if (descriptor.writable === false) throw invalidArgValue("propertyName", name, "cannot be set");
      history.usual = record("set", given);
    };
    const mock = {
      get accesses() {
        return [...history.uses];
      },
      accessCount: () => history.uses.length,
      mockImplementation: set,
      /** @type {(value: unknown, onAccess?: number) => void} */
      mockImplementationOnce: (given, onAccess) => history.setOnce(given, onAccess, "onAccess"),
      resetAccesses: () => void (history.uses = []),
      restore: () => void Object.defineProperty(object, name, descriptor),
    };
    Object.defineProperty(object, name, {
      configurable: true,
      get: () => record("get", history.next()),
      set,
    });
    return this.#track(new Proxy(object, { get: (target, key) => (key === "mock" ? mock : target[key]) }));
  }

  restoreAll() {
    for (const mock of this.#mocks.toReversed()) mock.restore();
  }

  reset() {
    this.restoreAll();
    this.#mocks = [];
    this.#timers?.reset();
  }
}
markAbsent(MockTracker.prototype, "mock", ["module"]);

module.exports = { MockTracker };
