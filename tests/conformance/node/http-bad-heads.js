// A server refuses heads that two parsers could read differently, and says why. The lenient parser takes some of them.
const http = require('node:http');
const { duplexPair } = require('node:stream');
const HEADS = [
  'GET / HTTP/1.1\r\nHost: a\r\nX: 1\nY: 2\r\n\r\n',
  'GET / HTTP/1.1\r\nHost: a\r\nX: 1\rY: 2\r\n\r\n',
  'GET / HTTP/1.1\r\nHost: a\r\nX: a\x08b\r\n\r\n',
  'POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n',
  'Oops / HTTP/1.1\r\n\r\n',
];
async function send(head, options) {
  const [client, socket] = duplexPair();
  const server = http.createServer(options);
  server.emit('connection', socket);
  client.write(head);
  console.log(await new Promise((resolve) => {
    server.on('request', (request) => resolve(request.rawHeaders)).on('clientError', (error) => resolve(error.code));
  }));
  socket.destroy();
}
(async () => {
  for (const head of HEADS) await send(head, {});
  await send(HEADS[2], { insecureHTTPParser: true });
})();
