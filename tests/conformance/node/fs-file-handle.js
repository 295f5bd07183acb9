// A FileHandle reads and writes at positions, and closing it waits for what is under way.
const { mkdtemp, open, readFile, rm, writeFile } = require('fs/promises');
const os = require('os');

async function main() {
  const folder = await mkdtemp(`${os.tmpdir()}/tabscope-`);
  const file = await open(`${folder}/data`, 'w+');
  console.log((await file.write('hello world')).bytesWritten);
  await file.writev([Buffer.from('H'), Buffer.from('E')], 0);
  const { bytesRead, buffer } = await file.read(Buffer.alloc(8, '.'), 1, 5, 0);
  console.log(bytesRead, String(buffer));
  await file.truncate(4);
  file.stat().then(({ size }) => console.log('size', size));
  await file.close();
  console.log('closed', file.fd);
  await file.read().catch((error) => console.log(error.code, error.syscall, error.message));

  await writeFile(
    `${folder}/data`,
    (async function* () {
      yield 'from ';
      yield Buffer.from('a generator');
    })(),
  );
  console.log(await readFile(`${folder}/data`, 'utf8'));
  await readFile(`${folder}/data`, { signal: AbortSignal.abort() }).catch((error) =>
    console.log(error.name),
  );
  await rm(folder, { recursive: true });
}
main();
