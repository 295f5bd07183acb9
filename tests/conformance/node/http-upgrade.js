// After an upgrade both sides get the bare socket, and the bytes that came with the head.
const http = require('http');

const server = http.createServer().on('upgrade', (request, socket, rest) => {
  console.log('server upgrade', request.headers.upgrade, rest.length);
  socket.write(
    'HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\nhello',
  );
  socket.pipe(socket);
});
server.listen(0, '127.0.0.1', () => {
  const headers = { Connection: 'Upgrade', Upgrade: 'echo' };
  const request = http.get({ host: '127.0.0.1', port: server.address().port, headers });
  request.on('close', () => console.log('request close'));
  request.on('upgrade', (response, socket, rest) => {
    console.log('client upgrade', response.statusCode, String(rest));
    socket.end('again').on('data', (data) => console.log('echo', String(data)));
    socket.on('close', () => server.close());
  });
});
