// What the Rust side of `runtime` offers to glue code: `require("runtime/native")`.
//
// Glue files are CommonJS modules, compiled to bytecode at build time and loaded on first use.
// `require("runtime/x")` is runtime/js/x.js; the other prefixes are `worker/`, `renderer/` and
// `node/`. Their stack frames have file names that start with "tabscope:".

export type TaskSource =
  | "timer"
  | "networking"
  | "posted-message"
  | "dom-manipulation"
  | "user-interaction"
  | "navigation"
  | "parser"
  | "rendering"
  | "idle"
  | "file-reading"
  | "websocket"
  | "worker"
  | "database"
  | "locks"
  | "user-blocking"
  | "user-visible"
  | "background"
  | "user-blocking-yield"
  | "user-visible-yield"
  | "background-yield"
  | "command";

/**
 * What a task is: the name of a `Kind` of protocol/src/label.rs, such as "load", perhaps with a detail such as
 * a file's name. A `secret` tells tasks apart as a detail does, but never leaves the process.
 */
export type Label = string | [kind: string, detail: string, secret?: string];

/** Functions that Rust calls. `setHooks` may be called many times; later ones replace earlier. */
export interface Hooks {
  /** For `createInterceptedObject` of `node/native`. The flags are the engine's `JS_PROP_*`. */
  describeIntercepted(
    object: object,
    key: string | symbol,
  ): [flags: number, value: unknown, getter: unknown, setter: unknown] | undefined;
  defineIntercepted(
    object: object,
    key: string | symbol,
    flags: number,
    value: unknown,
    getter: any,
    setter: any,
  ): boolean;
  deleteIntercepted(object: object, key: string | symbol): boolean;
  listIntercepted(object: object): (string | symbol)[];
  /** An exception left a callback, a script, a microtask or a task's own steps. */
  reportError(error: unknown): void;
  /** A promise was rejected with no handler, or such a promise got its first handler. */
  trackRejection(promise: Promise<unknown>, reason: unknown, handled: boolean): void;
  /** The microtask queue has drained, and `trackRejection` was called since the last time. */
  notifyRejections(): void;
  /** Turns a timer's handler that is not a function into one. */
  compileTimerHandler(handler: unknown): Function;
  /** The name under which the engine keeps the module that `specifier` means. May throw. */
  resolveModule(specifier: string, referrer: string): string;
  /**
   * The JavaScript of a module, asked for once, synchronously. Inline modules are named
   * `<document URL>#inline-<n>` and give the `line` on which their text starts.
   */
  loadModule(name: string, type: string | undefined): { source: string; line?: number };
  fillImportMeta(meta: Record<string, unknown>, name: string): void;
  /** `import()`. Resolves to the module's namespace. */
  importDynamically(specifier: string, referrer: string, type: string | undefined): Promise<object>;
  /**
   * Structured clone handles primitives, arrays, plain objects, ArrayBuffer and SharedArrayBuffer
   * itself, and asks about every other object and about symbols. Return undefined to have it
   * copied as a plain object, or throw. `head` and `contents` are cloned in turn; only `contents`
   * may refer back to the object.
   */
  describeForClone(value: object | symbol): [tag: string, head: unknown[], contents: unknown[]] | undefined;
  createFromClone(tag: string, head: unknown[]): object;
  /** Called only when `contents` is not empty. */
  fillFromClone(object: any, tag: string, contents: unknown[]): void;
  /** The id of a MessagePort in a transfer list. Throws DataCloneError for any other object. */
  portIdOf(transferable: object): number;
  /** Makes the MessagePort for a port that has arrived. */
  adoptPort(port: number): object;
  /** A task for a client of `connectToServices`. `notice` is the JSON of a `Notice` of protocol/src/service.rs. */
  receiveNotice(client: number, subject: number, notice: string, values: Uint8Array[]): void;
  /** A watched object lacks a property whose name was given to `watchForAbsent`. */
  lookedForAbsent(object: object, name: string): void;
  /** The microtask queue has drained, and `confirmAbsentLater` was called since the last time. */
  confirmAbsent(): void;
}
export function setHooks(hooks: Partial<Hooks>): void;

