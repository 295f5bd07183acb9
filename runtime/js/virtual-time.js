// On virtual time, `Date` reads the event loop's clock.

const { now, timeOrigin } = require("runtime/native");
const { construct, defineProperty, uncurry } = require("runtime/intrinsics");

const { floor } = Math;
const currentTime = () => floor(timeOrigin() + now());

/** @type {(object: object, name: string, value: unknown) => void} */
function defineBuiltIn(object, name, value) {
  defineProperty(object, name, { value, writable: true, configurable: true });
}

function installVirtualDate(global = globalThis) {
  const EngineDate = global.Date;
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
  defineBuiltIn(Date.prototype, "constructor", Date);
  defineBuiltIn(global, "Date", Date);
}

module.exports = { installVirtualDate };
