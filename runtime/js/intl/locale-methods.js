// The methods of numbers, dates, strings and arrays that take a locale. https://tc39.es/ecma402/#locale-sensitive-functions

const { intlNatives } = require("runtime/native");
const {
  BigInt,
  Number,
  Object,
  TypeError,
  dateValue,
  exec,
  keys,
  replaceAll,
  toLowerCase,
  toUpperCase,
  uncurry,
} = require("runtime/intrinsics");
const { settings } = require("runtime/settings");
const { isObject } = require("runtime/webidl");

const numberValue = uncurry(Number.prototype.valueOf);
const bigIntValue = uncurry(BigInt.prototype.valueOf);

/**
 * Tells calls apart by their locale and options. Undefined unless both are plain data.
 * @type {(locales: unknown, options: any) => string | undefined}
 */
function keyOf(locales, options) {
  if (locales !== undefined && typeof locales !== "string") return undefined;
  let key = `${typeof locales} ${locales}`;
  if (options === undefined) return key;
  if (!isObject(options) || Object.getPrototypeOf(options) !== Object.prototype) return undefined;
  for (const name of keys(options)) {
    const value = options[name];
    if (isObject(value)) return undefined;
    key += `\0${name} ${typeof value} ${value}`;
  }
  return key;
}

/**
 * Keeps what the last call made: these methods are called in loops, and by `sort`.
 * @type {<T>(make: (locales: unknown, options: unknown) => T) => (locales: unknown, options: unknown) => T}
 */
function keepingLast(make) {
  /** @type {{ key: string | undefined, emulated: object, slots: any } | undefined} */
  let last;
  return (locales, options) => {
    const key = keyOf(locales, options);
    const { emulated } = settings;
    if (key === undefined || last?.key !== key || last.emulated !== emulated)
      last = { key, emulated, slots: make(locales, options) };
    return last.slots;
  };
}

const collatorFor = keepingLast((locales, options) =>
  require("runtime/intl/collator").makeCollatorSlots(locales, options, "String.prototype.localeCompare"),
);

/** @param {string} owner */
function numberWriter(owner) {
  const slotsFor = keepingLast((locales, options) =>
    require("runtime/intl/number-format").makeNumberSlots(locales, options, owner),
  );
  /** @type {(value: number | bigint, locales: unknown, options: unknown) => string} */
  return (value, locales, options) =>
    require("runtime/intl/number-format").formatNumber(slotsFor(locales, options), value);
}

/** @param {import("runtime/intl/date-time-format").Use} use */
function dateWriter(use) {
  const slotsFor = keepingLast((locales, options) =>
    require("runtime/intl/date-time-format").makeDateSlots(locales, options, use),
  );
  /** @type {(date: unknown, locales: unknown, options: unknown) => string} */
  return (date, locales, options) => {
    const time = dateValue(date);
    if (Number.isNaN(time)) return "Invalid Date";
    return require("runtime/intl/date-time-format").formatDate(slotsFor(locales, options), time);
  };
}

const writeNumber = numberWriter("Number.prototype.toLocaleString");
const writeBigInt = numberWriter("BigInt.prototype.toLocaleString");
const writeBoth = dateWriter({ owner: "Date.prototype.toLocaleString", required: "any", defaults: "all" });
const writeDate = dateWriter({
  owner: "Date.prototype.toLocaleDateString",
  required: "date",
  defaults: "date",
});
const writeTime = dateWriter({
  owner: "Date.prototype.toLocaleTimeString",
  required: "time",
  defaults: "time",
});

/** @type {(receiver: unknown, method: string) => string} */
function thisString(receiver, method) {
  if (receiver === undefined || receiver === null)
    throw new TypeError(`String.prototype.${method} called on null or undefined`);
  return `${receiver}`;
}

/** @type {(text: string, locales: unknown, toUpper: boolean) => string} */
function changeCase(text, locales, toUpper) {
  const locale =
    locales === undefined ? "" : (require("runtime/intl/locales").canonicalizeLocaleList(locales)[0] ?? "");
  // Only these languages have rules of their own.
  if (!exec(/^(az|el|lt|tr)\b/, locale)) return toUpper ? toUpperCase(text) : toLowerCase(text);
  return replaceAll(text, /\P{Surrogate}+/gu, (run) => intlNatives().changeCase(locale, run, toUpper));
}

/** @type {(list: any, locales: unknown, options: unknown) => string} */
function writeList(list, locales, options) {
  let text = "";
  for (let i = 0, length = +list.length; i < length; i++) {
    const item = list[i];
    text += `${i > 0 ? "," : ""}${item === undefined || item === null ? "" : item.toLocaleString(locales, options)}`;
  }
  return text;
}

/** @type {Record<string, Record<string, (locales?: any, options?: any, more?: any) => unknown>>} By prototype. */
module.exports = {
  Number: {
    toLocaleString(locales = undefined, options = undefined) {
      return writeNumber(numberValue(this), locales, options);
    },
  },
  BigInt: {
    toLocaleString(locales = undefined, options = undefined) {
      return writeBigInt(bigIntValue(this), locales, options);
    },
  },
  Date: {
    toLocaleString(locales = undefined, options = undefined) {
      return writeBoth(this, locales, options);
    },
    toLocaleDateString(locales = undefined, options = undefined) {
      return writeDate(this, locales, options);
    },
    toLocaleTimeString(locales = undefined, options = undefined) {
      return writeTime(this, locales, options);
    },
  },
  String: {
    localeCompare(that, locales = undefined, options = undefined) {
      const [left, right] = [thisString(this, "localeCompare"), `${that}`];
      return collatorFor(locales, options).compare(left, right);
    },
    toLocaleLowerCase(locales = undefined) {
      return changeCase(thisString(this, "toLocaleLowerCase"), locales, false);
    },
    toLocaleUpperCase(locales = undefined) {
      return changeCase(thisString(this, "toLocaleUpperCase"), locales, true);
    },
  },
  // Typed arrays share it.
  Array: {
    toLocaleString(locales = undefined, options = undefined) {
      return writeList(this, locales, options);
    },
  },
};
