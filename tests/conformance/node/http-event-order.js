// The events of one POST on both sides. The server drains its queues between a body and its end.
const http = require('http');

const watch = (name, emitter, events) =>
  events.forEach((event) => emitter.on(event, () => console.log(name, event)));

const server = http.createServer((request, response) => {
  console.log(
    'request',
    request.method,
    request.url,
    request.headers['content-length'],
    request.complete,
  );
  watch('server request', request, ['data', 'end', 'close']);
  watch('server response', response, ['finish', 'close']);
  request.on('end', () => response.end('pong'));
  process.nextTick(() => console.log('tick', request.complete));
  Promise.resolve().then(() => console.log('promise', request.complete));
});
server.listen(0, '127.0.0.1', () => {
  const request = http.request(
    `http://127.0.0.1:${server.address().port}/ping?a=1`,
    { method: 'POST' },
    (response) => {
      console.log('response', response.statusCode, response.statusMessage, response.complete);
      watch('client response', response, ['data', 'end', 'close']);
      Promise.resolve().then(() => server.close(() => console.log('server closed')));
    },
  );
  watch('client request', request, ['socket', 'finish', 'close']);
  request.end('ping');
});
