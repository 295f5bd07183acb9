// Each `native.d.ts` declares exactly what the binary installs.

import assert from "node:assert/strict";
import { appendFileSync, cpSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { folderWith } from "../support/folder.mjs";
import { BINARY, REPOSITORY, run } from "../support/programs.mjs";

const CRATES = ["runtime", "worker", "renderer", "node"];
const contractOf = (crate) => path.join(REPOSITORY, crate, "js/native.d.ts");

/** Only glue can reach natives, so a copy of the glue gets this. A table's members are listed as `table.member`. */
const LISTER = `
globalThis.listNatives = (...crates) => JSON.stringify(crates.flatMap((crate) =>
  Object.entries(require(crate + "/native")).flatMap(([name, value]) =>
    (typeof value === "object" ? Object.keys(value).map((key) => name + "." + key) : [name])
      .map((each) => crate + ": " + each))));`;

const PROGRAMS = {
  "page.html": `<script>
    console.log(listNatives("runtime", "worker", "renderer"));
    new Worker("worker.js");
  </script>`,
  "worker.js": `console.log(listNatives("runtime", "worker"));`,
  "script.js": `console.log(listNatives("runtime", "node"));`,
};

async function installedNatives(t) {
  const cwd = folderWith(t, PROGRAMS);
  const glue = folderWith(t);
  for (const part of [...CRATES.map((crate) => `${crate}/js`), "words/catalogue"])
    cpSync(path.join(REPOSITORY, part), path.join(glue, part), { recursive: true });
  appendFileSync(path.join(glue, "runtime/js/globals.js"), LISTER);
  const lists = [];
  for (const args of [
    ["run", "page.html"],
    ["node", "script.js"],
  ]) {
    const { code, stdout, stderr } = await run(BINARY, args, { cwd, env: { TABSCOPE_GLUE_DIR: glue } });
    assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
    lists.push(...stdout.trimEnd().split("\n"));
  }
  assert.equal(lists.length, 3, "a page, a worker and a Node script each print a list");
  return new Set(lists.flatMap((list) => JSON.parse(list)));
}

function declaredNatives() {
  const program = ts.createProgram(CRATES.map(contractOf), { lib: ["lib.esnext.d.ts"], types: [] });
  const checker = program.getTypeChecker();
  const namesOf = (symbol) => {
    const type = checker.getTypeOfSymbol(symbol);
    const isTable = symbol.flags & ts.SymbolFlags.Variable && type.flags & ts.TypeFlags.Object;
    return isTable ? type.getProperties().map(({ name }) => `${symbol.name}.${name}`) : [symbol.name];
  };
  return new Set(
    CRATES.flatMap((crate) =>
      checker
        .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(contractOf(crate))))
        .filter(({ flags }) => flags & ts.SymbolFlags.Value)
        .flatMap(namesOf)
        .map((name) => `${crate}: ${name}`),
    ),
  );
}

test("every native is declared, and every declaration is installed", async (t) => {
  const installed = await installedNatives(t);
  const declared = declaredNatives();
  assert.deepEqual(
    {
      undeclared: [...installed].filter((name) => !declared.has(name)),
      notInstalled: [...declared].filter((name) => !installed.has(name)),
    },
    { undeclared: [], notInstalled: [] },
  );
});
