// glob skips hidden names, the umask shapes new files, and the l- and f- functions change a link or an open file.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'glob-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));
process.chdir(folder);
process.umask(0o027);
fs.mkdirSync('src/deep', { recursive: true });
for (const name of ['a.js', '.hidden.js', 'src/b.ts', 'src/deep/c.js']) fs.writeFileSync(name, '');
console.log(process.umask().toString(8), (fs.statSync('a.js').mode & 0o777).toString(8));

for (const pattern of ['*.js', '.*', '**/*.js', 'src/**', '{src,src/deep}/?.[jt]s', '*/', 'none/*']) {
  console.log(pattern, fs.globSync(pattern).sort());
}
console.log(fs.globSync('**/*.js', { exclude: ['src/**'] }), fs.globSync('*.ts', { cwd: 'src' }));
console.log(path.matchesGlob('src/deep/c.js', '**/*.js'), path.matchesGlob('src/c.js', '*.js'));

fs.symlinkSync('a.js', 'link');
fs.lutimesSync('link', 1, 2);
fs.lchownSync('link', -1, process.getgid());
const fd = fs.openSync('a.js');
fs.futimesSync(fd, 3, 4.5);
console.log(fs.lstatSync('link').mtimeMs, fs.statSync('link').mtimeMs, fs.statfsSync('.').bsize > 0);
