// A channel calls its subscribers at once, and a tracing channel tells of a call's start, end and outcome.
const dc = require('diagnostics_channel');

const news = dc.channel('news');
const reader = (message, name) => console.log(name, message);
console.log(news === dc.channel('news'), news.hasSubscribers);
dc.subscribe('news', () => {
  throw new Error('from a subscriber');
});
news.subscribe(reader);
process.on('uncaughtException', (error) => console.log(error.message));
news.publish({ a: 1 });
console.log(dc.hasSubscribers('news'), dc.unsubscribe('news', reader), news.unsubscribe(reader));

const calls = dc.tracingChannel('calls');
console.log(calls.hasSubscribers, calls.traceSync((n) => n + 1, {}, null, 1), calls.start.name);
const events = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
const subscribers = Object.fromEntries(events.map((event) => [event, (context) => console.log(event, context)]));
calls.subscribe(subscribers);

calls.traceSync(() => 'sync');
calls.tracePromise(async () => 'kept').then(console.log);
calls.tracePromise(() => Promise.reject('broken')).catch(console.log);
calls.traceCallback(setImmediate, 0, { id: 1 }, null, (error, value) => console.log('callback', value), null, 5);
process.on('exit', () => console.log(calls.unsubscribe(subscribers), calls.hasSubscribers));
