// Lines from a stream, or from the keys of a terminal.
// https://nodejs.org/api/readline.html#class-interfaceconstructor

const { abortError, codedError, invalidArgValue } = require("node/errors");
const { EventEmitter } = require("node/events/emitter");
const { addAbortListener, iterateEvents } = require("node/events/waiting");
const { nextTick } = require("node/process/next-tick");
const { ESCAPE_CODE_TIMEOUT, emitKeypressEvents } = require("node/readline/keys");
const { StringDecoder } = require("node/string_decoder");
const {
  validateAbortSignal,
  validateArray,
  validateFunction,
  validateInteger,
  validateNumber,
} = require("node/validators");

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;

/** Lines that wait to be iterated over, before the input is paused. */
const MOST_UNREAD_LINES = 1024;

/** A completer may give its answer, a promise of it, or take a callback. @param {any} completer */
function withCallback(completer) {
  if (completer === undefined || completer.length === 2) return completer;
  return (/** @type {string} */ line, /** @type {Function} */ callback) => {
    const answer = completer(line);
    if (answer instanceof Promise)
      answer.then(
        (value) => callback(null, value),
        (error) => callback(error),
      );
    else callback(null, answer);
  };
}

/** @param {any} options */
function validateOptions({ input, signal, completer, escapeCodeTimeout, history, historySize, tabSize }) {
  validateFunction(input?.on, "input.on");
  validateAbortSignal(signal, "options.signal");
  if (completer !== undefined && typeof completer !== "function")
    throw invalidArgValue("completer", completer);
  if (escapeCodeTimeout !== undefined && !Number.isFinite(escapeCodeTimeout)) {
    throw invalidArgValue("input.escapeCodeTimeout", escapeCodeTimeout);
  }
  if (history !== undefined) validateArray(history, "history");
  if (historySize !== undefined) validateNumber(historySize, "historySize", 0);
  if (tabSize !== undefined) validateInteger(tabSize, "tabSize", 1, 2 ** 32 - 1);
}

class Interface extends EventEmitter {
  line = "";
  cursor = 0;
  /** @type {import("node/readline/editor").Editor | undefined} Only on a terminal. */
  #editor;
  /** @type {string | undefined} The prompt, while a question stands in its place. */
  #usualPrompt;
  #decoder = new StringDecoder("utf8");
  #unfinished = "";
  #endedInReturn = false;
  #prompt;
  /** @type {((answer: string) => void) | undefined} */
  #answer;
  /** @type {AsyncIterableIterator<string> | undefined} */
  #lines;

  /** @param {any} input Or all the options. @param {any} [output] @param {any} [completer] @param {any} [terminal] */
  constructor(input, output, completer, terminal) {
    super();
    const options = input?.input ? input : { input, output, completer, terminal };
    validateOptions(options);
    this.input = options.input;
    this.output = options.output;
    this.terminal = Boolean(options.terminal ?? this.output?.isTTY);
    this.completer = withCallback(options.completer);
    /** @type {string[]} Newest first. */
    this.history = options.history ?? [];
    this.historySize = options.historySize ?? 30;
    this.removeHistoryDuplicates = Boolean(options.removeHistoryDuplicates);
    this.escapeCodeTimeout = options.escapeCodeTimeout ?? ESCAPE_CODE_TIMEOUT;
    this.crlfDelay = Math.max(options.crlfDelay || 0, 100);
    this.closed = false;
    this.paused = false;
    this.#prompt = options.prompt ?? "> ";
    if (this.terminal) {
      this.#editor = new (require("node/readline/editor").Editor)(this);
      emitKeypressEvents(this.input, this);
      this.input.setRawMode?.(true);
    }
    const listeners = Object.entries({
      ...(this.terminal
        ? { keypress: (/** @type {string} */ text, /** @type {object} */ key) => this._ttyWrite(text, key) }
        : { data: (/** @type {string | Uint8Array} */ chunk) => this.#receive(chunk) }),
      end: () => this.#finish(),
      error: (/** @type {unknown} */ error) => this.emit("error", error),
    });
    for (const [name, listener] of listeners) this.input.on(name, listener);
    this.once("close", () =>
      listeners.forEach(([name, listener]) => this.input.removeListener(name, listener)),
    );
    if (options.signal) addAbortListener(options.signal, () => nextTick(() => this.close()));
    this.input.resume();
  }

  get columns() {
    return this.output?.columns || Infinity;
  }

  /** Programs replace this to hide a password. @param {string} text */
  _writeToOutput(text) {
    this.output?.write(text);
  }

  /** @param {string | undefined} text @param {any} [key] */
  _ttyWrite(text, key) {
    const editor = /** @type {import("node/readline/editor").Editor} */ (this.#editor);
    const name = (key?.ctrl ? "ctrl+" : key?.meta ? "meta+" : "") + key?.name;
    const followsReturn = this.#endedInReturn;
    this.#endedInReturn = name === "return";
    if (name === "ctrl+c") return void (this.emit("SIGINT") || this.close());
    if (name === "ctrl+d" && this.line === "") return this.close();
    if (name === "enter" && followsReturn) return;
    if (editor.edit(name) || key?.ctrl || key?.meta) return;
    const pieces = name === "return" || name === "enter" ? ["", ""] : (text?.split(LINE_BREAK) ?? []);
    for (const [index, piece] of pieces.entries()) {
      if (index > 0) this.#deliver(this.#remember(editor.takeLine()));
      if (piece !== "") editor.insert(piece);
    }
  }

  /** @param {string} line */
  #remember(line) {
    const { history } = this;
    if (line.trim() === "" || this.historySize === 0) return line;
    if (history[0] !== line) {
      if (this.removeHistoryDuplicates && history.includes(line)) history.splice(history.indexOf(line), 1);
      history.unshift(line);
      history.splice(this.historySize);
    }
    this.emit("history", history);
    return line;
  }

  /** @param {string} line */
  #deliver(line) {
    const answer = this.#takeQuestion();
    if (answer) answer(line);
    else this.emit("line", line);
  }

  #takeQuestion() {
    const answer = this.#answer;
    if (answer) this.#prompt = this.#usualPrompt;
    this.#answer = undefined;
    return answer;
  }

