// Looking up an address takes a tick; looking up a name takes a trip to the pool.
const dns = require('dns');

dns.lookup('localhost', 4, (...outcome) => console.log('name', ...outcome));
Promise.resolve().then(() => console.log('promise'));
dns.lookup('127.0.0.1', (...outcome) => console.log('address', ...outcome));
dns.promises.lookup('::1', { all: true }).then(console.log);
