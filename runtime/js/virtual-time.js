// On virtual time, `Date` reads the event loop's clock.

const { now, timeOrigin } = require("runtime/native");
const { construct, defineProperty, uncurry } = require("runtime/intrinsics");

const { floor } = Math;

/** @type {(object: object, name: string, value: unknown) => void} */
function defineBuiltIn(object, name, value) {
  defineProperty(object, name, { value, writable: true, configurable: true });
}

/**
 * @param {DateConstructor} EngineDate
 * @param {() => number} currentTime
 */
function dateOnClock(EngineDate, currentTime) {
  const dateToString = uncurry(EngineDate.prototype.toString);
  /** @param {unknown[]} args */
  function Date(...args) {
    if (new.target === undefined) return dateToString(new EngineDate(currentTime()));
    return construct(EngineDate, args.length === 0 ? [currentTime()] : args, new.target);
  }
  defineProperty(Date, "length", { value: EngineDate.length });
  defineProperty(Date, "prototype", { value: EngineDate.prototype, writable: false });

  const methods = { now: () => currentTime() };
  defineBuiltIn(Date, "now", methods.now);
  defineBuiltIn(Date, "parse", EngineDate.parse);
  defineBuiltIn(Date, "UTC", EngineDate.UTC);
  return Date;
}

function installVirtualDate(global = globalThis) {
  const Date = dateOnClock(global.Date, () => floor(timeOrigin() + now()));
  defineBuiltIn(Date.prototype, "constructor", Date);
  defineBuiltIn(global, "Date", Date);
}

module.exports = { dateOnClock, installVirtualDate };
