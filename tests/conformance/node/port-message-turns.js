// In one poll phase, messages reach ports in the order in which the ports were made, and no port that is newer than the phase.
const fs = require('node:fs');
const { port1, port2 } = new MessageChannel();
port1.onmessage = ({ data }) => {
  console.log('port1', data);
  port1.close();
  fs.stat(__filename, useNewPort);
};
port2.onmessage = ({ data }) => {
  console.log('port2', data);
  if (data === 'first') port1.postMessage('to the same port');
  else port2.postMessage('to an older port');
};
function useNewPort() {
  const late = new MessageChannel();
  late.port2.onmessage = ({ data }) => {
    console.log('late', data);
    late.port2.close();
  };
  setImmediate(() => console.log('second immediate'));
  late.port1.postMessage('to a new port');
}
fs.stat(__filename, () => {
  setImmediate(() => console.log('first immediate'));
  port1.postMessage('first');
});
