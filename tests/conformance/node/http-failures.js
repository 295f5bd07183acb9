// The client's events when the server hangs up, stops halfway or is silent, or the request is cancelled.
const http = require('http');

const routes = {
  '/hang-up': (response) => response.destroy(),
  '/half': (response) => response.write('half', () => response.socket.end()),
  '/silent': () => {},
};
const server = http.createServer((request, response) => routes[request.url](response));

function attempt(options, act) {
  console.log('--', options.path);
  const log = (name) => (value) =>
    console.log(name, value instanceof Error ? `${value.code} ${value.message}` : '');
  const request = http.get(
    { host: '127.0.0.1', port: server.address().port, ...options },
    (response) => {
      for (const event of ['data', 'aborted', 'error', 'end', 'close'])
        response.on(event, log(`response ${event}`));
    },
  );
  for (const event of ['socket', 'timeout', 'error', 'close']) request.on(event, log(event));
  act?.(request);
  return new Promise((resolve) => request.on('close', () => setImmediate(resolve)));
}

server.listen(0, '127.0.0.1', async () => {
  await attempt({ path: '/hang-up' });
  await attempt({ path: '/half' });
  await attempt({ path: '/silent', timeout: 10 }, (request) =>
    request.on('timeout', () => request.destroy()),
  );
  await attempt({ path: '/silent' }, (request) => request.destroy());
  await attempt({ path: '/silent', signal: AbortSignal.abort() });
  server.closeAllConnections();
  server.close();

  const response = new http.ServerResponse({ method: 'GET' });
  const misuses = [
    () => response.setHeader('bad name', 1),
    () => response.setHeader('a', 'line\r\nbreak'),
    () => response.writeHead(42),
    () => response.writeHead(200).setHeader('late', 1),
    () => http.get('https://127.0.0.1/'),
    () => http.get({ path: '/a b' }),
  ];
  for (const misuse of misuses) {
    try {
      misuse();
    } catch (error) {
      console.log(error.code, error.message);
    }
  }
});
