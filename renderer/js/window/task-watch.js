// Waiting for a condition without polling: only a task can change it, so look after each one.

const { runCallback } = require("runtime/native");
const { setPageHooks, watchTasks } = require("renderer/native");
const { Set } = require("runtime/intrinsics");

/** @type {Set<{ check: () => unknown, steps: () => void }>} */
const watches = new Set();

/**
 * Runs `steps` once `check` is true, at the end of this task or of a later one.
 * @param {() => unknown} check
 * @param {() => void} steps
 * @returns {() => void} Gives up waiting.
 */
function whenTrue(check, steps) {
  const watch = { check, steps };
  watches.add(watch);
  watchTasks(true);
  return () => forget(watch);
}

/** @param {{ check: () => unknown, steps: () => void }} watch */
function forget(watch) {
  watches.delete(watch);
  if (watches.size === 0) watchTasks(false);
}

function afterTask() {
  for (const watch of watches) {
    if (!runCallback(watch.check, undefined)) continue;
    forget(watch);
    watch.steps();
  }
}

setPageHooks({ afterTask });

module.exports = { whenTrue };
