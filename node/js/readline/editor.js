// Editing a line on a terminal. The text and the cursor are the interface's `line` and `cursor`, which programs set too.
// https://nodejs.org/api/readline.html#tty-keybindings

const { cursorFunctions } = require("node/readline/cursor");
const { displayWidth } = require("runtime/inspect/width");

const { clearScreenDown, cursorTo, moveCursor } = cursorFunctions;

/** Other keys for the same edits. @type {Record<string, string>} */
const SYNONYMS = {
  "ctrl+a": "home",
  "ctrl+b": "left",
  "ctrl+d": "delete",
  "ctrl+e": "end",
  "ctrl+f": "right",
  "ctrl+h": "backspace",
  "ctrl+n": "down",
  "ctrl+p": "up",
  "ctrl+left": "meta+b",
  "ctrl+right": "meta+f",
  "ctrl+delete": "meta+d",
  "meta+delete": "meta+d",
  "ctrl+backspace": "ctrl+w",
  "meta+backspace": "ctrl+w",
};

/** @param {string[]} words */
function commonPrefix([first, ...others]) {
  let length = 0;
  while (length < first.length && others.every((word) => word[length] === first[length])) length++;
  return first.slice(0, length);
}

class Editor {
  #owner;
  /** The row of the cursor, counted from the prompt's first. */
  #row = 0;
  /** Which entry of the history is shown. */
  #recalled = -1;
  /** @type {string | undefined} Only entries that start with what was typed are recalled. */
  #typed;
  #killed = "";
  #followsTab = false;

  /** @param {any} owner */
  constructor(owner) {
    this.#owner = owner;
  }

  /** Where text that starts at the prompt's place ends. @param {string} text */
  positionAfter(text) {
    const { columns } = this.#owner;
    const widths = text.split("\n").map(displayWidth);
    const last = widths.pop() ?? 0;
    const rows = widths.reduce(
      (sum, width) => sum + (Math.ceil(width / columns) || 1),
      Math.floor(last / columns),
    );
    return { cols: last % columns, rows };
  }

