// What shared code needs to know of the global that it runs in. A page and a worker fill it in.
// https://html.spec.whatwg.org/multipage/webappapis.html#environment-settings-object

/**
 * @typedef {object} UncaughtError
 * @property {string} message
 * @property {string} filename
 * @property {number} lineno
 * @property {number} colno
 * @property {string} text What to print for it.
 */

/**
 * @typedef {object} Driver
 * @property {(text: string, error: unknown, frames?: import("runtime/errors/stack").Frame[]) => void} exception
 * @property {(level: string, text: string) => void} message One of the browser's own, such as a failed load.
 */

/**
 * What a test driver has overridden. A worker inherits it.
 * @typedef {object} Emulated
 * @property {string} [userAgent]
 * @property {string} [platform]
 * @property {string[]} [languages] For `navigator`.
 * @property {string} [locale] For `Intl`.
 * @property {string} [timeZone]
 */

const settings = {
  /** The URL of the document or of the worker's script. */
  url: () => "about:blank",
  /** What relative URLs are resolved against. */
  baseUrl: () => "about:blank",
  /** That of the queries in a document's URLs. */
  encoding: "UTF-8",
  /** Only a test driver takes a page offline. */
  isOnline: true,
  language: "en-US",
  /** @type {Emulated} */
  emulated: {},
  /** When this global was created, on the clock that a page shares with its workers. */
  startTime: 0,
  /**
   * Only a page has it.
   * @type {(() => { timing: object, entry: any, timeOfStage(name: string): number | undefined }) | undefined}
   */
  navigationTiming: undefined,
  /**
   * Only a driven page has it. "init" is for `document.open()`, after which the next two come again.
   * @type {((name: "init" | "DOMContentLoaded" | "load" | "stopped") => void) | undefined}
   */
  onLifecycle: undefined,
  /**
   * Takes an error that no listener canceled. A worker passes it on to its parent.
   * @type {(error: UncaughtError) => void}
   */
  onUncaughtError: (error) => require("runtime/native").printUncaught(error.text),
  /** @type {Driver | undefined} Set when a client of the DevTools protocol drives the browser. */
  driver: undefined,
};

module.exports = { settings };
