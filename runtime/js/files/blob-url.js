// URL.createObjectURL. The browser process keeps the bytes, so that workers and other tabs of the
// origin can load them. https://w3c.github.io/FileAPI/#creating-revoking

const { origin, registerBlobUrl, resolveUrl, revokeBlobUrl, scope } = require("runtime/native");
const { randomUUID } = require("runtime/crypto");
const { toBlobContents } = require("runtime/files/blob");

/** @param {unknown} blob */
function createObjectURL(blob) {
  const { bytes, type } = toBlobContents(blob, "URL.createObjectURL");
  const url = scope === "node" ? `blob:nodedata:${randomUUID()}` : `blob:${origin()}/${randomUUID()}`;
  registerBlobUrl(url, bytes, type);
  return url;
}

/** @param {unknown} url */
function revokeObjectURL(url) {
  const href = resolveUrl(`${url}`);
  if (href !== undefined) revokeBlobUrl(href);
}

module.exports = { createObjectURL, revokeObjectURL };
