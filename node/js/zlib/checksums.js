// Each takes the checksum of what came before, so that it can be computed piece by piece.

const CRC_OF_BYTE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

/**
 * https://www.rfc-editor.org/rfc/rfc1952#section-8
 * @param {Uint8Array} bytes
 */
function crc32(bytes, before = 0) {
  let crc = ~before;
  for (let i = 0; i < bytes.length; i++) crc = CRC_OF_BYTE[(crc ^ bytes[i]) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}

/**
 * https://www.rfc-editor.org/rfc/rfc1950#section-9
 * @param {Uint8Array} bytes
 */
function adler32(bytes, before = 1) {
  let [sum, sumOfSums] = [before & 0xffff, before >>> 16];
  for (let i = 0; i < bytes.length; i++) {
    sum = (sum + bytes[i]) % 65521;
    sumOfSums = (sumOfSums + sum) % 65521;
  }
  return sumOfSums * 0x10000 + sum;
}

module.exports = { adler32, crc32 };
