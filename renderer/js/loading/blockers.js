// What the parser waits for before it runs a script: the script itself, and the style sheets
// before it, whose styles the script might read.
// https://html.spec.whatwg.org/multipage/semantics.html#interactions-of-styling-and-scripting

const { queueTask } = require("runtime/native");

/** @import { PendingScript } from "renderer/loading/scripts" */

let blockingSheets = 0;
/** @type {{ script: PendingScript, resume: () => void } | undefined} */
let waiting;

const hasSheetBlockingScripts = () => blockingSheets > 0;

/** @type {(script: PendingScript) => boolean} */
const canRun = (script) => script.ready && blockingSheets === 0;

function resumeIfUnblocked() {
  if (!waiting || !canRun(waiting.script)) return;
  const { resume } = waiting;
  waiting = undefined;
  resume();
}

/**
 * Calls `resume` in a later task, once the script can run. The parser waits for one at a time.
 * @type {(script: PendingScript, resume: () => void) => void}
 */
function waitForScript(script, resume) {
  waiting = { script, resume };
  if (canRun(script)) queueTask("parser", "resume-parsing", resumeIfUnblocked);
  else script.onReady = resumeIfUnblocked;
}

function stopWaiting() {
  waiting = undefined;
}

/** @returns {() => void} To be called once, when the sheet has loaded, failed or been removed. */
function blockScripts() {
  blockingSheets++;
  return () => {
    if (--blockingSheets === 0 && waiting) queueTask("parser", "resume-parsing", resumeIfUnblocked);
  };
}

module.exports = { blockScripts, canRun, hasSheetBlockingScripts, stopWaiting, waitForScript };