  /** @param {string | Uint8Array} chunk */
  #receive(chunk) {
    let text = this.#decoder.write(chunk);
    // A "\r\n" may be split between two chunks.
    if (this.#endedInReturn && text.startsWith("\n")) text = text.slice(1);
    this.#endedInReturn = text.endsWith("\r");
    const lines = text.split(LINE_BREAK);
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop() ?? "";
    for (const line of lines) this.#deliver(line);
  }

  #finish() {
    if (this.#unfinished || this.line) this.emit("line", this.#unfinished || this.line);
    this.close();
  }

  #checkOpen() {
    if (this.closed) throw codedError(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
  }

  getCursorPos() {
    return (this.#editor ?? new (require("node/readline/editor").Editor)(this)).cursorPosition;
  }

  clearLine() {
    this.#editor?.takeLine();
  }

  _refreshLine() {
    this.#editor?.redraw();
  }

  getPrompt() {
    return this.#prompt;
  }

  /** @param {string} prompt */
  setPrompt(prompt) {
    this.#prompt = prompt;
  }

  /** @param {boolean} [preservesCursor] */
  prompt(preservesCursor) {
    if (this.paused) this.resume();
    if (!this.#editor) return this._writeToOutput(this.#prompt);
    if (!preservesCursor) this.cursor = 0;
    this.#editor.redraw();
  }

  /**
   * @param {string} query
   * @param {any} options
   * @param {(answer: string) => void} [callback]
   * @returns {any}
   */
  question(query, options, callback) {
    this.#checkOpen();
    const answer = typeof options === "function" ? options : callback;
    if (options?.signal?.aborted) return;
    if (options?.signal) {
      addAbortListener(options.signal, () => {
        if (this.#answer === answer && this.#takeQuestion()) this.clearLine();
      });
    }
    if (!this.#answer) [this.#answer, this.#usualPrompt, this.#prompt] = [answer, this.#prompt, query];
    this.prompt();
  }

  /** @param {any} data Taken as if it had come from the input. @param {object} [key] */
  write(data, key) {
    if (this.paused) this.resume();
    if (this.#editor) this._ttyWrite(data ?? undefined, key);
    else if (data !== undefined) this.#receive(data);
  }

  pause() {
    if (this.paused) return this;
    this.input.pause();
    this.paused = true;
    this.emit("pause");
    return this;
  }

  resume() {
    if (!this.paused) return this;
    this.input.resume();
    this.paused = false;
    this.emit("resume");
    return this;
  }

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    this.emit("close");
  }

  [Symbol.dispose]() {
    this.close();
  }

  [Symbol.asyncIterator]() {
    return (this.#lines ??= iterateEvents(
      this,
      "line",
      { close: ["close"], highWaterMark: MOST_UNREAD_LINES },
      ([line]) => line,
    ));
  }
}

/** @this {Interface} @param {string} query @param {{ signal?: any }} [options] @returns {Promise<string>} */
function askForPromise(query, options = {}) {
  return new Promise((resolve, reject) => {
    const { signal } = options;
    if (signal) addAbortListener(signal, () => reject(abortError(signal)));
    Interface.prototype.question.call(this, query, options, resolve);
  });
}
Object.defineProperty(Interface.prototype.question, Symbol.for("nodejs.util.promisify.custom"), {
  value: askForPromise,
});

module.exports = { Interface, askForPromise };
