// Ports get their messages in the order in which they were made, not that of the posting. Each gets all it has.
const channels = [0, 1, 2].map(() => new MessageChannel());
const post = (index, text) => channels[index].port2.postMessage(text);
channels.forEach(({ port1 }, index) => {
  port1.on('message', (text) => {
    console.log(index, text);
    if (text === 'echo') for (const each of [0, 1, 2]) post(each, 'answer');
    if (text === 'answer') port1.close();
  });
});
post(2, 'first');
post(1, 'echo');
post(0, 'third');
post(2, 'fourth');
setImmediate(() => console.log('immediate'));
