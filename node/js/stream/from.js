// `Readable.from`. It awaits only what is asynchronous: an array's items are pushed in one go.

const { Buffer } = require("node/buffer");
const { invalidArgType } = require("node/errors");
const { nextTick } = require("node/process/next-tick");
const errors = require("node/stream/errors");

/** @param {any} value */
const isThenable = (value) => typeof value?.then === "function";

/** @param {any} Class Readable or Duplex. @param {any} iterable @param {any} [options] */
function from(Class, iterable, options) {
  if (typeof iterable === "string" || iterable instanceof Buffer) {
    const whole = new Class({ objectMode: true, ...options });
    whole._read = () => {
      whole.push(iterable);
      whole.push(null);
    };
    return whole;
  }
  const isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
  if (!isAsync && !iterable?.[Symbol.iterator]) throw invalidArgType("iterable", ["Iterable"], iterable);
  const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const stream = new Class({ objectMode: true, highWaterMark: 1, ...options });
  let isPulling = false;

  async function pull() {
    isPulling = true;
    try {
      do {
        let { value, done } = isAsync ? await iterator.next() : iterator.next();
        if (done) return void stream.push(null);
        if (!isAsync && isThenable(value)) value = await value;
        if (value === null) throw errors.nullValue();
        isPulling = stream.push(value);
      } while (isPulling);
    } catch (error) {
      stream.destroy(error);
    }
  }

  /**
   * Lets a generator run its `catch` and `finally` blocks.
   * @param {unknown} error
   */
  async function stopIterator(error) {
    if (error != null && typeof iterator.throw === "function") {
      const { value, done } = await iterator.throw(error);
      await value;
      if (done) return;
    }
    if (typeof iterator.return === "function") await (await iterator.return()).value;
  }

  stream._read = () => void (isPulling || pull());
  stream._destroy = (/** @type {unknown} */ error, /** @type {(error: unknown) => void} */ callback) => {
    stopIterator(error).then(
      () => nextTick(callback, error),
      (thrown) => nextTick(callback, thrown || error),
    );
  };
  return stream;
}

module.exports = { from };
