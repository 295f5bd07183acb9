// The core module `stream/web`: the web's stream classes, which are globals too.

const { defineLazy } = require("runtime/webidl");

const names = `ByteLengthQueuingStrategy CompressionStream CountQueuingStrategy DecompressionStream
  ReadableByteStreamController ReadableStream
  ReadableStreamBYOBReader ReadableStreamBYOBRequest ReadableStreamDefaultController ReadableStreamDefaultReader
  TextDecoderStream TextEncoderStream TransformStream TransformStreamDefaultController WritableStream
  WritableStreamDefaultController WritableStreamDefaultWriter`;

const web = {};
for (const name of names.split(/\s+/)) defineLazy(web, name, () => Reflect.get(globalThis, name), true);

module.exports = web;
