// A module's text, read without loading `fs`.

const { runNow } = require("node/native");
const { decode, isExplored } = require("runtime/native");

const READ_ONLY = 0;
const SMALLEST_READ = 65536;

/** Scripts that came as text, by the path that they pretend to have. */
const givenSources = new Map();

/** @type {Map<string, (() => Error) | undefined>} What `import()` throws in code from `vm`, by its file's name. */
const importRefusals = new Map();

/**
 * @template Value
 * @param {Value | import("node/native").SystemFailure} outcome
 * @param {string} syscall
 * @param {string} path
 */
function checked(outcome, syscall, path) {
  const failure = /** @type {any} */ (outcome);
  if (failure?.failed) throw require("node/errors").systemError(failure, syscall, path);
  return /** @type {Value} */ (outcome);
}

/** @param {string} path */
function readBytes(path) {
  const fd = checked(runNow("open", [path, READ_ONLY, 0]), "open", path);
  try {
    let whole = new Uint8Array(0);
    for (;;) {
      const part = checked(runNow("read", [fd, Math.max(whole.length, SMALLEST_READ), -1]), "read", path);
      if (part.length === 0) return whole;
      const longer = new Uint8Array(whole.length + part.length);
      longer.set(whole);
      longer.set(part, whole.length);
      whole = longer;
    }
  } finally {
    runNow("close", [fd]);
  }
}

/**
 * Without a BOM, with a shebang turned into a comment and types into spaces, so that every position stays.
 * @param {string} path
 * @returns {string}
 */
function readSource(path, url = path) {
  if (isExplored()) require("node/test/exploring").watchForMocha(path);
  const text = givenSources.get(path)?.replace(/^\ufeff/, "") ?? decode(readBytes(path));
  const source = text.startsWith("#!") ? `//${text.slice(2)}` : text;
  return /\.[cm]?ts$/.test(path) ? require("node/modules/typescript").stripFile(source, path, url) : source;
}

module.exports = { givenSources, importRefusals, readSource };