  get cursorPosition() {
    const { line, cursor } = this.#owner;
    return this.positionAfter(this.#owner.getPrompt() + line.slice(0, cursor));
  }

  redraw() {
    const { output, line } = this.#owner;
    const text = this.#owner.getPrompt() + line;
    const [end, cursor] = [this.positionAfter(text), this.cursorPosition];
    moveCursor(output, 0, -this.#row);
    cursorTo(output, 0);
    clearScreenDown(output);
    // A terminal goes on to a new row only when it gets something to put there.
    this.#owner._writeToOutput(end.cols === 0 && text !== "" ? `${text} ` : text);
    cursorTo(output, cursor.cols);
    moveCursor(output, 0, cursor.rows - end.rows);
    this.#row = cursor.rows;
  }

  /** @param {number} cursor */
  #moveTo(cursor) {
    const from = this.cursorPosition;
    this.#owner.cursor = cursor;
    const to = this.cursorPosition;
    moveCursor(this.#owner.output, to.cols - from.cols, to.rows - from.rows);
    this.#row = to.rows;
  }

  /** @param {number} start @param {number} end @param {string} text */
  #replace(start, end, text = "") {
    const owner = this.#owner;
    const isAppended = start === owner.line.length;
    owner.line = owner.line.slice(0, start) + text + owner.line.slice(end);
    owner.cursor = start + text.length;
    if (isAppended && this.cursorPosition.rows === this.#row) owner._writeToOutput(text);
    else this.redraw();
  }

  /** @param {string} text */
  insert(text) {
    this.#replace(this.#owner.cursor, this.#owner.cursor, text);
  }

  /** @param {number} start @param {number} end */
  #kill(start, end) {
    this.#killed = this.#owner.line.slice(start, end);
    this.#replace(start, end);
  }

  /** Goes on to a fresh line, and gives the one that was there. */
  takeLine() {
    const { line } = this.#owner;
    this.#moveTo(line.length);
    this.#owner._writeToOutput("\r\n");
    Object.assign(this.#owner, { line: "", cursor: 0 });
    [this.#row, this.#recalled, this.#typed] = [0, -1, undefined];
    return line;
  }

  /** @param {1 | -1} step Towards older entries, or newer. */
  #recall(step) {
    const { history, line, cursor } = this.#owner;
    const typed = (this.#typed ??= line.slice(0, cursor));
    let index = this.#recalled + step;
    while (index in history && (history[index] === line || !history[index].startsWith(typed))) index += step;
    if (index < -1 || index > history.length) return;
    this.#recalled = index;
    this.#replace(0, Infinity, history[index] ?? typed);
  }

  /** The first Tab adds what all the completions share, and the second lists them. @param {boolean} lists */
  #complete(lists) {
    const owner = this.#owner;
    owner.pause();
    owner.completer(
      owner.line.slice(0, owner.cursor),
      (/** @type {unknown} */ error, /** @type {any} */ result) => {
        owner.resume();
        if (error)
          return owner._writeToOutput(
            `Tab completion error: ${require("runtime/inspect/inspect").inspect(error)}`,
          );
        const [completions, stem] = result;
        if (!completions?.length) return;
        const shared = commonPrefix(completions.filter(Boolean));
        if (shared.length > stem.length || !stem.startsWith(shared))
          this.#replace(owner.cursor - stem.length, owner.cursor, shared);
        else if (lists) this.#list(completions);
      },
    );
  }

  /** @param {string[]} words */
  #list(words) {
    const width = Math.max(...words.map(displayWidth)) + 2;
    const { columns } = this.#owner;
    const perRow = (Number.isFinite(columns) && Math.floor(columns / width)) || 1;
    const cells = words.map((word, index) =>
      (index + 1) % perRow === 0 ? `${word}\r\n` : word + " ".repeat(width - displayWidth(word)),
    );
    this.#owner._writeToOutput(`\r\n${cells.join("").trimEnd()}\r\n\r\n`);
    this.#row = 0;
    this.redraw();
  }

  /** Does what the key stands for. @param {string} key Such as `ctrl+w`. @returns {boolean} False if that is nothing. */
  edit(key) {
    const { line, cursor, completer, output } = this.#owner;
    const [before, after] = [line.slice(0, cursor), line.slice(cursor)];
    const back = (/** @type {RegExp} */ span) => cursor - (span.exec(before)?.[0].length ?? 0);
    const ahead = (/** @type {RegExp} */ span) => cursor + (span.exec(after)?.[0].length ?? 0);
    const wordStart = () => back(/(?:[^\w\s]+|\w+)?\s*$/);
    const followsTab = this.#followsTab;
    /** @type {Record<string, (() => void) | undefined>} */
    const edits = {
      left: () => this.#moveTo(back(/.$/su)),
      right: () => this.#moveTo(ahead(/^./su)),
      home: () => this.#moveTo(0),
      end: () => this.#moveTo(line.length),
      "meta+b": () => this.#moveTo(wordStart()),
      "meta+f": () => this.#moveTo(ahead(/^(?:\s+|[^\w\s]+|\w+)\s*/)),
      backspace: () => this.#replace(back(/.$/su), cursor),
      delete: () => this.#replace(cursor, ahead(/^./su)),
      "ctrl+w": () => this.#replace(wordStart(), cursor),
      "meta+d": () => this.#replace(cursor, ahead(/^(?:\s+|\W+|\w+)\s*/)),
      "ctrl+u": () => this.#kill(0, cursor),
      "ctrl+k": () => this.#kill(cursor, line.length),
      "ctrl+y": () => this.insert(this.#killed),
      "ctrl+l": () => {
        cursorTo(output, 0, 0);
        this.#row = 0;
        this.redraw();
      },
      up: () => this.#recall(1),
      down: () => this.#recall(-1),
      tab: completer && (() => this.#complete(followsTab)),
    };
    const name = SYNONYMS[key] ?? key;
    this.#followsTab = name === "tab";
    if (name !== "up" && name !== "down") this.#typed = undefined;
    edits[name]?.();
    return edits[name] !== undefined;
  }
}

module.exports = { Editor };
