// File streams open on the pool, hold their writes until then, and emit close once the file is closed.
const fs = require('fs');
const os = require('os');

const folder = fs.mkdtempSync(`${os.tmpdir()}/tabscope-`);
function watch(name, stream) {
  for (const event of ['open', 'ready', 'finish', 'end', 'close'])
    stream.on(event, () => console.log(name, event));
  return stream.on('error', (error) => console.log(name, error.code, error.syscall));
}

const output = watch('output', fs.createWriteStream(`${folder}/data`));
output.write('0123', () => console.log('wrote', output.bytesWritten));
output.end('456789');
console.log('pending', output.pending);
output.on('close', () => {
  const input = watch(
    'input',
    fs.createReadStream(`${folder}/data`, { start: 1, end: 7, highWaterMark: 3 }),
  );
  input.on('data', (chunk) => console.log('data', String(chunk)));
  input.on('close', () => {
    fs.rmSync(folder, { recursive: true });
    watch('missing', fs.createReadStream(`${folder}/data`));
  });
});