export const scope: "window" | "worker" | "node";
export const version: string;
export const cores: number;
/** The serialised origin of this realm's document. */
export function origin(): string;

// ---- The engine ----

/** A key that works as `object[key]` and that no reflection lists. */
export function privateSymbol(description: string): symbol;
/** The engine's own class of an object, such as "Object", "Map", "Error" or "Uint8Array". */
export function classOf(value: object): string;
export function promiseState(promise: Promise<unknown>): ["pending" | "fulfilled" | "rejected", unknown];
export function proxyParts(value: unknown): [target: object, handler: object] | undefined;
/** `kind` is 0 for keys, 1 for values and 2 for entries. An iterator that has ended has no collection. */
export function iteratorParts(
  iterator: object,
): [collection: object | undefined, kind: number, place: number];
/** A quicker `Object.defineProperty`. `flags` may hold the two below. */
export function defineAccessor<T extends object>(
  object: T,
  key: string,
  get: unknown,
  set: unknown,
  flags: number,
): T;
export const CONFIGURABLE: number;
export const ENUMERABLE: number;
export function markHandled(promise: Promise<unknown>): void;
/** Becomes the engine's `Error.prepareStackTrace`, with room to run even after a stack overflow. */
export function setStackHook(prepare: (error: unknown, callSites: any[]) => unknown): void;

// ---- The event loop ----
// A task's `steps` are glue and do not count as being on the stack. Page code is entered through
// `runCallback`, `runScript` or `evaluateModule`. A checkpoint also ends every task.

/**
 * Calls page code, reports what it throws (and then returns undefined), and performs a microtask
 * checkpoint if the stack is then empty.
 */
export function runCallback(callback: Function, thisValue: unknown, ...args: unknown[]): any;
/** Returns an id for `cancelTask`. An "idle" task runs only when no other is ready. */
export function queueTask(source: TaskSource, label: Label, steps: () => void): number;
/** The same for a read of a blob, which exploration lets take any time. */
export function queueReadResult(label: Label, steps: () => void): number;
/** Queues the task once `ms` have passed. With `keepsBusy` false, the wait does not count as work. */
export function queueTaskAfter(
  source: TaskSource,
  label: Label,
  ms: number,
  steps: () => void,
  keepsBusy?: boolean,
): number;
export function cancelTask(id: number): void;
/** Calls glue once, at the end of the next microtask checkpoint. */
export function afterMicrotasks(cleanup: () => void): void;
/** The HTML timers, ready to be installed as globals. Node has its own. */
export function setTimeout(handler: unknown, timeout?: unknown, ...args: unknown[]): number;
export function setInterval(handler: unknown, timeout?: unknown, ...args: unknown[]): number;
export function clearTimeout(id?: unknown): void;
export function clearInterval(id?: unknown): void;

// ---- Clocks and randomness: glue reads them nowhere else ----

/** Milliseconds since `timeOrigin`, in steps of 5 µs. On virtual time each reading advances it. */
export function now(): number;
/** The same clock without advancing it, for stamps that the page did not ask for. */
export function timeStamp(): number;
/** Milliseconds since 1970. */
export function timeOrigin(): number;
export function randomBytes(length: number): Uint8Array<ArrayBuffer>;

// ---- Scripts and modules ----

/** Runs a classic, non-strict script as `runCallback` runs a function. */
export function runScript(source: string, url: string, line?: number): void;
/** Runs a classic script and returns its value or throws. Performs no checkpoint. */
export function evalScript(source: string, url: string, line?: number): any;
/** Like `evalScript`, with `await` allowed at the top level. */
export function evalAsyncScript(source: string, url: string): Promise<{ value: any }>;
/** Compiles `source` as the body of a function, keeping its lines and columns. */
export function compileFunction(source: string, parameters: string[], url: string, line?: number): Function;
/** Compiles a function whose text is `head { body }`, where only `body` is the user's. */
export function compileHandler(head: string, body: string, name: string): Function;
/**
 * Looks for a handler's source in its document, so that positions in it point there. `name` is
 * `<document URL>#inline-handler-<n>`. Its element is at `index` among the `count` with that attribute and value.
 */
