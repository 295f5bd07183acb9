// A taken port, a reset, an idle socket and a bad port each have their own event or error.
const { once } = require('events');
const net = require('net');

async function main() {
  const server = net.createServer((socket) => socket.on('data', () => socket.resetAndDestroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const describe = (error) => console.log(error.code, error.message.replace(port, 'PORT'));

  describe((await once(net.createServer().listen(port, '127.0.0.1'), 'error'))[0]);

  const client = net.connect(port, '127.0.0.1').setTimeout(5);
  await Promise.all([once(client, 'connect'), once(client, 'timeout')]);
  console.log('timed out, destroyed:', client.destroyed);
  client.setTimeout(0).on('error', describe).write('x');
  console.log('close', await new Promise((resolve) => client.on('close', resolve)));

  await once(server.close(), 'close');
  server.close(describe);
  try {
    net.connect(70000);
  } catch (error) {
    describe(error);
  }
  console.log(
    ['127.0.0.1', '::ffff:1.2.3.4', '1:2:3:4:5:6:7:8', '1::2::3', '01.2.3.4'].map(net.isIP),
  );
}
main();
