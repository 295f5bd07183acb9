// `exec` and `execFile`: a child whose output is collected.

const { Buffer } = require("node/buffer");
const checks = require("node/child_process/arguments");
const { codedError } = require("node/errors");
const timers = require("node/timers");

const SPAWN_OPTIONS = ["argv0", "cwd", "env", "gid", "shell", "signal", "uid"];

/**
 * Gives a function for what has come so far.
 * @param {any} stream
 * @param {string | undefined} encoding
 * @param {number} maxBuffer
 * @param {() => void} onOverflow
 */
function collect(stream, encoding, maxBuffer, onOverflow) {
  /** @type {any[]} */
  const chunks = [];
  let room = maxBuffer;
  if (encoding) stream?.setEncoding(encoding);
  stream?.on("data", (/** @type {any} */ chunk) => {
    const size = Buffer.byteLength(chunk, stream.readableEncoding);
    chunks.push(size > room ? chunk.slice(0, Math.max(room, 0)) : chunk);
    room -= size;
    if (room < 0) onOverflow();
  });
  return () => (encoding || stream?.readableEncoding ? chunks.join("") : Buffer.concat(chunks));
}

/** @param {string} file @param {any[]} rest */
function execFile(file, ...rest) {
  const [args, given, callback] = checks.toExecFileArguments(rest);
  const options = { __proto__: null, encoding: "utf8", ...given };
  const [timeout, maxBuffer] = [checks.toTimeout(options.timeout), checks.toMaxBuffer(options.maxBuffer)];
  const killSignal = checks.toKillSignal(options.killSignal);
  const encoding = Buffer.isEncoding(options.encoding) ? options.encoding : undefined;
  const passed = Object.fromEntries(SPAWN_OPTIONS.map((name) => [name, options[name]]));
  const child = require("node/child_process").spawn(file, args, passed);

  /** @type {any} */
  let error = null;
  let isOver = false;
  const closeOutputs = () => [child.stdout, child.stderr].forEach((stream) => stream?.destroy());
  const stop = () => {
    closeOutputs();
    child.kill(killSignal);
  };
  const [stdout, stderr] = /** @type {const} */ (["stdout", "stderr"]).map((name) =>
    collect(child[name], encoding, maxBuffer, () => {
      error = codedError(
        RangeError,
        "ERR_CHILD_PROCESS_STDIO_MAXBUFFER",
        `${name} maxBuffer length exceeded`,
      );
      stop();
    }),
  );
  const timer = timeout > 0 ? timers.setTimeout(stop, timeout) : undefined;

  /** @param {number | null} [code] @param {string | null} [signal] */
  function finish(code, signal) {
    if (isOver) return;
    isOver = true;
    timers.clearTimeout(timer);
    const cmd = [file, ...args].join(" ");
    if (!error && (code !== 0 || signal !== null)) {
      const shownCode = Number(code) < 0 ? require("node/util").getSystemErrorName(Number(code)) : code;
      error = new Error(`Command failed: ${cmd}\n${stderr()}`);
      Object.assign(error, { code: shownCode, killed: child.killed, signal });
    }
    callback?.(error && Object.assign(error, { cmd }), stdout(), stderr());
  }
  child.on("close", finish).on("error", (/** @type {Error} */ failure) => {
    error = failure;
    closeOutputs();
    finish();
  });
  return child;
}

/** @param {string} command @param {any} [options] @param {any} [callback] */
function exec(command, options, callback) {
  if (typeof options === "function") [options, callback] = [undefined, options];
  return execFile(command, checks.withShell(command, options), callback);
}

for (const run of /** @type {Function[]} */ ([exec, execFile])) {
  /** @param {any[]} args */
  const promised = (...args) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @type {(error: Error | null, stdout: unknown, stderr: unknown) => void} */
    const settle = (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr });
    return Object.assign(promise, { child: run(...args, settle) });
  };
  Object.defineProperty(promised, "name", { value: run.name });
  Object.defineProperty(run, Symbol.for("nodejs.util.promisify.custom"), { value: promised });
}

module.exports = { exec, execFile };