export function placeHandler(
  name: string,
  attribute: string,
  source: string,
  index: number,
  count: number,
): void;
/** Replaces the types of TypeScript with spaces. */
export function stripTypes(
  source: string,
  /** With it, traces show the source as it was written. */
  url?: string,
):
  | { source: string; isModule: boolean; fault?: undefined }
  | { fault: string; index: number; isUnsupported: boolean };
/** A module's static imports. Empty for a source that does not parse: evaluating it says why. */
export function moduleRequests(source: string): { specifier: string; type: string | undefined }[];
/**
 * Loads a module and its imports through the hooks, and evaluates them unless that was done.
 * Throws if one does not parse or link. `promise` is already settled unless a top-level `await`
 * is involved, and counts as handled. Performs no checkpoint: call it inside `runCallback`.
 */
export function evaluateModule(name: string, type?: string): { promise: Promise<void>; namespace(): any };
/**
 * Corrects a position that the engine reported for the probes that instrumentation added, and
 * with `followSourceMap` gives the place in the original source. A source named
 * `<document URL>#inline-…` is placed in its document, if that holds its text.
 */
export function locate(
  url: string,
  line: number,
  column: number,
  followSourceMap: boolean,
): [url: string, line: number, column: number];
/** A line of any source that ran or that a source map holds. */
export function sourceLine(url: string, line: number): string | undefined;
/** The callees of the calls that the engine may mean by a position that it reported, innermost first. */
export function blamedCallees(
  url: string,
  line: number,
  column: number,
): [text: string, isAfterNew: boolean, isDeclaredAsFunction: boolean][] | undefined;
/** The same in a text that is no script of its own. */
export function blamedCalleesIn(text: string, line: number, column: number): ReturnType<typeof blamedCallees>;
/** True when sources get probes; `Function.prototype.toString` must then apply `stripProbes`. */
export function isInstrumented(): boolean;
export function stripProbes(source: string): string;
/** Tells a trace that has steps what becomes of an animation frame callback. */
export function noteFrameCallback(what: "request" | "cancel" | "run", handle: number): void;

// ---- Output ----

/** One console message. It may hold line breaks; it is made safe for terminals elsewhere. */
export function print(level: "log" | "info" | "debug" | "warn" | "error", text: string): void;
/** An uncaught error or unhandled rejection: "Uncaught TypeError: ...\n    at file:1:2". */
export function printUncaught(text: string): void;
/** An entry of words/catalogue, in the user's language. */
export function say(key: string, values?: Record<string, string>): string;
/** How many columns of a terminal the text takes. */
export function stringWidth(text: string): number;

// ---- What tabscope lacks ----

/** A script wanted this API, such as "caches" or "Element.animate". The user is told once. */
export function noteAbsent(api: string): void;
/** Whether the running code was sent by a test driver. */
export function isInDriversScript(): boolean;
/** Whether this is a run of an exploration, or the replay of an order that one found. */
export function isExplored(): boolean;
/** Makes an exploration tell runs apart by the tests that fail, and not by what they print. */
export function noteTestRun(): void;
export function noteFailedTest(name: string): void;
export function isExplaining(): boolean;
/** Adds a line to `--explain`: an entry of the catalogue, with its values as names and texts in turn. */
export function explain(key: string, values: string[]): void;
/** `URL:line:column` of the user's code that is running. */
export function currentSite(): string | undefined;

/** From now on, promise reactions and the callbacks of Node's loop keep the context that asked for them. */
export function followAsyncContext(): void;
/** Null is the empty context. */
export function asyncContext(): any;
export function setAsyncContext(context: object | null): void;
/** The promise may be about to get a reaction. */
export function noteSubscription(promise: unknown): void;

