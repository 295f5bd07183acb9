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

  // The channel keeps the process alive while the script listens to it, unless the script has said otherwise.
  let isChosen = false;
  let listeners = 0;
  for (const [name, isReferenced] of Object.entries({ ref: true, unref: false })) {
    process.channel[name] = () => {
      isChosen = true;
      handle.setReferenced(isReferenced);
    };
  }
  for (const [event, change] of Object.entries({ newListener: 1, removeListener: -1 })) {
    process.on(event, (/** @type {string} */ name) => {
      if (CHANNEL_EVENTS.includes(name) && !isChosen) handle.setReferenced((listeners += change) > 0);
    });
  }
  handle.setReferenced(false);
  if (process.env.NODE_UNIQUE_ID) require("node/cluster");
}

exports.connectToParent = connectToParent;
