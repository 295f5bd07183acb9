// Loads a real app in one tab and then in twenty, on each engine in turn.
import { setTimeout as sleep } from "node:timers/promises";
import { withApp } from "../support/antd.js";
import { sideBySide } from "../support/comparison.js";
import { repeat, sum, timed } from "../support/figures.js";
import { treeMemory } from "../support/processes.js";

const TABS = 20;
const LOAD_LIMIT_MS = 30_000;
const UNTIL_TABLE_IS_FILLED = `new Promise(function check(resolve) { \
  document.querySelector("td.name") ? resolve() : setTimeout(check, 10, resolve); })`;

const ROWS = [
  { key: "firstLoad", title: "Loading it", unit: " ms" },
  { key: "oneTab", title: "Memory with one tab of it", unit: " MB" },
  { key: "allLoads", title: `Loading it in ${TABS} tabs`, unit: " ms" },
  { key: "allTabs", title: `Memory with ${TABS} tabs of it`, unit: " MB" },
];

/** An engine that cannot show the app has no figures. @param {import("../support/comparison.js").Launch} launch @param {string} url */
async function measure(launch, url) {
  const engine = await launch();
  const giveUp = () =>
    sleep(LOAD_LIMIT_MS, undefined, { ref: false }).then(() => Promise.reject("it took too long"));
  const load = () => timed(() => Promise.race([engine.visit(url, UNTIL_TABLE_IS_FILLED), giveUp()]));
  const memory = () => sleep(500).then(() => treeMemory(engine.pid));
  try {
    const firstLoad = await load();
    const oneTab = await memory();
    const allLoads = firstLoad + sum(await repeat(TABS - 1, load));
    return { firstLoad, oneTab, allLoads, allTabs: await memory() };
  } catch (error) {
    console.error(`the app did not load: ${error}`);
    return {};
  } finally {
    await engine.quit();
  }
}

/** @param {import("../run.js").Setup} setup */
export const loading = (setup) =>
  withApp((url) => sideBySide("An app on Ant Design", ROWS, setup, (launch) => measure(launch, url)));