/** A script can tell how far its document has loaded, so a search must vary that. */
export function noteInterestInLoading(): void;
/** A script may hear the `load` of a `<style>`, so a search must vary when it comes. */
export function noteInterestInStyles(): void;
/** The running task has only fired `load` at a `<style>`. */
export function noteStyleLoaded(): void;
/** The page has a frame, whose document will not be loaded. */
export function noteFrame(source: string): void;
/** From now on, looking for one of these names on a watched object that lacks it calls `lookedForAbsent`. */
export function watchForAbsent(names: string[]): void;
export function confirmAbsentLater(): void;
/** An ordinary object, except that it is watched. So is every node. */
export function createWatchedObject(prototype: object | null): any;

// ---- Messages ----
// `transfer` holds ArrayBuffers and MessagePorts. Failures throw DataCloneError.

/** `ports` are the new MessagePorts for those that were transferred. */
export function structuredClone(value: unknown, transfer?: object[]): [copy: any, ports: object[]];
export function createPortPair(): [number, number];
/** Clones, transfers, and queues at the other end. Still clones when the port is closed or gone. */
export function postToPort(port: number, value: unknown, transfer?: object[]): void;
/** From now on each message is a task that calls `receive`, or `fail` if it cannot be read. */
export function startPort(
  port: number,
  receive: (data: any, ports: object[]) => void,
  fail: () => void,
): void;
/** Its messages wait until it is started again. */
export function stopPort(port: number): void;
/** `onPeerClosed` runs in a task, once. */
export function watchPort(port: number, onPeerClosed: () => void): void;
/** Takes its oldest message, without a task. */
export function takeFromPort(port: number): [data: unknown, ports: object[]] | undefined;
export function messagesAtPort(port: number): number | undefined;
/** A structured clone as bytes that only tabscope reads. */
export function encodeClone(value: unknown): Uint8Array;
export function decodeClone(bytes: Uint8Array): unknown;
export function closePort(port: number): void;
/** False once the port was closed or transferred away. */
export function ownsPort(port: number): boolean;
/** BroadcastChannel, across workers and tabs. Returns the member's id. */
export function joinChannel(name: string, receive: (data: any) => void, fail: () => void): number;
export function postToChannel(member: number, value: unknown): void;
export function leaveChannel(member: number): void;

// ---- Locks and databases, which the browser process keeps ----

/** Returns a client, whose notices are tasks of that source and keep their order. It ends with its realm. */
export function connectToServices(source: TaskSource): number;
/** Plans the task for a notice, and returns the subject by which calls and notices name it. */
export function planNotice(client: number, label: Label): number;
/** A notice that has yet to come is dropped. */
export function cancelNotice(client: number, subject: number): void;
/** `request` is the JSON of a `Request` of protocol/src/service.rs. Subject 0 gets no answer. */
export function callService(client: number, subject: number, request: string, value?: Uint8Array): void;
/** Posts once to the shared worker that a `FindWorker` with that subject has found. */
export function connectToSharedWorker(subject: number, value: unknown, transfer: object[]): void;
/** In a shared worker's process: the port that gets those messages. */
export function takeConnectionsPort(): number;
export function serializeForStorage(value: unknown): Uint8Array;
export function deserializeStored(bytes: Uint8Array): any;

// ---- The network ----
// The browser process does redirects, cookies, CORS, decompression and file access, and drops
// the headers that a page may not set or see. data: and blob: URLs work too.

export interface RequestInit {
  url: string;
  method?: string;
  headers?: [string, string][];
  body?: Uint8Array;
  /** Default "cors". */
  mode?: "cors" | "no-cors" | "same-origin";
  /** Default "same-origin". */
  credentials?: "omit" | "same-origin" | "include";
  redirect?: "follow" | "error" | "manual";
  /** Default "fetch". Only scripts, styles and images get the body of an opaque response. */
  destination?: "fetch" | "script" | "module" | "json-module" | "worker" | "style" | "image" | "font";
  /** For test drivers, which tell these from `fetch()`. */
  initiator?: "xhr" | "event-source";
}
export interface ResponseHead {
  error?: undefined;
  url: string;
  redirected: boolean;
  type: "basic" | "cors" | "opaque" | "opaqueredirect";
  status: number;
  statusText: string;
  /** Names are lower case. */
  headers: [string, string][];
}
/** `error` names the cause for people, such as "connection refused". */
export type Failure = { error: string };
export type Chunk = { error?: undefined; bytes: Uint8Array<ArrayBuffer>; done: boolean };
export type WholeResponse = ResponseHead & { bytes: Uint8Array<ArrayBuffer> };
/** `onHead` is one networking task. Returns the request's id. */
export function request(init: RequestInit, onHead: (head: ResponseHead | Failure) => void): number;
/**
 * One more task: with the next bytes, or with `whole` all that remain. One read at a time.
 * With `keepsBusy` false the wait does not count as work, as for an open EventSource.
 */
