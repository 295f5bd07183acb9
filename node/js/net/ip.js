/** @param {unknown} text */
function isIPv4(text) {
  const parts = String(text).split(".");
  return parts.length === 4 && parts.every((part) => /^(0|[1-9]\d{0,2})$/.test(part) && Number(part) < 256);
}

/** @param {unknown} text */
function isIPv6(text) {
  const halves = String(text)
    .replace(/%[\w.:-]+$/, "")
    // The last two groups may be written as an IPv4 address.
    .replace(/:([\d.]+)$/, (tail, dotted) => (isIPv4(dotted) ? ":0:0" : tail))
    .split("::");
  const groups = halves.flatMap((half) => (half === "" ? [] : half.split(":")));
  if (!groups.every((group) => /^[\da-f]{1,4}$/i.test(group))) return false;
  return halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
}

/** @param {unknown} text */
function isIP(text) {
  return isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0;
}

/** @param {string} address In IPv6's notation. Gives its shortest form. */
const shortenIPv6 = (address) =>
  require("runtime/native")
    .parseUrl(`http://[${address.replace(/%.*/, "")}]`)
    ?.hostname.slice(1, -1) ?? address;

module.exports = { isIP, isIPv4, isIPv6, shortenIPv6 };
