// pipeline joins streams and generators; when one stage fails, it destroys the others and reports that error.
const { PassThrough, Readable, Transform, Writable, pipeline, promises } = require('stream');

async function* shout(source) {
  for await (const chunk of source) yield chunk.toUpperCase();
}
async function collect(source) {
  let text = '';
  for await (const chunk of source) text += chunk;
  return text;
}

async function main() {
  console.log(
    await promises.pipeline(Readable.from(['a', 'b']), shout, new PassThrough(), collect),
  );

  const stages = {
    source: new Readable({ read: () => setImmediate(() => stages.source.push('x')) }),
    middle: new Transform({
      transform: (chunk, encoding, callback) => callback(new Error('bad chunk')),
    }),
    sink: new Writable({ write: (chunk, encoding, callback) => callback() }),
  };
  for (const [name, stream] of Object.entries(stages))
    stream.on('close', () => console.log(name, 'closed'));
  const error = await new Promise((resolve) => pipeline(Object.values(stages), resolve));
  console.log('failed:', error.message);

  const controller = new AbortController();
  const stalled = promises.pipeline(new PassThrough(), new PassThrough(), {
    signal: controller.signal,
  });
  controller.abort();
  await stalled.catch((error) => console.log(error.name, error.code));

  await promises.finished(new PassThrough().destroy()).catch((error) => console.log(error.code));
}
main();
