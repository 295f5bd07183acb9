// A write that the kernel cannot take at once returns false, and drain follows when the peer reads.
const net = require('net');

const size = 16 * 1024 * 1024;
const server = net.createServer((socket) => {
  let received = 0;
  socket.on('data', (data) => (received += data.length));
  socket.on('end', () => console.log('received all', received === size));
  server.close();
});
server.listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, '127.0.0.1', () => {
    console.log(
      'write',
      client.write(Buffer.alloc(size), () => console.log('callback')),
    );
    client.on('drain', () => {
      console.log('drain', client.writableLength);
      client.end();
    });
  });
});
