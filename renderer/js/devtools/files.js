// Files that the browser process has read for a driver.

const { Uint8Array } = require("runtime/intrinsics");
const { createFile, fileDetails } = require("runtime/files/blob");

/** @typedef {{ name: string, type: string, lastModified: number, relativePath?: string, base64: string }} ReadFile */

const { fromBase64 } = /** @type {any} */ (Uint8Array);

/** @param {ReadFile} read */
function toFile({ name, type, lastModified, relativePath, base64 }) {
  const file = createFile(fromBase64(base64), name, type, lastModified);
  fileDetails(file).relativePath = relativePath;
  return file;
}

module.exports = { toFile };
