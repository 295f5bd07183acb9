// pbkdf2 and randomBytes call back from the pool; hashes are computed at once.
const crypto = require('crypto');

console.log(crypto.createHash('sha256').update('中').update(Buffer.from('文')).digest('hex'));
console.log(crypto.createHmac('sha1', 'key').update('text').digest('base64'));
const hash = crypto.createHash('md5').update('a');
console.log(hash.copy().update('b').digest('hex'), hash.digest().length);
for (const misuse of [
  () => hash.update('c'),
  () => crypto.pbkdf2Sync('a', 'b', 0, 8, 'sha1'),
  () => crypto.randomInt(2, 2),
  () => crypto.createHmac('nothing', 'key'),
]) {
  try {
    misuse();
  } catch (error) {
    console.log(error.code, error.message);
  }
}
console.log(crypto.randomInt(5, 6), crypto.randomUUID().length);

crypto.pbkdf2('secret', 'salt', 10, 8, 'sha512', (error, key) => {
  console.log('pbkdf2', error, key.toString('hex'));
  crypto.randomBytes(4, (error, bytes) => {
    console.log('randomBytes', error, bytes.length);
    setTimeout(() => console.log('timeout'));
    setImmediate(() => console.log('immediate'));
  });
});
Promise.resolve().then(() => console.log('promise'));
