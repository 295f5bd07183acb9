// What tabscope compresses Node can read, and the other way round, for data of every kind of block.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import zlib from "node:zlib";
import { folderWith } from "../support/folder.mjs";
import { BINARY, REPOSITORY, run } from "../support/programs.mjs";

const noise = (length) => createHash("shake256", { outputLength: length }).digest();
const prose = fs.readFileSync(path.join(REPOSITORY, "docs/node.md"));

const SAMPLES = {
  empty: Buffer.alloc(0),
  short: Buffer.from("hello hello hello"),
  prose,
  zeros: Buffer.alloc(200_000),
  noise: noise(70_000),
  "one whole block": Buffer.alloc(0xffff, prose),
  "matches at the window's edge": Buffer.alloc(100_000, noise(32_768)),
  "rare and common bytes": noise(140_000).map(
    (byte, at, all) => Math.clz32(byte * 256 + all[at + 1]) * 2 + (at & 1),
  ),
};

const SCRIPT = `
  const fs = require("fs"), zlib = require("zlib"), { pipeline } = require("stream/promises");
  const plain = fs.readFileSync("plain");
  for (const level of [0, 1, 9]) fs.writeFileSync("ours" + level, zlib.deflateSync(plain, { level }));
  fs.writeFileSync("ours.raw", zlib.deflateRawSync(plain));
  fs.writeFileSync("theirs.raw.plain", zlib.inflateRawSync(fs.readFileSync("theirs.raw")));
  fs.writeFileSync("ours.br", zlib.brotliCompressSync(plain, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 4 } }));
  fs.writeFileSync("ours.zst", zlib.zstdCompressSync(plain));
  fs.writeFileSync("theirs.br.plain", zlib.brotliDecompressSync(fs.readFileSync("theirs.br")));
  fs.writeFileSync("theirs.zst.plain", zlib.zstdDecompressSync(fs.readFileSync("theirs.zst")));
  const source = (name) => fs.createReadStream(name, { highWaterMark: 61 });
  pipeline(source("plain"), zlib.createGzip(), fs.createWriteStream("ours.gz"));
  pipeline(source("theirs.gz"), zlib.createUnzip(), fs.createWriteStream("theirs.gz.plain"));
`;

for (const [name, plain] of Object.entries(SAMPLES)) {
  test(`zlib agrees with Node's on: ${name}`, async (t) => {
    const theirs = zlib.gzipSync(plain);
    const files = { "main.js": SCRIPT, plain, "theirs.gz": theirs, "theirs.raw": zlib.deflateRawSync(plain) };
    const cwd = folderWith(t, {
      ...files,
      "theirs.br": zlib.brotliCompressSync(plain),
      "theirs.zst": zlib.zstdCompressSync(plain),
    });
    assert.deepEqual(await run(BINARY, ["node", "main.js"], { cwd }), { code: 0, stdout: "", stderr: "" });
    const read = (file) => fs.readFileSync(path.join(cwd, file));
    for (const file of ["ours0", "ours1", "ours9", "ours.gz"])
      assert.ok(zlib.unzipSync(read(file)).equals(plain), file);
    assert.ok(zlib.inflateRawSync(read("ours.raw")).equals(plain));
    assert.ok(zlib.brotliDecompressSync(read("ours.br")).equals(plain));
    assert.ok(zlib.zstdDecompressSync(read("ours.zst")).equals(plain));
    for (const kind of ["raw", "gz", "br", "zst"])
      assert.ok(read(`theirs.${kind}.plain`).equals(plain), kind);
    assert.ok(read("ours.gz").length <= theirs.length * 1.2 + 20, "it compresses about as well");
  });
}
