// A Buffer encodes, searches, fills, copies and reads numbers, and its slices share memory.
const { StringDecoder } = require('string_decoder');

function attempt(block) {
  try {
    console.log(block());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}
const text = 'hé中😀?>';
for (const encoding of ['utf8', 'UTF-16LE', 'latin1', 'ascii', 'base64', 'base64url', 'hex']) {
  const shown = Buffer.from(text).toString(encoding);
  console.log(encoding, escape(shown), Buffer.from(shown, encoding), Buffer.byteLength(shown, encoding));
  const decoder = new StringDecoder(encoding);
  console.log([...Buffer.from(text)].map((byte) => escape(decoder.write(Buffer.of(byte)))).join('|'), escape(decoder.end()));
}
console.log(Buffer.from('aG k\n_-=x', 'base64'), Buffer.from('0aFz1', 'hex'), Buffer.from([257, -1, '2']));
const whole = Buffer.from('abcabc');
whole.slice(1, -3)[0] = 66;
console.log(`${whole}`, whole.indexOf('c'), whole.lastIndexOf('a'), whole.indexOf(97, 1), whole.includes('bc', -2), whole.indexOf('cabcd'));
console.log(Buffer.alloc(7, 'abc'), Buffer.alloc(4).fill('ff00', 1, 'hex'), Buffer.alloc(60, 1), Buffer.alloc(0));
const small = Buffer.alloc(4);
console.log(small.write('a中文'), small.write('中', 2), whole.copy(small, 1, 2), small);
console.log(Buffer.concat([whole, small], 8), JSON.stringify(small), Buffer.from(JSON.parse(JSON.stringify(small))).equals(small));
console.log([whole, small].sort(Buffer.compare), whole.compare(whole, 0, 1, 3, 4), whole.map((byte) => byte + 1));
console.log(whole instanceof Uint8Array, whole.constructor === Buffer, Buffer.isBuffer(new Uint8Array()), { whole });
const numbers = Buffer.alloc(8);
console.log(numbers.writeInt16BE(-2), numbers.writeUInt32LE(0xdeadbeef, 2), numbers, numbers.readIntBE(0, 3), numbers.readUintLE(1, 6));
console.log(numbers.writeIntLE(-1234567, 1, 5), numbers.readBigInt64BE(), numbers.writeDoubleBE(0.1), numbers.readFloatBE(), numbers.swap16());
attempt(() => numbers.writeUInt8(256));
attempt(() => numbers.readInt32BE(5));
attempt(() => Buffer.from(5));
attempt(() => Buffer.from('a', 'gbk'));
attempt(() => Buffer.alloc(-1));
attempt(() => Buffer.alloc('1'));
attempt(() => Buffer.concat(['a']));
