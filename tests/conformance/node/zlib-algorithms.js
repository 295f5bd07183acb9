// Each algorithm reads what it wrote, takes a dictionary, and names what is wrong with bad input.
const zlib = require('node:zlib');
const text = 'the event loop turns, and the event loop waits. '.repeat(40);
const dictionary = Buffer.from('the event loop turns, and the event loop waits. ');
const attempt = (steps) => {
  try {
    return steps();
  } catch (error) {
    return `${error.code}: ${error.message}`;
  }
};
for (const [pack, unpack] of [['deflate', 'inflate'], ['brotliCompress', 'brotliDecompress'], ['zstdCompress', 'zstdDecompress']]) {
  const packed = zlib[`${pack}Sync`](text, { dictionary });
  console.log(pack, packed.length < 100, zlib[`${unpack}Sync`](packed, { dictionary }).toString() === text);
  console.log(attempt(() => zlib[`${unpack}Sync`](Buffer.from('not packed at all'))));
  console.log(attempt(() => zlib[`${unpack}Sync`](packed, { dictionary, maxOutputLength: 10 })));
}
console.log(attempt(() => zlib.inflateSync(zlib.deflateSync(text, { dictionary }))));
console.log(attempt(() => zlib.brotliDecompressSync(zlib.brotliCompressSync(text).subarray(0, 9))));
console.log(attempt(() => zlib.createBrotliCompress({ params: { 99: 1 } })));
console.log(zlib.gunzipSync(Buffer.concat([zlib.gzipSync('one '), zlib.gzipSync('two'), Buffer.alloc(3)])).toString());

const packed = new Blob([text]).stream().pipeThrough(new CompressionStream('gzip'));
new Response(packed.pipeThrough(new DecompressionStream('gzip'))).text().then((same) => console.log(same === text));
