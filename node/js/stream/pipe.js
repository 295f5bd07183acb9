// `readable.pipe(destination)`: a `data` listener that writes, and pauses the source on back-pressure.

const { nextTick } = require("node/process/next-tick");
const { prependListener } = require("node/stream/base");
const { fail } = require("node/stream/lifecycle");

/** @param {any} source @param {any} destination @param {{end?: boolean}} [options] */
function pipe(source, destination, options) {
  const side = source._readableState;
  /** @type {Set<unknown>} */
  const waitingFor = side.awaitedDestinations;
  let isConnected = true;
  let listensForDrain = false;

  const disconnect = () => source.unpipe(destination);
  // Standard output and error outlive whatever is piped into them.
  const endsDestination = options?.end !== false && !destination._isStdio;
  const onEnd = endsDestination ? () => destination.end() : disconnect;

  /** @param {unknown} chunk */
  function onData(chunk) {
    try {
      if (destination.write(chunk) === false) waitForDrain();
    } catch (error) {
      destination.destroy(error);
    }
  }
  function waitForDrain() {
    if (isConnected) {
      if (side.pipes.includes(destination)) waitingFor.add(destination);
      source.pause();
    }
    if (!listensForDrain) destination.on("drain", onDrain);
    listensForDrain = true;
  }
  function onDrain() {
    waitingFor.delete(destination);
    if (waitingFor.size === 0 && source.listenerCount("data") > 0) source.resume();
  }
  /** @param {unknown} error */
  function onError(error) {
    disconnect();
    destination.removeListener("error", onError);
    // This listener must not swallow an error that nobody else hears.
    if (destination.listenerCount("error") > 0) return;
    const state = destination._writableState ?? destination._readableState;
    if (state && !state.errorEmitted) fail(destination, error);
    else destination.emit("error", error);
  }
  function onDestinationDone() {
    destination.removeListener("close", onDestinationDone);
    destination.removeListener("finish", onDestinationDone);
    disconnect();
  }
  /** @param {unknown} from @param {{hasUnpiped: boolean}} [info] Claimed by one of several equal pipes. */
  function onUnpipe(from, info) {
    if (from !== source || info?.hasUnpiped !== false) return;
    info.hasUnpiped = true;
    isConnected = false;
    destination.removeListener("close", onDestinationDone);
    destination.removeListener("finish", onDestinationDone);
    destination.removeListener("drain", onDrain);
    destination.removeListener("error", onError);
    destination.removeListener("unpipe", onUnpipe);
    source.removeListener("end", onEnd);
    source.removeListener("data", onData);
    // Nothing would now listen for the `drain` event that the source waits for.
    const isAwaited = listensForDrain && (waitingFor.size > 0 || side.pipedToSeveral);
    if (isAwaited && destination._writableState?.needDrain !== false) onDrain();
  }

  if (side.pipes.push(destination) > 1) side.pipedToSeveral = true;
  if (side.endEmitted) nextTick(onEnd);
  else source.once("end", onEnd);
  destination.on("unpipe", onUnpipe);
  source.on("data", onData);
  prependListener(destination, "error", onError);
  destination.once("close", onDestinationDone);
  destination.once("finish", onDestinationDone);
  destination.emit("pipe", source);

  if (destination.writableNeedDrain === true) waitForDrain();
  else if (!side.flowing) source.resume();
}

/** @param {any} source @param {any} [destination] All of them, if left out. */
function unpipe(source, destination) {
  const { pipes } = source._readableState;
  const index = destination ? pipes.indexOf(destination) : 0;
  if (pipes.length === 0 || index === -1) return;
  const removed = pipes.splice(index, destination ? 1 : pipes.length);
  if (pipes.length === 0) source.pause();
  for (const each of removed) each.emit("unpipe", source, { hasUnpiped: false });
}

module.exports = { pipe, unpipe };
