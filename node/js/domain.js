// Routes errors to the domain in whose async context they happen. https://nodejs.org/api/domain.html

const process = require("node/process");
const { currentContext, enterContext } = require("runtime/async-context");

/** @type {any} */
const EventEmitter = require("node/events");

/** The key under which an async context holds the domains that have been entered, innermost last. */
const ENTERED = {};

const entered = () => /** @type {Domain[]} */ (currentContext()?.get(ENTERED) ?? []);
/** @param {Domain[]} domains */
const setEntered = (domains) => enterContext(new Map(currentContext()).set(ENTERED, domains));
/** @type {(object: object, domain: Domain | null) => void} */
const setDomain = (object, domain) =>
  void Reflect.defineProperty(object, "domain", { value: domain, writable: true, configurable: true });

/** @type {(domain: Domain, error: unknown, details: object) => boolean} */
function handle(domain, error, details) {
  if (typeof error === "object" && error !== null) {
    setDomain(error, domain);
    for (const [name, value] of Object.entries(details)) Reflect.set(error, name, value);
  }
  // What its listeners throw is for the domains around it.
  const outer = entered();
  domain.exit();
  domain.emit("error", error);
  setEntered(outer);
  return true;
}

class Domain extends EventEmitter {
  /** @type {any[]} */
  members = [];

  enter() {
    setEntered([...entered(), this]);
  }

  exit() {
    const index = entered().lastIndexOf(this);
    if (index >= 0) setEntered(entered().slice(0, index));
  }

  /** @param {any} emitter */
  add(emitter) {
    emitter.domain?.remove(emitter);
    setDomain(emitter, this);
    this.members.push(emitter);
  }

  /** @param {any} emitter */
  remove(emitter) {
    setDomain(emitter, null);
    this.members = this.members.filter((member) => member !== emitter);
  }

  /** @type {(callback: Function, ...args: unknown[]) => any} */
  run(callback, ...args) {
    return this.bind(callback).apply(this, args);
  }

  /** @param {Function} callback After a throw the domain stays entered, so that it gets the error. */
  bind(callback) {
    const [enter, exit] = [() => this.enter(), () => this.exit()];
    /** @type {(this: unknown, ...args: unknown[]) => any} */
    function bound(...args) {
      enter();
      const result = Reflect.apply(callback, this, args);
      exit();
      return result;
    }
    setDomain(bound, this);
    return bound;
  }

  /** @param {Function} callback It gets no first argument: an error there goes to the domain. */
  intercept(callback) {
    const bound = this.bind(callback);
    const report = (/** @type {Error} */ error) =>
      handle(this, error, { domainBound: callback, domainThrown: false });
    /** @type {(this: unknown, error: unknown, ...args: unknown[]) => unknown} */
    function intercepted(error, ...args) {
      return error instanceof Error ? void report(error) : bound.apply(this, args);
    }
    return intercepted;
  }
}

const { emit } = EventEmitter.prototype;

/** @type {(this: any, ...args: any[]) => boolean} */
EventEmitter.prototype.emit = function (...args) {
  const [event, error] = args;
  if (this === process && event === "uncaughtException") {
    const listening = entered().findLast((domain) => domain.listenerCount("error") > 0);
    if (listening) return handle(listening, error, { domainThrown: true });
  }
  const domain = this === process ? undefined : this.domain;
  if (!(domain instanceof Domain)) return emit.apply(this, args);
  if (event !== "error" || this.listenerCount("error") > 0) return domain.bind(emit).apply(this, args);
  const given = error || require("node/errors").codedError(Error, "ERR_UNHANDLED_ERROR", "Unhandled error.");
  return !handle(domain, given, { domainEmitter: this, domainThrown: false });
};

const create = () => new Domain();
const active = { get: () => entered().at(-1) ?? null, enumerable: true, configurable: true };
Object.defineProperty(process, "domain", active);

module.exports = Object.defineProperty({ Domain, create, createDomain: create }, "active", active);
