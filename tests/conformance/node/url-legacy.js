// url.parse takes a request's bare path, and querystring and file URLs survive a round trip.
const querystring = require('querystring');
const url = require('url');

process.noDeprecation = true;
const inputs = ['/a b?x=1&x=2&y=%E4%B8%AD#h', 'HTTP://u:p%40@Example.com:8080', 'https://[::1]/p?', '//host/p', 'mailto:a@b.c', 'file:///a/b', 'a/b', '?q', ''];
for (const input of inputs) console.log(JSON.stringify(url.parse(input)));
console.log(url.parse(inputs[0], true));
console.log(url.format({ protocol: 'http', hostname: 'a', port: 1, pathname: 'p', query: { a: [1, 2], b: '中 ' }, hash: 'h' }));
console.log(url.resolve('/a/b/c', '../d'), url.resolve('http://a/b', 'c?d'), url.resolve('a/b', 'c'), url.resolve('/a', 'http://b'));
console.log(url.format(new URL('http://u:p@a/b?c#d'), { auth: false, fragment: false }));
console.log(url.urlToHttpOptions(new URL('http://u:p@a:1/b?c')));
const file = url.pathToFileURL('/a b/中#?%[x]^|~.js');
console.log(file.href, url.fileURLToPath(file), url.URL === URL);
console.log(querystring.parse('a=1&a=2&b&c=x+y%zz&&=d&e==&__proto__=f'), querystring.parse('a:1;b:2', ';', ':'));
console.log(querystring.stringify({ a: [1, true], b: null, c: [], 'd e': "'&" }), querystring.unescape('%E4%B8'));
