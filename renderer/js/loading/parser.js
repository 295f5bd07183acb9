// Drives the HTML parser, which runs on `gui` and hands the DOM back at each script and custom element.
// https://html.spec.whatwg.org/multipage/parsing.html#scriptEndTag

const { queueTask, runCallback } = require("runtime/native");
const native = require("renderer/native");
const { indexOf, push, shift, slice } = require("runtime/intrinsics");
const { afterParsing, wantsInsertions } = require("renderer/dom/parser-steps");
const { activateHandlerAttributes } = require("renderer/html/handlers");
const { canRun, stopWaiting, waitForScript } = require("renderer/loading/blockers");
const { fireContentLoadedThenLoad, updateReadiness } = require("renderer/loading/load-event");
const { executeScript, prepareParserScript, prepareTargetScript } = require("renderer/loading/scripts");
const { resumeRendering } = require("renderer/rendering/update");
const { state } = require("renderer/window/document-state");

/** @import { DocumentInit, ParseStep } from "renderer/native" */
/** @import { PendingScript } from "renderer/loading/scripts" */

/**
 * A place in the input where `document.write` puts its text: just after a script's end tag.
 * @typedef {object} InsertionPoint
 * @property {string} held What was written while a script blocked the parser.
 * @property {InsertionPoint} [outer] That of the script that wrote this one.
 */

/** Page code is entered through `runCallback`, which ends with a checkpoint if the stack is empty. */
const performMicrotaskCheckpoint = () => runCallback(() => {}, undefined);

class Parser {
  /** @type {InsertionPoint | undefined} That of the innermost script whose written text is not all parsed. */
  #point;
  /** @type {InsertionPoint | undefined} That of the script that is running. */
  #runningPoint;
  /** @type {InsertionPoint | undefined} The end of the input, after `document.open()` or for a target script. */
  #openEnd;
  /** @type {PendingScript | undefined} The "pending parsing-blocking script". */
  #blockingScript;
  /** @type {PendingScript[]} */
  #deferredScripts = [];
  #closed = false;
  #aborted = false;
  #hasScannedAhead = false;
  #mayHaveSvgScripts = false;
  /** While it is above zero, `document.write` and its kin throw. */
  constructorDepth = 0;

  /** @param {"network" | "script"} createdBy */
  constructor(createdBy) {
    if (createdBy === "script") this.#openEnd = { held: "" };
  }

  get isRunningScript() {
    return this.#runningPoint !== undefined;
  }

  get hasInsertionPoint() {
    return this.#runningPoint !== undefined || (this.#openEnd !== undefined && !this.#closed);
  }

  /**
   * Looking for SVG scripts costs a search of the tree at every script, so it is done only in pages that may have one.
   * @param {string} text
   */
  noticeInput(text) {
    for (let end = 0, start; !this.#mayHaveSvgScripts && (start = indexOf(text, "<svg", end)) >= 0;) {
      end = indexOf(text, "</svg", start);
      if (end < 0) return;
      this.#mayHaveSvgScripts = indexOf(slice(text, start, end), "<script") >= 0;
    }
  }

