// A child's descriptors. As in libuv, a "pipe" is a pair of Unix sockets.
// https://nodejs.org/api/child_process.html#optionsstdio

const { codedError, invalidArgValue, isFailure, networkError } = require("node/errors");
const native = require("node/native");

/**
 * @typedef {object} Slot
 * @property {"ignore" | "fd" | "pipe" | "ipc" | "relay"} type
 * A relay is a pipe in place of an output of ours that is no descriptor, as in the shell.
 * @property {number} [far] The descriptor that the child gets.
 * @property {number} [near] Our end of a pipe.
 * @property {1 | 2} [output] Where a relay leads.
 * @property {any} [stream] The script's stream that `far` belongs to.
 */

/** @param {unknown} stdio @returns {unknown[]} */
function toEntries(stdio) {
  if (Array.isArray(stdio))
    return Array.from({ length: Math.max(stdio.length, 3) }, (_, index) => stdio[index]);
  if (["pipe", "overlapped", "ignore", "inherit"].includes(/** @type {any} */ (stdio)))
    return Array(3).fill(stdio);
  throw invalidArgValue("stdio", stdio);
}

/** @param {any} entry @param {number} index @returns {Slot} */
function toSlot(entry, index) {
  entry ??= index <= 2 ? "pipe" : "ignore";
  if (entry === "ignore" || entry === "ipc") return { type: entry };
  if (entry === "pipe" || entry === "overlapped" || entry < 0) return { type: "pipe" };
  const fd =
    entry === "inherit" ? index : typeof entry === "number" ? entry : (entry.fd ?? entry._handle?.fd);
  if ((fd === 1 || fd === 2) && !native.ownsStandardStreams()) return { type: "relay", output: fd };
  if (typeof fd === "number") return { type: "fd", far: fd, stream: entry._handle && entry };
  if (typeof entry !== "string" && !ArrayBuffer.isView(entry)) throw invalidArgValue("stdio", entry);
  const shown = require("runtime/inspect/inspect").inspect(entry);
  const message = `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: ${shown}`;
  throw codedError(TypeError, "ERR_INVALID_SYNC_FORK_INPUT", message);
}

/** @param {unknown} stdio */
function toSlots(stdio) {
  const slots = toEntries(stdio || "pipe").map(toSlot);
  if (slots.filter((slot) => slot.type === "ipc").length > 1) {
    throw codedError(Error, "ERR_IPC_ONE_PIPE", "Child process can have only one IPC pipe");
  }
  return slots;
}

/** @param {number | undefined} fd */
const closeDescriptor = (fd) => void (fd !== undefined && native.runNow("close", [fd]));

/**
 * Makes the pipes, starts the child, and closes the child's ends. Ours are open even if it could not start.
 * @param {Slot[]} slots
 * @param {(stdio: (number | undefined)[]) => import("node/native").SpawnOptions} optionsFor
 */
function spawnWith(slots, optionsFor) {
  const pipes = slots.filter((slot) => slot.type !== "ignore" && slot.type !== "fd");
  try {
    for (const slot of pipes) {
      const ends = native.socketPair();
      if (isFailure(ends)) return ends;
      [slot.near, slot.far] = ends;
    }
    return native.spawn(optionsFor(slots.map((slot) => slot.far)));
  } finally {
    for (const slot of pipes) closeDescriptor(slot.far);
  }
}

/** @type {(failure: import("node/native").SystemFailure, call: string, file: string, args: string[]) => Error} */
function spawnError(failure, call, file, args) {
  return Object.assign(networkError(failure, `${call} ${file}`), { path: file, spawnargs: args.slice(1) });
}

module.exports = { closeDescriptor, spawnError, spawnWith, toEntries, toSlots };
