// Lines from a stream. Editing a line is left to the terminal: there is no history or completion.
// https://nodejs.org/api/readline.html#class-interfaceconstructor

const { codedError } = require("node/errors");
const { EventEmitter } = require("node/events/emitter");
const { addAbortListener, iterateEvents } = require("node/events/waiting");
const { nextTick } = require("node/process/next-tick");
const { StringDecoder } = require("node/string_decoder");
const { validateAbortSignal, validateFunction } = require("node/validators");

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;

class Interface extends EventEmitter {
  #decoder = new StringDecoder("utf8");
  #unfinished = "";
  #endedInReturn = false;
  #prompt;
  /** @type {((answer: string) => void) | undefined} */
  #answer;
  /** @type {AsyncIterableIterator<string> | undefined} */
  #lines;

  /**
   * @param {any} inputOrOptions
   * @param {any} [output]
   */
  constructor(inputOrOptions, output) {
    super();
    const options = inputOrOptions?.input ? inputOrOptions : { input: inputOrOptions, output };
    validateFunction(options.input?.on, "input.on");
    validateAbortSignal(options.signal, "options.signal");
    this.input = options.input;
    this.output = options.output;
    this.terminal = false;
    this.closed = false;
    this.paused = false;
    this.#prompt = options.prompt ?? "> ";
    const listeners = Object.entries({
      data: (/** @type {string | Uint8Array} */ chunk) => this.#receive(chunk),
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

  /** @param {string | Uint8Array} chunk */
  #receive(chunk) {
    let text = this.#decoder.write(chunk);
    // A "\r\n" may be split between two chunks.
    if (this.#endedInReturn && text.startsWith("\n")) text = text.slice(1);
    this.#endedInReturn = text.endsWith("\r");
    const lines = text.split(LINE_BREAK);
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const answer = this.#answer;
      this.#answer = undefined;
      if (answer) answer(line);
      else this.emit("line", line);
    }
  }

  #finish() {
    if (this.#unfinished !== "") this.emit("line", this.#unfinished);
    this.close();
  }

  getPrompt() {
    return this.#prompt;
  }

  /** @param {string} prompt */
  setPrompt(prompt) {
    this.#prompt = prompt;
  }

  prompt() {
    if (this.paused) this.resume();
    this.output?.write(this.#prompt);
  }

  /**
   * @param {string} query
   * @param {any} options
   * @param {(answer: string) => void} [callback]
   * @returns {any}
   */
  question(query, options, callback) {
    if (this.closed) throw codedError(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
    const answer = typeof options === "function" ? options : callback;
    if (options?.signal?.aborted) return;
    if (options?.signal) {
      addAbortListener(options.signal, () => {
        if (this.#answer === answer) this.#answer = undefined;
      });
    }
    this.#answer ??= answer;
    if (this.paused) this.resume();
    this.output?.write(query);
  }

  /** @param {string | Uint8Array} data Taken as if it had come from the input. */
  write(data) {
    if (this.paused) this.resume();
    this.#receive(data);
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
    this.closed = true;
    this.emit("close");
  }

  [Symbol.dispose]() {
    this.close();
  }

  [Symbol.asyncIterator]() {
    return (this.#lines ??= iterateEvents(this, "line", { close: ["close"] }, ([line]) => line));
  }
}

exports.Interface = Interface;
