// The first half of compression: bytes that have occurred before become references to them.

const { LONGEST_MATCH, WINDOW } = require("node/zlib/codes");

/** Three is allowed, and seldom takes fewer bits than the bytes themselves. */
const SHORTEST_MATCH = 4;
const HASH_SIZE = 1 << 15;

/**
 * @param {Uint8Array} bytes
 * @param {number} start What comes before this has been written, and is there to be referred to.
 * @param {number} tries How many earlier places to compare at each position.
 * @returns {number[]} A literal is its byte, and a match is `distance << 9 | length`.
 */
function findMatches(bytes, start, tries) {
  // Places that begin with the same hash form a chain, latest first. Place 0 stands for its end.
  const latest = new Int32Array(HASH_SIZE);
  const earlier = new Int32Array(bytes.length);
  for (let at = 1; at + SHORTEST_MATCH <= bytes.length; at++) {
    const hash =
      ((bytes[at] << 10) ^ (bytes[at + 1] * 167) ^ (bytes[at + 2] << 5) ^ bytes[at + 3]) % HASH_SIZE;
    earlier[at] = latest[hash];
    latest[hash] = at;
  }

  const tokens = [];
  for (let at = start; at < bytes.length;) {
    const most = Math.min(LONGEST_MATCH, bytes.length - at);
    let best = SHORTEST_MATCH - 1;
    let distance = 0;
    for (let from = earlier[at], left = tries; from > 0 && left > 0; from = earlier[from], left--) {
      if (at - from > WINDOW || best === most) break;
      if (bytes[from + best] !== bytes[at + best]) continue;
      let length = 0;
      while (length < most && bytes[from + length] === bytes[at + length]) length++;
      if (length <= best) continue;
      best = length;
      distance = at - from;
    }
    tokens.push(distance > 0 ? (distance << 9) | best : bytes[at]);
    at += distance > 0 ? best : 1;
  }
  return tokens;
}

exports.findMatches = findMatches;
