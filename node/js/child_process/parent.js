// A fork's end of the channel to its parent.

const { openChannel } = require("node/child_process/channel");
const { isFailure } = require("node/errors");
const { Handle } = require("node/net/handle");
const { process } = require("node/process/object");

const CHANNEL_EVENTS = ["message", "disconnect"];

function connectToParent() {
  const { NODE_CHANNEL_FD: fd, NODE_CHANNEL_SERIALIZATION_MODE: serialization } = process.env;
  delete process.env.NODE_CHANNEL_FD;
  delete process.env.NODE_CHANNEL_SERIALIZATION_MODE;
  const handle = Handle.open(Number(fd), "stream");
  if (isFailure(handle)) return;
  openChannel(process, handle, serialization, () => {});

  const { refCounted, unrefCounted } = process.channel;
  process.on("newListener", (/** @type {string} */ name) => CHANNEL_EVENTS.includes(name) && refCounted());
  process.on(
    "removeListener",
    (/** @type {string} */ name) => CHANNEL_EVENTS.includes(name) && unrefCounted(),
  );
  handle.setReferenced(false);
  if (process.env.NODE_UNIQUE_ID) require("node/cluster");
}

exports.connectToParent = connectToParent;
