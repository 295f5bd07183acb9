// https://w3c.github.io/webappsec-secure-contexts/#is-url-trustworthy

const { parseUrl } = require("runtime/native");
const { exec } = require("runtime/intrinsics");

/** @type {(url: string) => boolean} */
function isPotentiallyTrustworthy(url) {
  const { protocol, hostname = "", pathname = "" } = parseUrl(url) ?? {};
  if (protocol === "blob:") return isPotentiallyTrustworthy(pathname);
  if (protocol === "https:" || protocol === "file:") return true;
  return exec(/^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/, hostname) !== null;
}

module.exports = { isPotentiallyTrustworthy };
