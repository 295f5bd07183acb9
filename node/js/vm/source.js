// A piece of code that a script has handed to `vm`, with the place that it claims to come from.

const { codedError } = require("node/errors");
const { addExcerpt } = require("node/modules/excerpt");
const { importRefusals } = require("node/modules/source");
const { runNow } = require("node/native");
const { provideFor } = require("runtime/built-ins/install");
const { framesOf } = require("runtime/errors/stack");

/**
 * @typedef {object} SourceOptions
 * @property {string} filename
 * @property {number} lineOffset
 * @property {number} columnOffset
 * @property {ArrayBufferView | undefined} cachedData
 * @property {boolean} produceCachedData
 * @property {unknown} importer
 */

const LONGEST_PADDING = 1 << 20;

/** Node calls a script's own importer only under a flag, which tabscope lacks. */
function refusalOf(/** @type {unknown} */ importer) {
  if (typeof importer === "symbol") return undefined;
  const code = "ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING";
  if (importer === undefined)
    return () => codedError(TypeError, code, "A dynamic import callback was not specified.");
  const message = "A dynamic import callback was invoked without --experimental-vm-modules";
  return () => codedError(TypeError, `${code}_FLAG`, message);
}

class Source {
  #options;
  /** The empty lines and the spaces that are put before the text. */
  #margin = 0;
  #indent = 0;

  /**
   * @param {string} text
   * @param {SourceOptions} options
   */
  constructor(text, options) {
    this.text = provideFor(text.startsWith("#!") ? `//${text.slice(2)}` : text);
    this.#options = options;
    const offsets = [options.lineOffset, options.columnOffset];
    [this.#margin, this.#indent] = offsets.map((offset) => Math.min(Math.max(offset, 0), LONGEST_PADDING));
  }

  /** @param {import("node/vm/context").Context} context */
  evaluateIn({ evaluate }, { head = "", tail = "", onlyChecks = false, displayErrors = true }) {
    const { filename, importer } = this.#options;
    importRefusals.set(filename, refusalOf(importer));
    const padding = "\n".repeat(this.#margin) + " ".repeat(this.#indent);
    try {
      return evaluate(padding + this.text + tail, filename, head, onlyChecks);
    } catch (error) {
      if (displayErrors) this.#showPlace(error);
      throw error;
    }
  }

  /** @param {any} error */
  #showPlace(error) {
    const frame = framesOf(error).find(({ url }) => url === this.#options.filename);
    if (!frame) return;
    const row = frame.line - 1 - this.#margin;
    const column = frame.column - (row === 0 ? this.#indent : 0);
    addExcerpt(error, { ...frame, column }, this.text.split("\n")[row] ?? "");
  }

  /** Compiling is quick here, so the data only says which source it is for. */
  cachedData() {
    const { Buffer } = require("node/buffer");
    return Buffer.from(/** @type {Uint8Array} */ (runNow("hash", ["sha256", Buffer.from(this.text)])));
  }

  /** What a script or a function says about its cached data. */
  cacheReport() {
    const { cachedData, produceCachedData } = this.#options;
    if (!cachedData)
      return produceCachedData ? { cachedData: this.cachedData(), cachedDataProduced: true } : {};
    const given = new Uint8Array(cachedData.buffer, cachedData.byteOffset, cachedData.byteLength);
    return { cachedDataRejected: !this.cachedData().equals(given) };
  }
}

exports.Source = Source;