  /** Parses until the input ends or a script has to be waited for. */
  run() {
    while (!this.#aborted && !state.isUnloaded) {
      if (this.#blockingScript) return this.#waitFor(this.#blockingScript);
      const point = this.#point ?? this.#openEnd;
      const step = point ? this.#parseHeldText(point) : native.parse(wantsInsertions());
      if (this.#handle(step)) continue;
      if (!point) return this.#finish();
      if (point !== this.#openEnd) this.#leaveScript();
      else if (this.#closed) this.#openEnd = undefined;
      else return;
    }
  }

  /**
   * For a target that is a script: it runs as if it stood at the end of the empty page's body.
   * @param {NonNullable<DocumentInit["script"]>} target
   */
  runWithScript(target) {
    this.#openEnd = { held: "" };
    this.run();
    const script = prepareTargetScript(target);
    if (script.timing === "now") executeScript(script);
    else push(this.#deferredScripts, script);
    this.close();
  }

  /** @param {string} text */
  write(text) {
    const point = /** @type {InsertionPoint} */ (this.#runningPoint ?? this.#openEnd);
    point.held += text;
    this.noticeInput(text);
    if (this.#blockingScript || this.#aborted) return;
    if (point === this.#openEnd) return this.run();
    while (this.#handle(this.#parseHeldText(point)) && !this.#blockingScript);
  }

  /** `document.close()` */
  close() {
    if (!this.#openEnd) return;
    this.#closed = true;
    // A script that is running or awaited will get to the end by itself.
    if (!this.#point) this.run();
  }

  abort() {
    this.#aborted = true;
    this.#closed = true;
    stopWaiting();
  }

  /** @param {InsertionPoint} point */
  #parseHeldText(point) {
    const text = point.held;
    point.held = "";
    return native.write(text, wantsInsertions());
  }

  /**
   * @param {ParseStep} step
   * @returns {boolean} Whether the parser had stopped at a script or a custom element, and so has more to do.
   */
  #handle(step) {
    afterParsing(step);
    for (let i = 0; i < step.active.length; i++) noticeAttributes(step.active[i]);
    resumeRendering();
    if (this.#mayHaveSvgScripts) require("renderer/loading/svg-scripts").runParsedSvgScripts();
    if (step.custom !== null) this.#addCustomElement(step.custom);
    if (step.script === null) return step.custom !== null;

    performMicrotaskCheckpoint();
    if (this.#aborted) return true;
    this.#point = { held: "", outer: this.#point };
    const script = prepareParserScript(step.script, step.line, this.isRunningScript);
    if (script?.timing === "now") this.#execute(script);
    else if (script?.timing === "blocking") this.#blockingScript = script;
    else if (script?.timing === "deferred") push(this.#deferredScripts, script);
    if (!this.#blockingScript) this.#leaveScript();
    return true;
  }

  /** @param {NonNullable<ParseStep["custom"]>} place */
  #addCustomElement(place) {
    const { createForToken, insertParsed } = require("renderer/custom/construction");
    this.constructorDepth++;
    performMicrotaskCheckpoint();
    const element = createForToken(place.placeholder);
    this.constructorDepth--;
    insertParsed(element, place);
    noticeAttributes(element);
  }

  /** @param {PendingScript} script */
  #execute(script) {
    const outerPoint = this.#runningPoint;
    this.#runningPoint = this.#point;
    executeScript(script);
    this.#runningPoint = outerPoint;
  }

  #leaveScript() {
    this.#point = this.#point?.outer;
    native.leaveScript();
  }

  /** @param {PendingScript} script */
  #waitFor(script) {
    if (!this.#hasScannedAhead) require("renderer/loading/preload-scanner").scanAhead(native.unparsedInput());
    this.#hasScannedAhead = true;
    waitForScript(script, () => {
      this.#blockingScript = undefined;
      this.#execute(script);
      if (!this.#blockingScript) this.#leaveScript();
      this.run();
    });
  }

  /** https://html.spec.whatwg.org/multipage/parsing.html#the-end */
  #finish() {
    const end = () => {
      if (this.#aborted) return;
      updateReadiness("interactive");
      resumeRendering();
      this.#runDeferredScripts();
    };
    // As in Chromium, the timers and messages that the page's scripts queued come before the end,
    // while `document.close()` ends at once.
    if (this === networkParser) queueTask("dom-manipulation", "dom-content-loaded", end);
    else end();
  }

  #runDeferredScripts() {
    while (!this.#aborted) {
      const script = this.#deferredScripts[0];
      if (!script) return fireContentLoadedThenLoad();
      if (!canRun(script)) return waitForScript(script, () => this.#runDeferredScripts());
      shift(this.#deferredScripts);
      executeScript(script);
    }
  }
}

/** @param {import("renderer/native").Node} element */
function noticeAttributes(element) {
  activateHandlerAttributes(element);
  if (native.getAttribute(element, "autofocus") !== null)
    require("renderer/html/focus").noteAutofocus(element);
}

const networkParser = new Parser("network");
let parser = networkParser;

const activeParser = () => parser;

/** @param {DocumentInit["script"]} targetScript A script to run in the otherwise empty page. */
function startParsing(targetScript) {
  networkParser.noticeInput(native.unparsedInput());
  if (targetScript) networkParser.runWithScript(targetScript);
  else networkParser.run();
}

/** `document.open()`: a new parser, which takes its input from `document.write`. */
function replaceParser() {
  parser.abort();
  native.reopenParser();
  parser = new Parser("script");
}

module.exports = { activeParser, replaceParser, startParsing };
