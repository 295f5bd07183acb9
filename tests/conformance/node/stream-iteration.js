// Leaving a for-await loop destroys the stream and ends its generator; the helpers keep the items' order.
const { Readable, Duplex, compose } = require('stream');
const { json, text } = require('stream/consumers');

function* numbers() {
  try {
    for (let n = 1; ; n++) yield n;
  } finally {
    console.log('generator ended');
  }
}
const afterTurns = (turns, value) =>
  turns === 0 ? value : new Promise(setImmediate).then(() => afterTurns(turns - 1, value));

async function main() {
  const endless = Readable.from(numbers());
  for await (const n of endless) if (n === 2) break;
  console.log('destroyed', endless.destroyed);

  const doubled = Readable.from([3, 1, 2]).map((n) => afterTurns(n, n * 2), { concurrency: 3 });
  console.log(await doubled.toArray());
  const odd = Readable.from([1, 2, 3, 4, 5, 6, 7]).filter((n) => n % 2);
  console.log(
    await odd
      .drop(1)
      .take(2)
      .flatMap((n) => [n, n])
      .reduce((sum, n) => sum + n),
  );

  const bytes = Buffer.from('{"word":"中文"}');
  console.log(await json(Readable.from([bytes.subarray(0, 10), bytes.subarray(10)])));

  async function* bracket(source) {
    for await (const item of source) yield `[${item}]`;
  }
  console.log(await text(compose(bracket, Duplex.from(bracket)).end('x')));
  console.log(await text(Readable.fromWeb(Readable.toWeb(Readable.from(['to ', 'and from'])))));
}
main();
