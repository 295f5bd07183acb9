// The synchronous forms stop the loop, and process.execPath takes Node's command line, also through a shell.
const { execFileSync, execSync, spawnSync } = require('node:child_process');
const node = process.execPath;
const encoding = 'utf8';
setImmediate(() => console.log('immediate'));
console.log(execFileSync(node, ['-p', 'path.join(...process.argv.slice(1))', 'a', 'b'], { encoding }));
console.log(execSync('"$NODE" --input-type=module -e "console.log(await 1)"', { encoding, env: { NODE: node } }));
console.log(execFileSync(node, { input: 'console.log(__filename)', encoding }));
const large = 'x'.repeat(500_000);
console.log(spawnSync('cat', { input: large, encoding }).stdout === large);
const late = spawnSync('sleep', ['60'], { timeout: 20, killSignal: 'SIGKILL' });
console.log(late.error.code, late.signal, late.status);
console.log(spawnSync('yes', { maxBuffer: 10 }).error.code, spawnSync('./no-such-program').error.code);
console.log(spawnSync(node, ['--no-such-option']).status);
try {
  execSync('echo why >&2; exit 4', { stdio: 'pipe' });
} catch ({ message, status }) {
  console.log(JSON.stringify(message), status);
}
