// https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#simple-dialogs

const { dialog } = require("renderer/native");

/** @param {unknown[]} args Unlike the other two, `alert(undefined)` shows "undefined". */
function alert(...args) {
  dialog("alert", args.length === 0 ? "" : `${args[0]}`, "");
}

function confirm(message = "") {
  return dialog("confirm", `${message}`, "") !== null;
}

function prompt(message = "", defaultValue = "") {
  return dialog("prompt", `${message}`, `${defaultValue}`);
}

module.exports = { alert, confirm, prompt };
