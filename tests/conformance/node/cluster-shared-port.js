// The workers of a cluster listen on one port, and leave when they are told to.
const cluster = require('node:cluster');
const net = require('node:net');
if (cluster.isWorker) {
  net.createServer((socket) => socket.end('served')).listen(0, '127.0.0.1');
} else {
  const ports = [];
  cluster.on('listening', (worker, { port }) => {
    if (ports.push(port) < 2) return;
    console.log(ports[0] === ports[1], Object.keys(cluster.workers));
    const client = net.connect(port, '127.0.0.1').setEncoding('utf8');
    client.on('data', console.log).on('close', () => cluster.disconnect());
  });
  cluster.on('exit', (worker, code) => console.log('exit', code, worker.exitedAfterDisconnect));
  cluster.fork();
  cluster.fork();
}
