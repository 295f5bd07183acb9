// The playground: one program, shared by Steps and Explore, and kept across a reload.

import { CodePane } from "inspector/code/code-pane.js";
import { guessKind, nodeGlobalIn } from "inspector/code/guess-kind.js";
import { Listing } from "inspector/code/listing.js";
import { fill, h } from "inspector/dom.js";
import { t } from "inspector/language.js";
import { recall, remember } from "inspector/preferences.js";
import { button, notice, prose, select, toggle } from "inspector/widgets/controls.js";

/** @typedef {{code: string, kind: CodeKind | "auto", node10: boolean, commands: string}} Draft */

/** @type {Draft} */
const FIRST_DRAFT = {
  code: `console.log("start");

setTimeout(() => console.log("timeout"), 0);

Promise.resolve().then(() => console.log("then"));

fetch("/api/delay?ms=100&body=hello")
  .then((response) => response.text())
  .then((text) => console.log(text));

console.log("end");
`,
  kind: "auto",
  node10: false,
  commands: "",
};

function draft() {
  return { ...FIRST_DRAFT, ...recall("draft", FIRST_DRAFT) };
}

/** @returns {Program} */
export function currentProgram() {
  const { code, kind: chosen, node10, commands } = draft();
  const kind = chosen === "auto" ? guessKind(code) : chosen;
  const lines = commands.split("\n").map((line) => line.trim());
  return {
    code,
    kind,
    node10: kind === "node" && node10,
    commands: kind === "node" ? [] : lines.filter(Boolean),
  };
}

/** @param {Program | undefined} program */
export function isCurrent(program) {
  return JSON.stringify(program) === JSON.stringify(currentProgram());
}

/** @param {Program} program */
export function putInEditor({ code, kind, node10 = false, commands = [] }) {
  const chosen = kind === guessKind(code) ? "auto" : kind;
  remember("draft", { code, kind: chosen, node10, commands: commands.join("\n") });
}

export class Editor {
  #action;
  #changed;
  #options = h("div", "bar");
  #offer = h("div", "contents");
  #help = h("p", "faint");
  #commands = h("textarea", { rows: 1, name: "commands", placeholder: "click #go", spellcheck: "false" });
  #commandsLabel = h("label", "commands", t("After load", "加载后执行"), this.#commands);

  /**
   * @param {string} label What the main button says.
   * @param {() => void} action What it does.
   * @param {() => void} changed
   */
  constructor(label, action, changed) {
    this.#action = action;
    this.#changed = changed;
    this.listing = new Listing(draft().code, (code) => this.#change({ code }));
    this.pane = new CodePane(this.listing);
    this.#commands.value = draft().commands;
    this.#commands.addEventListener("input", () => this.#change({ commands: this.#commands.value }));
    this.button = button([label, h("kbd", {}, "Ctrl+Enter")], action, { class: "primary run" });
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.button.focus();
      action();
    };
    const bar = h("div", "bar", this.button, this.#options);
    const parts = [bar, this.#offer, this.pane.element, this.#commandsLabel, this.#help];
    this.element = h("div", { class: "column editor", onkeydown }, parts);
    this.#drawOptions();
    this.#drawAdvice();
  }

  /** @param {Partial<Draft>} changes */
  #change(changes) {
    remember("draft", { ...draft(), ...changes });
    this.listing.mark(undefined);
    this.#drawAdvice();
    this.#changed();
  }

  #drawOptions() {
    /** @type {[Draft["kind"], string][]} */
    const kinds = [
      ["auto", t("Browser", "浏览器")],
      ["script", t("Browser: script", "浏览器：脚本")],
      ["module", t("Browser: module", "浏览器：模块")],
      ["html", t("Browser: HTML", "浏览器：HTML")],
      ["node", "Node"],
    ];
    const choose = (/** @type {string} */ kind) =>
      this.#change({ kind: /** @type {Draft["kind"]} */ (kind) });
    const compare = (/** @type {boolean} */ node10) => (this.#change({ node10 }), this.#action());
    fill(
      this.#options,
      select(t("Run as", "运行环境"), kinds, draft().kind, choose),
      toggle("Node 10", draft().node10, compare, "node10"),
    );
  }

  #drawAdvice() {
    const { code, kind } = draft();
    const isNode = kind === "node";
    const name = isNode ? undefined : nodeGlobalIn(code);
    const accept = () => {
      this.#change({ kind: "node" });
      this.#drawOptions();
      this.button.focus();
      this.#action();
    };
    const words = prose(t(`\`${name}\` exists only in Node.`, `\`${name}\` 只有 Node 才有。`));
    fill(
      this.#offer,
      name && notice("info", h("span", {}, words), button(t("Use Node", "改用 Node"), accept)),
    );
    this.#options.querySelector(".toggle")?.toggleAttribute("hidden", !isNode);
    this.#commandsLabel.hidden = isNode;
    const url = `${isNode ? "process.env.PLAYGROUND + " : ""}"/api/delay?ms=300&body=hi"`;
    fill(
      this.#help,
      prose(t(`A real server answers \`fetch(${url})\``, `有真实的服务器可用：\`fetch(${url})\``)),
    );
  }
}
