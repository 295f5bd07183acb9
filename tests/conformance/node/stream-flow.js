// A data listener starts the flow on the next tick; end and close each take a tick of their own.
const { Readable } = require('stream');

const items = ['a', 'b', null];
const source = new Readable({
  read() {
    console.log('read');
    this.push(items.shift());
  },
});
for (const event of ['resume', 'end', 'close']) source.on(event, () => console.log(event));
source.on('data', (chunk) => console.log('data', String(chunk)));

const count = (n) => {
  console.log('tick', n);
  if (n < 4) process.nextTick(count, n + 1);
};
process.nextTick(count, 1);
Promise.resolve().then(() => console.log('promise'));
console.log('flowing', source.readableFlowing);
