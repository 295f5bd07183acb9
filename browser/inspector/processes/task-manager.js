// Every process of the running browser, in a table.

import { h, setText } from "inspector/dom.js";
import { formatBytes } from "inspector/format.js";
import { say } from "inspector/language.js";
import { killButton } from "inspector/processes/live-process.js";

const KINDS = {
  browser: ["names.process-browser", "processes.browser-job"],
  network: ["names.process-network", "processes.network-job"],
  renderer: ["names.process-renderer", "manager.renderer-job"],
  node: ["manager.node", "manager.node-job"],
  zygote: ["manager.zygote", "manager.zygote-job"],
  spare: ["manager.spare", "manager.spare-job"],
};

/** Processor time comes in steps of 10 ms, so a shorter span would say little. */
const SHORTEST_SPAN_MS = 500;

class Row {
  #cells = {
    site: h("td", "site"),
    tabs: h("td", "tabs"),
    memory: h("td", "amount memory"),
    share: h("td", "amount share"),
    cpu: h("td", "amount cpu"),
    sandbox: h("td", "sandbox"),
  };
  #kind = h("th", { scope: "row" });
  /** @type {{cpu: number, time: number}} */
  #sample;

  /** @param {ListedProcess} process @param {() => unknown} onKilled */
  constructor({ pid, kind, cpu }, onKilled) {
    this.#sample = { cpu, time: performance.now() };
    const kill = kind !== "browser" && kind !== "zygote" && killButton(() => pid, onKilled);
    const cells = [this.#kind, h("td", "amount", `${pid}`), ...Object.values(this.#cells), h("td", {}, kill)];
    this.element = h("tr", { "data-pid": pid }, cells);
  }

  /** @param {ListedProcess} process */
  update({ kind, site, tabs, memory, cpu, sandbox }) {
    const [name, job] = KINDS[kind];
    this.element.dataset.kind = kind;
    this.#kind.title = say(job);
    setText(this.#kind, say(name));
    setText(this.#cells.site, site ?? "");
    setText(this.#cells.tabs, tabs.join(", "));
    setText(this.#cells.memory, formatBytes(memory));
    setText(this.#cells.cpu, `${cpu.toFixed(2)} s`);
    setText(this.#cells.sandbox, sandbox.join(" + "));
    const time = performance.now();
    const span = time - this.#sample.time;
    if (span < SHORTEST_SPAN_MS) return;
    setText(this.#cells.share, `${Math.round((Math.max(0, cpu - this.#sample.cpu) * 1e5) / span)}%`);
    this.#sample = { cpu, time };
  }
}

export class TaskManager {
  /** By pid. @type {Map<number, Row>} */
  #rows = new Map();
  #body = h("tbody");
  #total = h("td", "amount");
  #onKilled;

  /** @param {() => unknown} onKilled */
  constructor(onKilled) {
    this.#onKilled = onKilled;
    const column = (/** @type {string} */ text, classes = "", title = "") =>
      h("th", { scope: "col", class: classes, title: title || undefined }, text);
    const heading = h(
      "tr",
      {},
      column(say("manager.process")),
      column("pid", "amount"),
      column(say("manager.site"), "site"),
      column(say("manager.tabs")),
      column(say("manager.memory"), "amount", say("manager.memory-hint")),
      column("CPU", "amount", say("manager.share-hint")),
      column(say("manager.cpu-time"), "amount cpu"),
      column(say("manager.sandbox"), "sandbox"),
      h("td"),
    );
    const sum = h("tr", {}, h("th", { scope: "row", colspan: 4 }, say("manager.total")), this.#total);
    const table = h("table", {}, h("thead", {}, heading), this.#body, h("tfoot", {}, sum));
    const attributes = { class: "panel task-manager", tabindex: 0, "aria-label": say("manager.name") };
    this.element = h("section", attributes, table);
  }

  /** Rows stay in place, and with them the focus and a selection. @param {ListedProcess[]} processes */
  update(processes) {
    for (const [pid, row] of this.#rows) {
      if (processes.some((process) => process.pid === pid)) continue;
      row.element.remove();
      this.#rows.delete(pid);
    }
    processes.forEach((process, index) => {
      const row = this.#rows.get(process.pid) ?? new Row(process, this.#onKilled);
      this.#rows.set(process.pid, row);
      const occupant = this.#body.children[index] ?? null;
      if (occupant !== row.element) this.#body.insertBefore(row.element, occupant);
      row.update(process);
    });
    setText(this.#total, formatBytes(processes.reduce((sum, { memory }) => sum + memory, 0)));
  }
}
