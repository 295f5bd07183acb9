// On a terminal, readline reads keys: they edit the line, recall older ones and complete words.
const readline = require('node:readline');
const { PassThrough } = require('node:stream');
const input = new PassThrough();
input.setRawMode = (isRaw) => console.log('raw', isRaw);
const completer = (line) => [['setImmediate', 'setInterval'].filter((word) => word.startsWith(line)), line];
const lines = readline.createInterface({ input, output: new PassThrough().resume(), terminal: true, completer });
lines.on('line', (line) => console.log(line, lines.history)).on('close', () => console.log('closed'));
input.once('keypress', (text, key) => console.log(text, key));
for (const keys of ['\x1b[1;5D', 'wrld\x1b[D\x1b[D\x1b[Do\x01hello \r\n', '\x1b[A\x17事件\x7f\r', 'setIm', '\t', '\r', '\x04']) {
  input.write(keys);
}
