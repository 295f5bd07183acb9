// The core module `stream`, which is the Stream class with everything else as its properties.

const { Stream: StreamClass } = require("node/stream/base");
const { callable } = require("node/stream/callable");
const { Duplex } = require("node/stream/duplex");
const { Readable } = require("node/stream/readable");
const { getDefaultHighWaterMark, setDefaultHighWaterMark } = require("node/stream/side");
const { PassThrough, Transform } = require("node/stream/transform");
const { Writable } = require("node/stream/writable");
const { defineLazy } = require("runtime/webidl");

const Stream = callable(StreamClass);
const stream = Object.assign(Stream, {
  Stream,
  Readable: callable(Readable),
  Writable: callable(Writable),
  Duplex: callable(Duplex),
  Transform: callable(Transform),
  PassThrough: callable(PassThrough),
  getDefaultHighWaterMark,
  setDefaultHighWaterMark,
});

defineLazy(stream, "addAbortSignal", () => require("node/stream/abort").addAbortSignal, true);
defineLazy(stream, "compose", () => require("node/stream/duplex-from").compose, true);
defineLazy(stream, "destroy", () => require("node/stream/status").tearDown, true);
defineLazy(stream, "duplexPair", () => require("node/stream/duplex-from").duplexPair, true);
defineLazy(stream, "finished", () => require("node/stream/finished").finished, true);
defineLazy(stream, "pipeline", () => require("node/stream/pipeline").pipeline, true);
defineLazy(stream, "promises", () => require("node/stream/promises"), true);
for (const name of /** @type {const} */ ([
  "isDestroyed",
  "isDisturbed",
  "isErrored",
  "isReadable",
  "isWritable",
])) {
  defineLazy(stream, name, () => require("node/stream/status")[name], true);
}

module.exports = stream;
