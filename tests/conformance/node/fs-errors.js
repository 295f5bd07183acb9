// A failed call names its code, system call and path alike in all three styles; a bad argument throws at once.
const fs = require('fs');
const os = require('os');
const { promisify } = require('util');

const folder = fs.mkdtempSync(`${os.tmpdir()}/tabscope-`);
process.chdir(folder);
fs.mkdirSync('full');
fs.writeFileSync('full/file', '');

const failures = [
  ['readFile', 'missing'],
  ['readFile', 'full'],
  ['writeFile', 'full/file', 'x', { flag: 'wx' }],
  ['rename', 'missing', 'other'],
  ['copyFile', 'missing', 'other'],
  ['readdir', 'full/file'],
  ['mkdir', 'full'],
  ['mkdir', 'full/file/a/b', { recursive: true }],
  ['rmdir', 'full'],
  ['rm', 'full'],
  ['rm', 'missing'],
  ['readlink', 'full'],
  ['symlink', 'target', 'full'],
  ['utimes', 'missing', 1, 1],
  ['readFile', {}],
  ['readFile', 'a\0b'],
  ['readFile', 'missing', 'klingon'],
  ['writeFile', 'other', 7],
  ['open', 'other', 'rw'],
];
const describe = (error) => `${error.code} ${error.syscall} ${error.errno}: ${error.message}`;

async function main() {
  for (const [name, ...args] of failures) {
    const styles = [
      async () => fs[`${name}Sync`](...args),
      () => promisify(fs[name])(...args),
      () => fs.promises[name](...args),
    ];
    const outcomes = new Set();
    for (const run of styles) outcomes.add(await run().catch(describe));
    console.log(...outcomes);
  }
  try {
    fs.readFile('full/file');
  } catch (error) {
    console.log(error.code, error.message);
  }
  fs.rmSync(folder, { recursive: true });
}
main();
