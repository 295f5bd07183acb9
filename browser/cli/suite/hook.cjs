// Loaded into each Node process of an explored command. It writes down which test is running, and each of Playwright's
// calls with its line. A line is written before the call's first message leaves, so the browser finds it in time.

const { appendFileSync } = require("node:fs");
const { join } = require("node:path");
const { stripVTControlCharacters, toUSVString } = require("node:util");
const loader = /** @type {any} */ (require("node:module"));

/** @typedef {{ file: string, line: number, column: number }} Frame */

/** @param {object} line */
function write(line) {
  try {
    appendFileSync(join(__dirname, `driver-${process.pid}.jsonl`), `${JSON.stringify(line)}\n`);
  } catch {
    // A server that the command started may outlive the search and its folder.
  }
}

let lastCall = 0;

/** @param {any} connection Every call of Playwright's API passes through it. */
function watchCalls(connection) {
  const send = connection.sendMessageToServer;
  /** @type {(owner: unknown, method: string, params: any, options: any) => Promise<unknown>} */
  connection.sendMessageToServer = function (owner, method, params, options) {
    /** @type {Frame[]} */
    const frames = (!options?.internal && options?.frames) || [];
    const wait = params?.waitId ? params : params?.info;
    const id = wait?.waitId ?? String(++lastCall);
    if (!wait?.waitId || wait.phase === "before") {
      const sites = frames.map(({ file, line, column }) => `${file}:${line}:${column}`);
      const name = method === "expect" ? "expect" : String(options?.apiName || method);
      const timeout = options?.timeout || params?.timeout || 0;
      write({ call: { id, name, method, sites, timeout, sleep: params?.waitTimeout } });
    }
    const result = send.apply(this, arguments);
    const end = () => write({ returned: id });
    if (!wait?.waitId || wait.phase === "after") result.then(end, end);
    return result;
  };
}

/** @param {() => any} currentTest The runner's worker tells its parent of each test's start and end. */
function watchTests(currentTest) {
  const send = /** @type {Function} */ (process.send);
  process.send = function (/** @type {any} */ message) {
    const { method, params } = message?.params ?? {};
    const test = currentTest();
    if (method === "testBegin" && test) {
      const project = test.project.name ? [`[${test.project.name}]`] : [];
      write({ begin: [...project, ...test.titlePath].join(" › ") });
    } else if (method === "testEnd" && params.status !== "skipped" && params.status !== "interrupted") {
      const error = stripVTControlCharacters(params.errors[0]?.message ?? params.status);
      write({ end: params.status === params.expectedStatus ? null : toUSVString(error.slice(0, 2000)) });
    }
    return send.apply(this, arguments);
  };
}

const load = loader._load;
const watched = new WeakSet();

/** @type {(request: string) => unknown} */
loader._load = function (request) {
  const exports = load.apply(this, arguments);
  if (!/playwright|inprocess|globals/i.test(request) || Object(exports) !== exports || watched.has(exports))
    return exports;
  if (Object.hasOwn(exports, "_connection") && "chromium" in exports) {
    watched.add(exports);
    if (!watched.has(exports._connection)) watchCalls(exports._connection);
    watched.add(exports._connection);
  } else if (process.send && Object.hasOwn(exports, "currentTestInfo")) {
    watched.add(exports);
    watchTests(() => exports.currentTestInfo());
  }
  return exports;
};
