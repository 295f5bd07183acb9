// https://tc39.es/ecma402/#sec-use-of-iana-time-zone-database

const { intlNatives } = require("runtime/native");
const { Date, Math, RangeError, exec, uncurry } = require("runtime/intrinsics");
const { settings } = require("runtime/settings");

const icu = intlNatives();
const getTimezoneOffset = uncurry(Date.prototype.getTimezoneOffset);

/** @typedef {{ name: string, offsetAt(time: number): number }} TimeZone An offset is in seconds ahead of UTC. */

/** @param {number} minutes */
function nameOfOffset(minutes) {
  const twoDigits = (/** @type {number} */ number) => `${Math.floor(number)}`.padStart(2, "0");
  return `${minutes < 0 ? "-" : "+"}${twoDigits(Math.abs(minutes) / 60)}:${twoDigits(Math.abs(minutes) % 60)}`;
}

/** @param {string} name */
function findName(name) {
  const canonical = icu.canonicalTimeZone(name);
  return canonical === "Etc/UTC" || canonical === "Etc/GMT" ? "UTC" : canonical;
}

/**
 * Its offsets are those of `Date`, so that the two agree whatever `TZ` holds.
 * @returns {TimeZone}
 */
function localTimeZone() {
  /** @param {number} time */
  const offsetAt = (time) => Math.round(-60 * getTimezoneOffset(new Date(time))) + 0;
  const usual = offsetAt(0) / 60;
  return {
    name:
      findName(settings.emulated.timeZone ?? icu.localTimeZone() ?? "") ??
      (usual === 0 ? "UTC" : nameOfOffset(usual)),
    offsetAt,
  };
}

/** @type {(given: string | undefined) => TimeZone} */
function toTimeZone(given) {
  if (given === undefined) return localTimeZone();
  const fixed = exec(/^([-+])([01]\d|2[0-3])(?::?([0-5]\d))?$/, given);
  if (fixed) {
    const minutes = (+fixed[2] * 60 + +(fixed[3] ?? 0)) * (fixed[1] === "-" ? -1 : 1);
    return { name: nameOfOffset(minutes), offsetAt: () => minutes * 60 };
  }
  const name = findName(given);
  if (name === undefined || icu.timeZoneOffset(name, 0) === undefined) {
    throw new RangeError(`Invalid time zone specified: ${given}`);
  }
  return { name, offsetAt: (time) => icu.timeZoneOffset(name, time) ?? 0 };
}

module.exports = { toTimeZone };
