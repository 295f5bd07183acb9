import { fill, h } from "inspector/dom.js";
import { say } from "inspector/language.js";
import { button } from "inspector/widgets/controls.js";

/** A tab's `alert`, `confirm` or `prompt`, over its picture. The tab's `js` thread waits for the answer. */
export class TabDialog {
  element = h("div", { class: "tab-dialog", hidden: true });
  /** @type {number | undefined} */
  #shownId;
  #run;

  /** @param {(verb: "answer" | "dismiss", text?: string) => unknown} run */
  constructor(run) {
    this.#run = run;
  }

  /**
   * @param {ListedDialog | undefined} dialog
   * @param {HTMLElement | undefined} screen The dialog takes the focus only from here, and gives it back.
   */
  update(dialog, screen) {
    if (dialog?.id === this.#shownId) return;
    const hasFocus = document.activeElement === screen || this.element.contains(document.activeElement);
    this.#shownId = dialog?.id;
    this.element.hidden = !dialog;
    fill(this.element, dialog && this.#form(dialog));
    if (!hasFocus) return;
    const field = this.element.querySelector("input");
    (field ?? this.element.querySelector("button") ?? screen)?.focus({ preventScroll: true });
    field?.select();
  }

  /** @param {ListedDialog} dialog */
  #form({ kind, message, default: value }) {
    const field = kind === "prompt" && h("input", { value, "aria-label": say("processes.dialog-answer") });
    const dismiss = () => this.#run("dismiss");
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#run("answer", field ? quote(field.value) : "");
    };
    const onkeydown = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && dismiss();
    const title = say("processes.dialog-title", { kind });
    return h(
      "form",
      { class: "panel", role: "alertdialog", "aria-label": title, onsubmit, onkeydown },
      h("small", {}, title),
      h("p", {}, message),
      field,
      h(
        "div",
        "bar",
        h("button", "primary", say("processes.dialog-ok")),
        kind !== "alert" && button(say("processes.dialog-cancel"), dismiss, { class: "dismiss" }),
      ),
    );
  }
}

/** The shell has no escapes: its quotes end before a space, and text that is not one quoted word is taken whole. @param {string} text */
function quote(text) {
  const mark = ['"', "'"].find((each) => !new RegExp(`${each}\\s`).test(text)) ?? "";
  return mark + text + mark;
}
