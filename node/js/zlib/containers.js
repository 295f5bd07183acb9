// What stands around compressed data: a header, and a trailer that checks the contents.
// https://www.rfc-editor.org/rfc/rfc1950 (zlib), https://www.rfc-editor.org/rfc/rfc1952 (gzip)

const { adler32, crc32 } = require("node/zlib/checksums");

/** @typedef {InstanceType<typeof import("node/zlib/bits").BitReader>} BitReader */
/**
 * @typedef {object} Container
 * @property {(level: number) => number[]} header
 * @property {(input: BitReader) => void} readHeader
 * @property {(bytes: Uint8Array, before?: number) => number} checksum
 * @property {(checksum: number, size: number) => number[]} trailer
 */

const DEFLATE_METHOD = 8;
const GZIP_MAGIC = 0x8b1f;
const UNIX = 3;
const GZIP_HAS = { headerCrc: 2, extra: 4, name: 8, comment: 16, reserved: 0xe0 };
const ZLIB_HAS_DICTIONARY = 0x20;

/** The messages are the C library's, which scripts print and compare. */
const dataError = (/** @type {string} */ message) =>
  Object.assign(new Error(message), { errno: -3, code: "Z_DATA_ERROR" });

/** @param {number} value */
const littleEndian = (value) => [0, 8, 16, 24].map((shift) => (value >>> shift) & 0xff);

/** @type {Container} */
const raw = { header: () => [], readHeader() {}, checksum: () => 0, trailer: () => [] };

/** @type {Container} */
const zlib = {
  header: (level) => [0x78, level < 2 ? 0x01 : level < 6 ? 0x5e : level === 6 ? 0x9c : 0xda],
  readHeader(input) {
    const [method, flags] = [input.read(8), input.read(8)];
    if ((method * 256 + flags) % 31 !== 0) throw dataError("incorrect header check");
    if ((method & 0xf) !== DEFLATE_METHOD) throw dataError("unknown compression method");
    if (method >> 4 > 7) throw dataError("invalid window size");
    if (flags & ZLIB_HAS_DICTIONARY)
      throw Object.assign(new Error("Missing dictionary"), { errno: 2, code: "Z_NEED_DICT" });
  },
  checksum: adler32,
  trailer: (checksum) => littleEndian(checksum).reverse(),
};

/** @type {Container} */
const gzip = {
  header: (level) => [0x1f, 0x8b, DEFLATE_METHOD, 0, 0, 0, 0, 0, level === 9 ? 2 : level < 2 ? 4 : 0, UNIX],
  readHeader(input) {
    if (input.read(16) !== GZIP_MAGIC) throw dataError("incorrect header check");
    const [method, flags] = [input.read(8), input.read(8)];
    if (method !== DEFLATE_METHOD) throw dataError("unknown compression method");
    if (flags & GZIP_HAS.reserved) throw dataError("unknown header flags set");
    input.skip(6 * 8); // The time, the level and the system.
    if (flags & GZIP_HAS.extra) input.skip(input.read(16) * 8);
    if (flags & GZIP_HAS.name) while (input.read(8) !== 0);
    if (flags & GZIP_HAS.comment) while (input.read(8) !== 0);
    if (flags & GZIP_HAS.headerCrc) input.skip(16);
  },
  checksum: crc32,
  trailer: (checksum, size) => [...littleEndian(checksum), ...littleEndian(size)],
};

/** @param {BitReader} input */
const detectContainer = (input) => ((input.peek() & 0xffff) === GZIP_MAGIC ? gzip : zlib);

module.exports = { dataError, detectContainer, gzip, raw, zlib };
