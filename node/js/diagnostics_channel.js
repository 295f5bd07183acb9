// https://nodejs.org/api/diagnostics_channel.html

const { Channel, channel } = require("node/diagnostics_channel/channel");
const { TracingChannel } = require("node/diagnostics_channel/tracing");

/** @typedef {import("node/diagnostics_channel/channel").Subscriber} Subscriber */

module.exports = {
  Channel,
  channel,
  /** @param {string | symbol} name */
  hasSubscribers: (name) => channel(name).hasSubscribers,
  /** @type {(name: string | symbol, subscriber: Subscriber) => void} */
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  /** @param {unknown} nameOrChannels */
  tracingChannel: (nameOrChannels) => new TracingChannel(nameOrChannels),
  /** @type {(name: string | symbol, subscriber: Subscriber) => boolean} */
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
};
