// getActiveResourcesInfo lists what keeps the loop alive: referenced timers and handles, and requests.
const fs = require('fs');
const net = require('net');

// Standard output is a handle too, of a kind that depends on where it leads.
const show = (when) => console.log(when, process.getActiveResourcesInfo().filter((kind) => !/Pipe|TTY/.test(kind)));

show('at first');
const timeout = setTimeout(() => {}, 10_000);
clearImmediate(setImmediate(() => {}));
const immediate = setImmediate(() => {
  show('in the immediate');
  setTimeout(inTimeout);
});
show('both');
timeout.unref();
immediate.unref();
show('neither');
immediate.ref();

function inTimeout() {
  show('in the timeout');
  fs.stat('.', () => {
    fs.promises.stat('.').then(() => setImmediate(listen));
    show('requests');
  });
}

function listen() {
  const server = net.createServer().listen(0, () => {
    const socket = net.connect(server.address().port, '127.0.0.1').on('error', () => {});
    server.on('connection', (accepted) => {
      const handles = () => process.getActiveResourcesInfo().filter((kind) => kind.startsWith('TCP'));
      console.log(handles());
      for (const each of [server, socket]) each.unref();
      console.log(handles());
      accepted.destroy();
    });
  });
  show('listening');
}
process.on('exit', () => console.log(process.getActiveResourcesInfo().includes('Timeout')));
