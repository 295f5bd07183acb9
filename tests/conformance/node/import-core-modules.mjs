// Every core module can be imported, and its default export is what require gives.
import { createHash, subtle, webcrypto } from 'node:crypto';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const names = `assert assert/strict buffer console crypto dns dns/promises events fs fs/promises http module net os
  path path/posix perf_hooks process querystring readline readline/promises stream stream/consumers stream/promises
  stream/web string_decoder timers timers/promises tty url util util/types zlib`;
for (const name of names.split(/\s+/)) console.log(name, (await import(`node:${name}`)).default === require(name));

console.log(webcrypto === crypto, subtle === crypto.subtle);
const bytes = new TextEncoder().encode('abc');
const digest = subtle.digest({ name: 'sha-256' }, bytes);
bytes.fill(0);
console.log(Buffer.from(await digest).toString('hex') === createHash('sha256').update('abc').digest('hex'));
await subtle.digest('MD5', bytes).catch((error) => console.log(error.name, error.message));
await subtle.digest('SHA-1', 'text').catch((error) => console.log(error.name, error.code));
