// Small projects on disk, each with what both tabscope and Node 24 must print for it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { BINARY, NODE, run } from "../support/programs.mjs";

const SHOW_CODE =
  "const code = (load) => { try { load(); } catch (error) { return error.code ?? error.name; } };\n";

/** The first file is the script. */
function project(title, files, lines) {
  test(title, async (t) => {
    const cwd = folderWith(t, files);
    const [main] = Object.keys(files);
    const expected = { code: 0, stdout: `${lines.join("\n")}\n` };
    const runs = [run(BINARY, ["node", main], { cwd }), run(NODE, [main], { cwd })];
    for (const { code, stdout, stderr } of await Promise.all(runs)) {
      assert.deepEqual({ code, stdout }, expected, code === 0 ? undefined : stderr);
    }
  });
}

project(
  "a BOM, a shebang, CRLF and awkward names change nothing",
  {
    "我的 脚本#1?.js":
      '#!/usr/bin/env node\r\nconsole.log(require("./a b/数据"), require("./a b/100%"));\r\nimport("./a%20b/模块.mjs"); // end',
    "a b/数据.json": '\ufeff{ "键": 1 }',
    "a b/100%.js": "\ufeffmodule.exports = 2;",
    "a b/模块.mjs": '\ufeffconsole.log(import.meta.filename.endsWith("/a b/模块.mjs"), import.meta.main);',
  },
  ["{ '键': 1 } 2", "true false"],
);

project(
  "a cycle sees unfinished exports, and a failed or forgotten module runs again",
  {
    "main.js": `${SHOW_CODE}exports.early = 1; require("./b"); exports.late = 2;
      delete require.cache[require.resolve("./b")]; require("./b");
      console.log(code(() => require("./fails")), code(() => require("./fails")), code(() => require("./bad.json")));
      console.log(module.id, module.children.length, code(() => require("node:nothing")));
      return;`,
    "b.js": 'console.log(Object.keys(require("./main")), module.parent === require.main);',
    "fails.js": 'console.log("runs"); throw new RangeError();',
    "bad.json": "{,}",
  },
  [
    "[ 'early' ] true",
    "[ 'early', 'late' ] true",
    "runs",
    "runs",
    "RangeError RangeError SyntaxError",
    ". 2 ERR_UNKNOWN_BUILTIN_MODULE",
  ],
);

project(
  "packages resolve by main, exports, conditions and imports",
  {
    "src/main.js": `${SHOW_CODE}console.log(require("old"), require("old/lib"), require("@scope/dual"), require("#own"));
      console.log(code(() => require("@scope/dual/hidden.js")));
      import("@scope/dual").then((namespace) => console.log(namespace.default));`,
    "package.json": '{ "imports": { "#own": "./own.js" } }',
    "own.js": 'module.exports = "own";',
    "node_modules/old/package.json": '{ "main": "start" }',
    "node_modules/old/start.js": 'module.exports = "start";',
    "node_modules/old/lib/index.js": 'module.exports = "index";',
    "node_modules/@scope/dual/package.json":
      '{ "type": "module", "exports": { "import": "./a.js", "require": "./a.cjs" } }',
    "node_modules/@scope/dual/a.js": 'export default "imported";',
    "node_modules/@scope/dual/a.cjs": 'module.exports = "required";',
    "node_modules/@scope/dual/hidden.js": "",
  },
  ["start index required own", "ERR_PACKAGE_PATH_NOT_EXPORTED", "imported"],
);

project(
  "an ES module imports CommonJS, JSON and core modules, in order",
  {
    "main.js": `import "./first.mjs";
      import all, { a, b, 丙 } from "./named.cjs";
      import { a as forwarded } from "./forwards.cjs";
      import { x, y } from "./literal.cjs";
      import data from "./data.json" with { type: "json" };
      import EventEmitter, { once } from "events";
      import { createRequire } from "node:module";
      console.log(a, b, 丙, forwarded, x, y, data, once === EventEmitter.once, typeof require);
      console.log(createRequire(import.meta.url)("./named.cjs") === all, (await import("./more.json", { with: { type: "json" } })).default);
      for (const name of ["./first", "./folder", "./plain.json", "https://127.0.0.1/a.js"]) await import(name).catch((error) => console.log(error.code));
      await import("./first.mjs?again");
      console.log((await import("data:text/javascript,export default 7")).default);`,
    "first.mjs": 'console.log("first");',
    "named.cjs":
      'console.log("second"); exports.a = 1; module.exports["b"] = 2; Object.defineProperty(exports, "丙", { value: 3 });',
    "forwards.cjs": 'module.exports = require("./named.cjs");',
    "literal.cjs": "const x = 4, z = 5; module.exports = { x, /* } */ y: z };",
    "data.json": "[6]",
    "more.json": "8",
    "plain.json": "9",
    "folder/index.js": "",
  },
  [
    "first",
    "second",
    "1 2 3 1 4 5 [ 6 ] true undefined",
    "true 8",
    "ERR_MODULE_NOT_FOUND",
    "ERR_UNSUPPORTED_DIR_IMPORT",
    "ERR_IMPORT_ATTRIBUTE_MISSING",
    "ERR_UNSUPPORTED_ESM_URL_SCHEME",
    "first",
    "7",
  ],
);

project(
  "require loads an ES module, unless it awaits",
  {
    "main.js": `${SHOW_CODE}console.log({ ...require("./named.mjs") }, { ...require("./default.mjs") }, require("./chosen.mjs"));
      console.log(code(() => require("./awaits.mjs")), code(() => require("./throws.mjs")));
      import("./throws.mjs").catch((error) => console.log(error.name));`,
    "named.mjs": "export const a = 1;",
    "default.mjs": "export default 2;",
    "chosen.mjs": 'const value = 3; export { value as "module.exports" };',
    "awaits.mjs": "await 1;",
    "throws.mjs": "throw new RangeError();",
  },
  ["{ a: 1 } { __esModule: true, default: 2 } 3", "ERR_REQUIRE_ASYNC_MODULE RangeError", "RangeError"],
);

project(
  "require refuses a cycle through an ES module, and allows nesting without one",
  {
    "main.mjs": 'import "./shared.mjs"; import "./back.cjs"; console.log("main");',
    "back.cjs": `${SHOW_CODE}console.log(code(() => require("./main.mjs")), code(() => require("./via.mjs")), require("./apart.mjs").a);`,
    "via.mjs": 'import "./main.mjs";',
    "apart.mjs": 'export { a } from "./shared.mjs";',
    "shared.mjs": "export const a = 1;",
  },
  ["ERR_REQUIRE_CYCLE_MODULE ERR_REQUIRE_CYCLE_MODULE 1", "main"],
);
