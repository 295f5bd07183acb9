// watchFile reports a missing file once, then its birth and its end, and shares one watcher among listeners.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'watch-file-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));
const file = path.join(folder, 'note');
const steps = [
  () => {
    fs.writeFileSync(`${file}.new`, 'text');
    fs.renameSync(`${file}.new`, file);
  },
  () => fs.unlinkSync(file),
  () => fs.unwatchFile(file),
];
const watcher = fs.watchFile(file, { interval: 2 }, (now, before) => {
  console.log(before.size, '->', now.size, now.isFile());
  steps.shift()();
});
console.log(watcher === fs.watchFile(file, () => {}), watcher.listenerCount('change'));
watcher.on('stop', () => console.log('stopped'));
