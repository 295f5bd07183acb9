// Corked writes arrive together, and a write after end fails the stream on a later tick.
const { Writable } = require('stream');

const sink = new Writable({
  writev(entries, callback) {
    console.log(
      'writev',
      entries.map(({ chunk }) => String(chunk)),
    );
    callback();
  },
});
sink.on('error', (error) => console.log('error', error.code, error.message));
sink.on('finish', () => console.log('wrong: finish'));
sink.on('close', () => console.log('close'));
sink.cork();
sink.write('a', (error) => console.log('wrote a', error));
sink.write('b');
sink.end((error) => console.log('end', error.code));
console.log(
  sink.write('c', (error) => console.log('wrote c', error.code)),
  sink.destroyed,
);
for (const chunk of [null, 7]) {
  try {
    sink.write(chunk);
  } catch (error) {
    console.log(error.code, error.message);
  }
}
