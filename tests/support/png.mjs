// Reads screenshots: PNG with 8-bit RGB or RGBA pixels, not interlaced.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";

const CHANNELS_BY_COLOUR_TYPE = { 2: 3, 6: 4 };

function paeth(left, above, corner) {
  const distance = (value) => Math.abs(left + above - corner - value);
  return [above, corner].reduce((best, value) => (distance(value) < distance(best) ? value : best), left);
}

const PREDICTORS = [
  () => 0,
  (left) => left,
  (_, above) => above,
  (left, above) => (left + above) >> 1,
  paeth,
];

export const readPng = (file) => decodePng(readFileSync(file));

export function decodePng(png) {
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  const channels = CHANNELS_BY_COLOUR_TYPE[png[25]];
  assert.ok(png[24] === 8 && channels && png[28] === 0, "the picture is not in plain 8-bit colour");

  const data = [];
  for (let at = 8; at < png.length; at += png.readUInt32BE(at) + 12) {
    const type = png.toString("latin1", at + 4, at + 8);
    if (type === "IDAT") data.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  }
  const filtered = inflateSync(Buffer.concat(data));
  const stride = width * channels;
  const rows = [];
  for (let y = 0; y < height; y++) {
    const predict = PREDICTORS[filtered[y * (stride + 1)]];
    const row = filtered.subarray(y * (stride + 1) + 1, (y + 1) * (stride + 1));
    const above = rows[y - 1] ?? new Uint8Array(stride);
    for (let i = 0; i < stride; i++) {
      row[i] +=
        i < channels ? predict(0, above[i], 0) : predict(row[i - channels], above[i], above[i - channels]);
    }
    rows.push(row);
  }

  /** As "#rrggbb". */
  const colourAt = (x, y) => `#${rows[y].toString("hex", x * channels, x * channels + 3)}`;
  const alphaAt = (x, y) => (channels === 4 ? rows[y][x * 4 + 3] : 255);
  return { width, height, colourAt, alphaAt };
}
