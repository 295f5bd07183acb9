// parseArgs reads long, short and grouped options, and names what is wrong; parseEnv reads a .env file's text.
const { parseArgs, parseEnv } = require('util');

const options = {
  force: { type: 'boolean', short: 'f' },
  name: { type: 'string', short: 'n' },
  tag: { type: 'string', multiple: true, default: ['none'] },
};
for (const [line, more] of [
  ['-f --name a --tag=x --tag y'],
  ['-fnabc -- -z', { allowPositionals: true, tokens: true }],
  ['-fn abc rest', { allowPositionals: true, tokens: true }],
  ['--no-force', { allowNegative: true }],
  ['--x=1 -yz - --name', { strict: false }],
  ['--x'],
  ['--x', { allowPositionals: true }],
  ['stray'],
  ['--name'],
  ['-n -f'],
  ['--force=1'],
  ['', { options: { a: { type: 'number' } } }],
  ['', { options: { a: { type: 'string', default: 1 } } }],
]) {
  try {
    console.log(JSON.stringify(parseArgs({ args: line.split(' '), options, ...more })));
  } catch (error) {
    console.log(error.code, error.message);
  }
}
console.log(parseArgs());

console.log(parseEnv('Z=1 # why\n#OFF=1\nexport B = "a\\nb" \nC=\'x\ny\'\nstray\nD=\nE=a=b\nZ=2\r\n'));
process.env.KEPT = 'mine';
process.loadEnvFile(`${__dirname}/support/variables.txt`);
console.log(process.env.KEPT, process.env.ADDED);