export function readBody(
  request: number,
  whole: boolean,
  onChunk: (chunk: Chunk | Failure) => void,
  keepsBusy?: boolean,
): void;
/** Head and body in one task, for scripts and other subresources. */
export function load(init: RequestInit, onLoad: (response: WholeResponse | Failure) => void): number;
/** Blocks this thread until the response is whole. */
export function loadSync(init: RequestInit): WholeResponse | Failure;
/** No callback of the request runs afterwards. Also frees a body that will never be read. */
export function abortRequest(request: number): void;
/** Fails each of this realm's requests that is still under way. */
export function stopRequests(): void;
export function registerBlobUrl(url: string, bytes: Uint8Array, type: string): void;
export function revokeBlobUrl(url: string): void;
export interface MimeType {
  /** Such as "text/html". */
  essence: string;
  parameters: [name: string, value: string][];
  /** All of it, serialised. */
  text: string;
}
export function parseMimeType(text: string): MimeType | undefined;

export type SocketEvent =
  | { kind: "open"; protocol: string }
  | { kind: "text"; text: string }
  | { kind: "binary"; bytes: Uint8Array<ArrayBuffer> }
  | { kind: "sent"; length: number }
  | { kind: "close"; code: number; reason: string; clean: boolean; error: string | undefined };
/** Each event is a task, and "close" is the last. */
export function openSocket(url: string, protocols: string[], onEvent: (event: SocketEvent) => void): number;
export function sendToSocket(socket: number, data: string | Uint8Array): void;
export function closeSocket(socket: number, code: number | undefined, reason: string): void;

// ---- Intl and Web Crypto ----

export function intlNatives(): typeof import("runtime/intl/native");
/** Undefined unless `algorithm` is "SHA-1", "SHA-256", "SHA-384" or "SHA-512". */
export function digest(algorithm: string, bytes: Uint8Array): Uint8Array<ArrayBuffer> | undefined;

// ---- Text and URLs: lone surrogates become U+FFFD on the way in ----

export function encodeUtf8(text: string): Uint8Array<ArrayBuffer>;
/** The standard's "encode": a character that the encoding lacks becomes a reference such as `&#8364;`. */
export function encode(text: string, label: string): Uint8Array<ArrayBuffer>;
/** The Encoding Standard's name for a label, such as "GBK". */
export function encodingName(label: string): string | undefined;
/** The standard's "decode": a BOM wins over `label`, which defaults to UTF-8. */
export function decode(bytes: Uint8Array, label?: string): string;
/** UTF-8 with a leading BOM kept. */
export function decodeUtf8(bytes: Uint8Array): string;
/** A streaming decoder. It returns undefined for bad bytes when `fatal`, and resets after `last`. */
export function createDecoder(
  name: string,
  fatal: boolean,
  ignoreBom: boolean,
): (bytes: Uint8Array, last: boolean) => string | undefined;
export type UrlPart =
  | "href"
  | "origin"
  | "protocol"
  | "username"
  | "password"
  | "host"
  | "hostname"
  | "port"
  | "pathname"
  | "search"
  | "hash";
export function parseUrl(input: string, base?: string): Record<UrlPart, string> | undefined;
/** The `href` alone. `encoding` is that of the query, and defaults to UTF-8. */
export function resolveUrl(input: string, base?: string, encoding?: string): string | undefined;
/** Applies one of URL's setters, other than `href`. */
export function setUrlPart(href: string, part: UrlPart, value: string): Record<UrlPart, string>;
export function parseUrlEncoded(text: string): [string, string][];
export function serializeUrlEncoded(pairs: [string, string][], encoding?: string): string;
