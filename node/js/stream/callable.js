// Node's stream, net and http constructors are older than `class`. Programs call them without
// `new`, and inherit from them with `Readable.call(this, options)`. A class allows neither.

const EventEmitter = require("node/events");

/** @type {object | undefined} The `this` of a call such as `Readable.call(this)` that is under way. */
let adopted;

/**
 * Stands in for EventEmitter in `super()`. What a base constructor returns becomes `this` in all the
 * constructors above it, which is how a class comes to set up an object that already exists.
 * @this {object}
 * @param {unknown} options
 */
function AdoptingEmitter(options) {
  const emitter = adopted ?? this;
  adopted = undefined;
  Reflect.apply(EventEmitter, emitter, [options]);
  return emitter;
}
Object.setPrototypeOf(AdoptingEmitter, EventEmitter);

/** @type {ProxyHandler<any>} */
const asFunction = {
  apply(Class, self, args) {
    if (!(self instanceof Class)) return new Class(...args);
    adopted = self;
    try {
      return new Class(...args);
    } finally {
      adopted = undefined;
    }
  },
};

/**
 * The public form of a class that descends from EventEmitter.
 * @template {Function} T
 * @param {T} Class
 * @returns {T}
 */
function callable(Class) {
  for (let base = Class; base !== null; base = Object.getPrototypeOf(base)) {
    if (base === /** @type {Function} */ (AdoptingEmitter)) break;
    if (Object.getPrototypeOf(base) === EventEmitter) Object.setPrototypeOf(base, AdoptingEmitter);
  }
  const proxy = new Proxy(Class, asFunction);
  Object.defineProperty(Class.prototype, "constructor", { value: proxy });
  return proxy;
}

module.exports = { callable };
