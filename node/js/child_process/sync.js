// The synchronous forms. The loop stands still until the child has ended.

const { Buffer } = require("node/buffer");
const checks = require("node/child_process/arguments");
const { closeDescriptor, spawnError, spawnWith, toSlots } = require("node/child_process/stdio");
const { codedError, invalidArgType, isFailure } = require("node/errors");
const native = require("node/native");
const { process } = require("node/process/object");

/** @typedef {import("node/native").SystemFailure} SystemFailure */

const READ_BYTES = 64 * 1024;

/** @type {(code: string, errno: number) => SystemFailure} */
const failureOf = (code, errno) => ({ failed: true, code, errno, description: "" });

/** @param {any} input @param {any} encoding */
function toInput(input, encoding) {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (typeof (input ??= "") === "string")
    return Buffer.from(input, Buffer.isEncoding(encoding) ? encoding : "utf8");
  throw invalidArgType("options.stdio[0]", ["Buffer", "TypedArray", "DataView", "string"], input);
}

/**
 * Feeds the child and reads its outputs, until it has ended and they have too, or until there is a reason to end it.
 * @param {import("node/child_process/stdio").Slot[]} slots
 * @param {number} ending
 * @param {{ input: Uint8Array, maxBuffer: number, timeout: number }} limits
 * @param {Uint8Array[][]} outputs
 * @returns {SystemFailure | undefined}
 */
function exchange(slots, ending, { input, maxBuffer, timeout }, outputs) {
  const [stdin, ...others] = slots.map((slot) => slot.near);
  const readers = new Set([ending, ...others.filter((fd) => fd !== undefined)]);
  let writers = stdin === undefined ? [] : [stdin];
  let timeLeft = timeout || Infinity;
  while (readers.size > 0) {
    if (timeLeft <= 0) return failureOf("ETIMEDOUT", -110);
    const outcome = native.waitForDescriptors([...readers], writers, timeout ? timeLeft : undefined);
    if (isFailure(outcome)) return outcome;
    timeLeft -= outcome[1];
    for (const fd of outcome[0]) {
      if (fd === stdin) {
        const written = native.runNow("write", [fd, input.subarray(0, READ_BYTES), -1]);
        if (isFailure(written) && written.code === "EAGAIN") continue;
        input = input.subarray(isFailure(written) ? input.length : written);
        if (input.length > 0) continue;
        native.endWriting(fd);
        writers = [];
        continue;
      }
      const bytes = fd === ending ? undefined : native.runNow("read", [fd, READ_BYTES, -1]);
      const index = others.indexOf(fd) + 1;
      const relay = slots[index].output;
      if (!bytes || isFailure(bytes) || bytes.length === 0) readers.delete(fd);
      else if (relay) native.writeOutput(relay, bytes);
      else {
        outputs[index].push(bytes);
        if ((maxBuffer -= bytes.length) < 0) return failureOf("ENOBUFS", -105);
      }
    }
  }
  return undefined;
}

/** @param {any} file @param {any} [args] @param {any} [given] */
function spawnSync(file, args, given) {
  const options = checks.toSpawnOptions(file, args, given);
  const [timeout, maxBuffer] = [checks.toTimeout(options.timeout), checks.toMaxBuffer(options.maxBuffer)];
  const killSignal = checks.toKillSignal(options.killSignal);
  const input = toInput(options.input || undefined, options.encoding);
  const slots = toSlots(options.stdio);
  if (slots.some((slot) => slot.type === "ipc")) {
    throw codedError(Error, "ERR_IPC_SYNC_FORK", "IPC cannot be used with synchronous forks");
  }
  if (input.length > 0) slots[0] = { type: "pipe" };
  /** @param {SystemFailure} failure */
  const errorOf = (failure) => spawnError(failure, "spawnSync", options.file, options.args);

  const started = spawnWith(slots, (stdio) => checks.toNativeOptions(options, stdio));
  const closePipes = () => slots.forEach((slot) => closeDescriptor(slot.near));
  if (isFailure(started)) {
    closePipes();
    const [stdout, stderr] = [undefined, undefined];
    return { error: errorOf(started), status: null, signal: null, output: null, pid: 0, stdout, stderr };
  }
  const [pid, ending] = started;
  /** @type {Uint8Array[][]} */
  const chunks = slots.map(() => []);
  const failure = exchange(slots, ending, { input, maxBuffer, timeout }, chunks);
  if (failure) native.signalChild(pid, killSignal);
  closePipes();
  closeDescriptor(ending);
  const [status = null, signal] = native.reapChild(pid);

  const output = slots.map(({ type }, index) => {
    const bytes = type === "pipe" && index > 0 ? Buffer.concat(chunks[index]) : null;
    return bytes && options.encoding && options.encoding !== "buffer"
      ? bytes.toString(options.encoding)
      : bytes;
  });
  const result = {
    status,
    signal: checks.signalName(signal),
    output,
    pid,
    stdout: output[1],
    stderr: output[2],
  };
  return failure ? { error: errorOf(failure), ...result } : result;
}

/** @param {any} file @param {any[]} args @param {any} options */
function runOrThrow(file, args, options) {
  /** @type {any} */
  const result = spawnSync(file, args, options);
  if (!options.stdio && result.stderr?.length > 0) process.stderr.write(result.stderr);
  if (result.error) throw Object.assign(result.error, result);
  if (result.status === 0) return result.stdout;
  const command = [options.argv0 ?? file, ...args].join(" ");
  const said = result.stderr?.length > 0 ? `\n${result.stderr}` : "";
  throw Object.assign(new Error(`Command failed: ${command}${said}`), result);
}

/** @param {any} file @param {any[]} rest */
function execFileSync(file, ...rest) {
  const [args, options] = checks.toExecFileArguments(rest);
  return runOrThrow(file, args, options);
}

/** @param {any} command @param {any} [options] */
function execSync(command, options) {
  return runOrThrow(command, [], checks.withShell(command, options));
}

module.exports = { execFileSync, execSync, spawnSync };
