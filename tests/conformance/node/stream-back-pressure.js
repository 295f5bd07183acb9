// pipe pauses its source when write returns false, and resumes it on drain.
const { Readable, Writable } = require('stream');

const source = Readable.from(['one', 'two', 'three']);
const sink = new Writable({
  highWaterMark: 4,
  write(chunk, encoding, callback) {
    console.log('write', String(chunk), this.writableLength);
    setImmediate(callback);
  },
  final(callback) {
    console.log('final');
    callback();
  },
});
for (const event of ['pause', 'resume', 'end', 'close'])
  source.on(event, () => console.log('source', event));
for (const event of ['pipe', 'drain', 'finish', 'unpipe', 'close'])
  sink.on(event, () => console.log('sink', event));
source.pipe(sink);
