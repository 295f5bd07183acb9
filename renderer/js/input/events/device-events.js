// https://w3c.github.io/deviceorientation/
// There are no sensors. As on a desktop, pages can make these events and dispatch them.

const { freeze } = require("runtime/intrinsics");
const { toDictionary } = require("runtime/webidl");
const { Event } = require("runtime/events/event");
const { eventInterface, types } = require("renderer/input/events/event-interface");

/** @import { Converter } from "renderer/input/events/event-interface" */

/** @type {Converter} */
const reading = (value, where) => (value === undefined || value === null ? null : types.double(value, where));

/** @type {(...axes: string[]) => Converter} */
const readings =
  (...axes) =>
  (value, where) => {
    if (value === undefined) return null;
    const given = toDictionary(value, where);
    /** @type {Record<string, unknown>} */
    const all = {};
    for (const axis of axes) all[axis] = reading(given[axis], where);
    return freeze(all);
  };

const DeviceOrientationEvent = eventInterface("DeviceOrientationEvent", Event, {
  fields: { absolute: types.boolean, alpha: reading, beta: reading, gamma: reading },
});

const DeviceMotionEvent = eventInterface("DeviceMotionEvent", Event, {
  fields: {
    acceleration: readings("x", "y", "z"),
    accelerationIncludingGravity: readings("x", "y", "z"),
    interval: types.double,
    rotationRate: readings("alpha", "beta", "gamma"),
  },
});

module.exports = { DeviceMotionEvent, DeviceOrientationEvent };
