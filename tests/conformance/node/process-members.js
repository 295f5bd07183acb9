// process tells of its script and clocks, keeps variables as strings, and console writes through stdout.
const { Console } = require('console');

process.env.COUNT = 5;
console.log(process.env.COUNT === '5', process.argv[1] === __filename, this === module.exports, global === globalThis);
console.log(String(process), process instanceof require('events'), require('process') === process, process.exitCode);
const [seconds, nanoseconds] = process.hrtime(process.hrtime());
console.log(seconds, Number.isInteger(nanoseconds), typeof process.hrtime.bigint(), process.memoryUsage().heapUsed > 0);

process.on('warning', ({ name, message, code, detail }) => console.log(name, message, code, detail));
process.emitWarning('plain');
process.emitWarning('full', { type: 'MyWarning', code: 'MY1', detail: 'more' });

process.stdout.write('written\n', () => console.log('write callback'));
const { write } = process.stdout;
process.stdout.write = (text) => write.call(process.stdout, text.toUpperCase());
console.log('spied on');
process.stdout.write = write;
new Console(process.stdout).error('%d consoles', 2);

process.on('exit', () => {
  process.nextTick(() => console.log('wrong: tick after exit'));
  Promise.resolve().then(() => console.log('promise after exit'));
});
