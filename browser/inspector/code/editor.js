// The controls around the draft: its code, how to run it, and what to do after it has loaded.

import { adviceOn } from "inspector/code/advice.js";
import { CodeField } from "inspector/code/code-field.js";
import { CodePane } from "inspector/code/code-pane.js";
import { change, draft, draftsSetAside, takeDraftSetAside, undoHistory } from "inspector/code/draft.js";
import { guessKind } from "inspector/code/guess-kind.js";
import { Listing } from "inspector/code/listing.js";
import { fill, h, setText } from "inspector/dom.js";
import { pieces, say, translated } from "inspector/language.js";
import {
  button,
  dropSecondClicks,
  iconButton,
  notice,
  prose,
  select,
  setToggle,
  toggle,
} from "inspector/widgets/controls.js";

/** @import { Draft } from "inspector/code/draft.js" */

export class Editor {
  #action;
  #changed;
  #kind = select(say("editor.run-as"), kindNames(), draft.kind, (kind) =>
    this.#change({ kind: /** @type {Draft["kind"]} */ (kind) }),
  );
  #node10 = toggle("Node 10", draft.node10, (node10) => this.#changeAndRun({ node10 }), "node10");
  #undo = iconButton("undo", say("editor.undo"), () => this.#travel("undo"), { class: "quiet" });
  #redo = iconButton("redo", say("editor.redo"), () => this.#travel("redo"), { class: "quiet" });
  #notices = dropSecondClicks(h("div", "contents"));
  #commands = h("textarea", {
    rows: 1,
    name: "commands",
    placeholder: say("editor.commands-example"),
    spellcheck: "false",
    autocapitalize: "off",
  });
  #commandsLabel = h("label", "commands", say("editor.after-load"), this.#commands);
  #failure = h("div", "contents");
  #help = h("p", "faint help");

  /**
   * @param {string} label What the main button says.
   * @param {() => void} action What it does.
   * @param {() => void} changed
   * @param {AbortSignal} signal
   */
  constructor(label, action, changed, signal) {
    this.#action = action;
    this.#changed = changed;
    this.field = new CodeField(() => this.#update(), signal);
    this.listing = new Listing(draft.code, this.field.element);
    this.pane = new CodePane(this.listing);
    this.button = button([label, h("kbd", {}, "Ctrl+Enter")], action, { class: "primary run" });
    this.element = h(
      "div",
      { class: "column editor", onbeforeinput: (event) => this.#onMenuUndo(event) },
      h("div", "bar", this.button, this.#kind, this.#node10, h("span", "history", this.#undo, this.#redo)),
      this.#notices,
      this.pane.element,
      this.#commandsLabel,
      this.#failure,
      this.#help,
    );
    this.#commands.oninput = () => this.#change({ commands: this.#commands.value }, this.#commands);
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    this.#drawControls();
  }

  /** Says which line of "After load" the last run could not carry out. @param {FailedCommand | undefined} failed */
  showFailure(failed) {
    if (!failed) return fill(this.#failure);
    const clear = button(say("editor.clear-commands"), () => this.#changeAndRun({ commands: "" }));
    fill(this.#failure, notice("warning", describeFailure(failed), clear));
  }

  /** These keys work wherever the focus is. @param {KeyboardEvent} event */
  #onKey(event) {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.isComposing) return;
    const key = event.key.toLowerCase();
    if (key === "enter") this.#run();
    else if (!this.element.checkVisibility()) return;
    else if (key === "z") this.#travel(event.shiftKey ? "redo" : "undo");
    else if (key === "y" && event.ctrlKey) this.#travel("redo");
    else return;
    event.preventDefault();
  }

  /** The browser's own history knows nothing of our edits. @param {InputEvent} event */
  #onMenuUndo(event) {
    if (!event.inputType.startsWith("history")) return;
    event.preventDefault();
    this.#travel(event.inputType === "historyUndo" ? "undo" : "redo");
  }

  /** @param {"undo" | "redo"} direction */
  #travel(direction) {
    const before = draft;
    undoHistory[direction]();
    if (draft !== before) this.#update();
  }

  #run() {
    this.button.focus();
    this.#action();
  }

  /** @param {Partial<Draft>} changes @param {unknown} [group] */
  #change(changes, group) {
    change(changes, group);
    this.#update();
  }

  /** @param {Partial<Draft>} changes */
  #changeAndRun(changes) {
    this.#change(changes);
    this.#run();
  }

  #update() {
    this.field.show();
    this.listing.draw(draft.code);
    this.#drawControls();
    this.#changed();
    this.listing.revealCaret(draft.code.slice(0, this.field.element.selectionEnd));
  }

  #drawControls() {
    const isNode = draft.kind === "node";
    this.#kind.value = draft.kind;
    setText(this.#kind.options[0], kindNames()[0][1]);
    this.#node10.hidden = !isNode;
    setToggle(this.#node10, draft.node10);
    this.#undo.disabled = !undoHistory.canUndo();
    this.#redo.disabled = !undoHistory.canRedo();
    if (this.#commands.value !== draft.commands) this.#commands.value = draft.commands;
    this.#commands.rows = draft.commands.split("\n").length;
    this.#commandsLabel.hidden = isNode;
    const url = `${isNode ? "process.env.PLAYGROUND + " : ""}"/api/delay?ms=300&body=hi"`;
    fill(this.#help, prose(say("editor.server", { url })));
    fill(this.#notices, this.#wayBack(), this.#advice());
    fill(this.#failure);
  }

  #advice() {
    const advice = adviceOn(draft);
    if (!advice) return undefined;
    const accept = button(advice.offer, () => this.#changeAndRun({ kind: advice.kind }), { class: "advice" });
    return notice("info", h("span", {}, prose(advice.reason)), accept);
  }

  /** Offers the code that a lesson replaced. */
  #wayBack() {
    const latest = draftsSetAside().at(-1);
    if (!latest || latest.code === draft.code) return undefined;
    const restore = () => (this.#change({ ...takeDraftSetAside() }), this.field.element.focus());
    const discard = () => (takeDraftSetAside(), this.#drawControls(), this.button.focus());
    return h(
      "div",
      "bar set-aside faint",
      h("span", {}, say("editor.set-aside")),
      button(say("editor.restore"), restore, { class: "restore" }),
      iconButton("close", say("editor.discard"), discard, { class: "quiet" }),
    );
  }
}

/** @returns {[Draft["kind"], string][]} */
function kindNames() {
  const kinds = { script: say("editor.script"), module: say("editor.module"), html: "HTML" };
  return [
    ["auto", say("editor.detected", { kind: kinds[guessKind(draft.code)] })],
    ["script", say("editor.always", { kind: kinds.script })],
    ["module", say("editor.always", { kind: kinds.module })],
    ["html", say("editor.always", { kind: kinds.html })],
    ["node", "Node"],
  ];
}

/** @param {FailedCommand} failed */
export function describeFailure({ command, error, words }) {
  const reason = words ? translated(words) : error;
  const values = { command: h("code", {}, command), reason };
  const sentence = pieces("editor.command-failed").map((piece, index) =>
    index % 2 ? values[/** @type {keyof typeof values} */ (piece)] : piece,
  );
  return h("span", {}, sentence);
}
