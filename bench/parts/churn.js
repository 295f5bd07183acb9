// Whether a tab's memory stays flat while its page makes and drops a million nodes with listeners.
import { count, figure, repeat, table, target } from "../support/figures.js";
import { memoryOf } from "../support/processes.js";
import { callWorkload, withShell } from "../support/tabscope.js";

const STEP = 50_000;
const STEPS_A_COLUMN = 4;
const COLUMNS = 5;
/** Room for the allocator to settle. Keeping 8 bytes for each node would exceed it. */
const FLAT_MB = 4;

/** @param {import("../run.js").Setup} setup */
export async function churn({ programs, base }) {
  const peaks = await withShell(programs.tabscope, async (shell) => {
    const { tab, pid } = await shell.command(`open ${base}/churn.html`);
    const step = () => callWorkload(shell, tab, "churn", STEP).then(() => memoryOf(pid));
    // Memory rises and falls with each collection, so one reading would be luck.
    return repeat(COLUMNS, async () => Math.max(...(await repeat(STEPS_A_COLUMN, step))));
  });
  const growth = peaks[COLUMNS - 1] - peaks[0];
  const made = peaks.map((_, column) => count((column + 1) * STEPS_A_COLUMN * STEP));
  const verdict = target(`grows under ${FLAT_MB} MB`, growth < FLAT_MB);
  const row = ["The tab's memory", ...peaks.map((peak) => figure(peak, " MB")), verdict];
  return table("A million nodes made and dropped", ["Nodes so far", ...made, "Target"], [row]);
}
