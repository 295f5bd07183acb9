// An agent queues requests beyond maxSockets and reuses a kept socket; an idle one does not hold the process.
const http = require('http');

let connections = 0;
const server = http.createServer((request, response) =>
  response.end(`${request.url} ${request.headers.connection}`),
);
server.on('connection', () => connections++);

function get(path, agent) {
  return new Promise((resolve) => {
    const request = http.get(
      { host: '127.0.0.1', port: server.address().port, path, agent },
      (response) => {
        response.on('data', (data) => console.log(String(data), connections, request.reusedSocket));
        request.on('close', () => setImmediate(resolve));
      },
    );
  });
}
const count = (lists) => Object.values(lists).flat().length;

server.listen(0, '127.0.0.1', async () => {
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  const three = ['/a', '/b', '/c'].map((path) => get(path, agent));
  console.log('busy', count(agent.sockets), 'waiting', count(agent.requests));
  await Promise.all(three);
  console.log('busy', count(agent.sockets), 'free', count(agent.freeSockets));
  await get('/d', agent);
  await get('/e', false);
  await get('/f');
  await get('/g');
  server.close(() => console.log('closed'));
});
