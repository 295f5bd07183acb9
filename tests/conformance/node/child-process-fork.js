// A fork is a Node process with a channel: messages keep their order, a socket can follow them, and "close" comes last.
const { fork } = require('node:child_process');
const net = require('node:net');
if (process.send) {
  process.on('message', (message, socket) => {
    if (socket) socket.end(`from ${process.argv[2]}`);
    else process.send({ ...message, isOwnPid: message.pid === process.pid });
  });
} else {
  const child = fork(__filename, ['the fork'], { serialization: 'advanced' });
  const server = net.createServer((socket) => child.send('take this', socket));
  child.send({ pid: child.pid, sizes: new Map([['a', 1n]]), bytes: Buffer.from('hi') });
  child.once('message', ({ pid, ...echo }) => {
    console.log(echo);
    server.listen(0, '127.0.0.1', () => {
      const client = net.connect(server.address().port, '127.0.0.1').setEncoding('utf8');
      client.on('data', (text) => console.log(text));
      client.on('close', () => server.close(() => child.disconnect()));
    });
  });
  child.on('exit', (code) => {
    console.log(`exit ${code}, connected: ${child.connected}`);
    child.send('late', (error) => console.log(error.code));
  });
}
