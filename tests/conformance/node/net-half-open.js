// Writes wait for the connection, and with allowHalfOpen a server can answer after the client has ended.
const net = require('net');

const server = net.createServer({ allowHalfOpen: true }, (socket) => {
  let text = '';
  socket.on('data', (data) => (text += data));
  socket.on('end', () => socket.end(`${text} (${socket.readyState})`));
});
server.listen(0, '127.0.0.1', () => {
  const client = net.connect({ port: server.address().port, host: '127.0.0.1' });
  for (const event of ['connectionAttempt', 'connect', 'ready', 'finish', 'end', 'close']) {
    client.on(event, () => console.log(event, client.readyState));
  }
  client.write('early', () => console.log('written'));
  client.end(' bird');
  client.on('data', (data) =>
    console.log('data', String(data), client.bytesWritten, client.bytesRead),
  );
  client.on('close', () => {
    client.write('late', (error) => console.log(error.code, error.message));
    server.close();
  });
});
