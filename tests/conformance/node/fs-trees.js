// Folders are made, listed, copied and removed recursively, whatever their names hold.
const fs = require('fs');
const os = require('os');
const path = require('path');

async function main() {
  const folder = await fs.promises.mkdtemp(`${os.tmpdir()}/tabscope-`);
  process.chdir(folder);
  console.log(await fs.promises.mkdir('课程/week 1/notes', { recursive: true }));
  console.log(fs.mkdirSync('课程/week 1/', { recursive: true }));
  fs.writeFileSync('课程/week 1/a.txt', '\ufeffone\r\n');
  fs.appendFileSync('课程/week 1/a.txt', 'dHdv', 'base64');
  fs.symlinkSync('week 1/a.txt', '课程/latest');
  console.log(JSON.stringify(fs.readFileSync('课程/latest', 'utf8')));
  console.log(path.relative(fs.realpathSync('.'), fs.realpathSync('课程/latest')));
  console.log(
    fs.lstatSync('课程/latest').isSymbolicLink(),
    fs.statSync('nothing', { throwIfNoEntry: false }),
  );

  await fs.promises.cp('课程', 'copy', { recursive: true });
  console.log(fs.readdirSync('copy', { recursive: true }));
  for (const entry of await fs.promises.readdir('copy', { withFileTypes: true })) {
    console.log(entry.parentPath, entry.name, entry.isDirectory(), entry.isSymbolicLink());
  }
  const names = [];
  for await (const entry of await fs.promises.opendir('copy/week 1')) names.push(entry.name);
  console.log(names.sort());

  fs.utimesSync('copy', 1, new Date(86400000));
  console.log(
    fs.statSync('copy').mtime.toISOString(),
    fs.statSync('copy', { bigint: true }).atimeNs,
  );
  fs.rm(folder, { recursive: true }, (...outcome) => console.log(outcome, fs.existsSync(folder)));
}
main();
