// readline splits chunks into lines, even where a chunk ends inside a character or a CRLF.
const readline = require('readline');
const { PassThrough } = require('stream');

(async () => {
  const input = new PassThrough();
  const output = { write: (text) => console.log('wrote', text) };
  const lines = readline.createInterface({ input, output, crlfDelay: Infinity });
  lines.question('name? ', (answer) => console.log('answer', answer));
  lines.on('close', () => console.log('close'));
  for (const byte of Buffer.from('甲\r\nsecond\n\nlast')) input.write(Buffer.of(byte));
  input.end();
  for await (const line of lines) console.log('line', JSON.stringify(line));

  const typed = new PassThrough();
  const asker = readline.promises.createInterface({ input: typed });
  setImmediate(() => typed.write('42\n'));
  console.log(await asker.question('number? '));
  asker.close();
  await asker.question('again? ').catch((error) => console.log(error.code));
})();
