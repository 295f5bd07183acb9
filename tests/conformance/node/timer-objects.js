// Timeouts and Immediates can be closed, disposed of and cleared by number; bad delays are warned of.
process.on('warning', (warning) => console.log(warning.name, JSON.stringify(warning.message)));
const wrong = (label) => () => console.log('wrong:', label);

clearTimeout(+setTimeout(wrong('number'), 1));
clearInterval(`${setInterval(wrong('string'), 1)}`);
setTimeout(wrong('closed'), 1).close().refresh();
setTimeout(wrong('disposed'), 1)[Symbol.dispose]();
setImmediate(wrong('disposed immediate'))[Symbol.dispose]();
for (const junk of [undefined, null, 0, 'x', {}]) clearTimeout(junk), clearImmediate(junk);

for (const delay of [2 ** 31, -1, -2, NaN, '1', null, 1.9]) setTimeout(() => console.log('delay', delay), delay);
const last = setTimeout(function () {
  console.log(this === last, last.constructor.name, last._destroyed, last.hasRef());
  const immediate = setImmediate(() => console.log(immediate.constructor.name, immediate.hasRef(), last._destroyed));
  console.log(immediate.hasRef(), immediate.unref().hasRef(), immediate.ref().hasRef());
}, 1);
for (const start of [setTimeout, setInterval, setImmediate, process.nextTick]) {
  try {
    start('code');
  } catch (error) {
    console.log(String(error));
  }
}
