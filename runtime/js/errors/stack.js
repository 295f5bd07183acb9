// Turns the engine's call sites into the frames that people should see, and those into `error.stack`.

const { classOf, locate, sourceLine } = require("runtime/native");
const { Error, exec, filter, indexOf, join, map, push, slice, uncurry } = require("runtime/intrinsics");
const { isObject } = require("runtime/webidl");
const { TRACE, headerOf } = require("runtime/errors/capture");
const { declaredNames } = require("runtime/errors/source-url");

/** @import { Trace } from "runtime/errors/capture" */

/**
 * @typedef {object} Frame
 * @property {string} name "" for top-level code and anonymous functions.
 * @property {string} url
 * @property {string} file For `sourceLine`: as `url`, unless a script made this inline source.
 * @property {number} line
 * @property {number} column
 * @property {boolean} isConstructor
 * @property {{ url: string, line: number }} [declared] Its place under the name that its script gives itself.
 */

const isPrototypeOf = uncurry(Object.prototype.isPrototypeOf);

/** @type {(url: string) => boolean} */
const isGlue = (url) => slice(url, 0, 9) === "tabscope:";

/**
 * An inline script or handler is named after its document.
 * @type {(name: string) => string}
 */
const withoutInlineSuffix = (name) => exec(/^(.*)#inline-[a-z-]*\d+$/, name)?.[1] ?? name;

/**
 * The page's own frames, innermost first.
 * @type {(sites: any[], limit: number, followSourceMap: boolean) => Frame[]}
 */
function framesFromSites(sites, limit, followSourceMap) {
  /** @type {Frame[]} */
  const frames = [];
  for (let i = 0; i < sites.length && frames.length < limit; i++) {
    const site = sites[i];
    const file = site.getFileName();
    if (!file || isGlue(file) || site.getLineNumber() < 1) continue;
    // A syntax error in what `JSON.parse` or `eval` was given is best shown at their call.
    if (file === "<input>" && !site.getFunction()) continue;
    const place = locate(file, site.getLineNumber(), site.getColumnNumber() || 1, followSourceMap);
    const name = site.getFunctionName() ?? "";
    const own = withoutInlineSuffix(file) === withoutInlineSuffix(place[0]) ? declaredNames[file] : undefined;
    push(frames, {
      name: name === "<eval>" || name === "<anonymous>" ? "" : name,
      url: withoutInlineSuffix(place[0]),
      file: place[0],
      line: place[1],
      column: frames.length === 0 ? columnOfNew(place[0], place[1], place[2]) : place[2],
      isConstructor: site.isConstructor(),
      declared: own && { url: own.name, line: site.getLineNumber() - own.firstLine + 1 },
    });
  }
  return frames;
}

/**
 * In `new Error()` the engine points at the class, and V8 at `new`.
 * @type {(url: string, line: number, column: number) => number}
 */
function columnOfNew(url, line, column) {
  const before = slice(sourceLine(url, line) ?? "", column > 5 ? column - 5 : 0, column - 1);
  return before === "new " ? column - 4 : column;
}

/** @type {(value: any) => Trace | undefined} */
const traceOf = (value) => (isObject(value) ? /** @type {any} */ (value)[TRACE] : undefined);

/**
 * As in V8, the stack of a subclass's error starts at its `new`, not in its constructors.
 * @param {Trace} trace
 */
function belowConstructors({ error, sites }) {
  let isLeading = true;
  /** @param {any} site */
  const makesTheError = (site) =>
    site.isConstructor() && isPrototypeOf(site.getFunction().prototype ?? {}, error);
  return filter(sites, (site) => !(isLeading &&= makesTheError(site)));
}

/**
 * Where an error was made, following source maps. Empty for any other value.
 * @type {(error: unknown) => Frame[]}
 */
function framesOf(error) {
  const trace = traceOf(error);
  return trace ? (trace.frames ??= framesFromSites(belowConstructors(trace), trace.limit, true)) : [];
}

/** The frames of the page code that is running. */
const currentFrames = () => framesOf(new Error());

/** @param {Frame} frame */
function describeFrame({ name, url, line, column, isConstructor }) {
  const place = `${url}:${line}:${column}`;
  return name ? `${isConstructor ? "new " : ""}${name} (${place})` : place;
}

/** @type {(frames: Frame[]) => string} */
const formatFrames = (frames) =>
  join(
    map(frames, (frame) => `\n    at ${describeFrame(frame)}`),
    "",
  );

/** What a page's own `Error.prepareStackTrace` gets for each frame. */
class CallSite {
  #frame;

  /** @param {Frame} frame */
  constructor(frame) {
    this.#frame = frame;
  }
  getFileName() {
    return this.#frame.url;
  }
  getScriptNameOrSourceURL() {
    return this.#frame.url;
  }
  getLineNumber() {
    return this.#frame.line;
  }
  getColumnNumber() {
    return this.#frame.column;
  }
  getFunctionName() {
    return this.#frame.name || null;
  }
  isConstructor() {
    return this.#frame.isConstructor;
  }
  isEval() {
    return indexOf(this.#frame.url, "<") === 0;
  }
  toString() {
    return describeFrame(this.#frame);
  }

  // The engine records no receivers and no awaiting callers, and built-in frames are left out.
  getThis() {}
  getFunction() {}
  getEvalOrigin() {}
  getTypeName() {
    return null;
  }
  getMethodName() {
    return null;
  }
  isToplevel() {
    return !this.#frame.isConstructor;
  }
  isNative() {
    return false;
  }
  isAsync() {
    return false;
  }
}

let isPreparing = false;

/**
 * The getter of `stack`.
 * @type {(error: any) => unknown}
 */
function stackOf(error) {
  const trace = traceOf(error);
  if (!trace) return isObject(error) && classOf(error) === "Error" ? headerOf(error) : undefined;
  if (trace.stack !== undefined) return trace.stack;

  const prepare = /** @type {any} */ (Error).prepareStackTrace;
  if (typeof prepare !== "function" || isPreparing) {
    const frames = map(framesOf(error), (frame) =>
      frame.declared ? { ...frame, ...frame.declared } : frame,
    );
    return (trace.stack = (trace.header ?? headerOf(trace.error)) + formatFrames(frames));
  }
  // Such a function may apply source maps itself, so it gets positions in the code that ran.
  const sites = map(framesFromSites(trace.sites, trace.limit, false), (frame) => new CallSite(frame));
  isPreparing = true;
  try {
    return (trace.stack = prepare(trace.error, sites));
  } finally {
    isPreparing = false;
  }
}

module.exports = { currentFrames, formatFrames, framesFromSites, framesOf, stackOf, traceOf };
