// zlib's streams emit in Node's order, flush on demand, obey back-pressure, and name what is wrong with bad data.
const { once } = require('events');
const { promisify } = require('util');
const zlib = require('zlib');

const packed = zlib.gzipSync('hello');
console.log(packed.toString('hex'), zlib.deflateSync('').toString('hex'), zlib.crc32('hello'));
console.log(String(zlib.gunzipSync(Buffer.concat([packed, packed, Buffer.alloc(3)]))));
console.log(String(zlib.gunzipSync(packed.subarray(0, -8), { finishFlush: zlib.constants.Z_SYNC_FLUSH })));

const flipped = (at) => packed.map((byte, index) => (index === at ? ~byte : byte));
for (const attempt of [
  () => zlib.gunzipSync('not compressed'),
  () => zlib.gunzipSync(packed.subarray(0, 12)),
  () => zlib.gunzipSync(flipped(packed.length - 8)),
  () => zlib.gunzipSync(flipped(packed.length - 1)),
  () => zlib.inflateSync(packed),
  () => zlib.inflateRawSync(Buffer.from([7])),
  () => zlib.inflateRawSync(Buffer.from([3, 2, 0])),
  () => zlib.gunzipSync(packed, { maxOutputLength: 2 }),
  () => zlib.gzipSync('a', { level: 10 }),
  () => zlib.gzipSync(5),
]) {
  try {
    attempt();
  } catch (error) {
    console.log(error.code, error.errno, error.message);
  }
}

function watched(stream) {
  for (const name of ['finish', 'end', 'close']) stream.on(name, () => console.log(name));
  stream.on('error', (error) => console.log('error', error.code));
  stream.on('data', (chunk) => console.log('data', chunk.toString('hex')));
  return stream;
}
const closed = (stream) => new Promise((resolve) => stream.on('close', resolve));

(async () => {
  process.nextTick(() => console.log('tick'));
  console.log(String(await promisify(zlib.unzip)(await promisify(zlib.deflate)('there and back'))));
  await promisify(zlib.gunzip)('bad').catch((error) => console.log(error.message));

  const gzip = watched(zlib.createGzip());
  gzip.write('abc', () => console.log('written'));
  await new Promise((resolve) => gzip.flush(resolve));
  await closed(gzip.end('def'));
  console.log(gzip.bytesWritten, gzip instanceof zlib.Gzip, gzip.constructor.name);
  await closed(watched(zlib.createGunzip()).end(packed));
  await closed(watched(zlib.createGunzip()).end('bad'));

  const unread = zlib.createGunzip().end(zlib.gzipSync(Buffer.alloc(500_000)));
  await once(unread, 'readable');
  await new Promise((resolve) => setTimeout(resolve, 30));
  console.log('held back:', unread.readableLength < 200_000);
  console.log(Buffer.concat(await unread.toArray()).length);
})();
