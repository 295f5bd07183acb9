// fetch takes a Node stream as its body, shows cookies, and names the cause of a failure.
const http = require('node:http');
const { Readable } = require('node:stream');

const server = http.createServer((request, response) => {
  response.setHeader('Set-Cookie', ['a=1', 'b=2']);
  response.setHeader('Connection', 'close');
  response.setHeader('X-Cookie', request.headers.cookie);
  request.pipe(response);
});
server.listen(0, '127.0.0.1', async () => {
  const url = `http://127.0.0.1:${server.address().port}/`;
  const body = Readable.from([Buffer.from('北'), Buffer.from('京')]);
  const response = await fetch(url, {
    method: 'POST',
    body,
    duplex: 'half',
    headers: { Cookie: 'c=3' },
  });
  console.log(
    await response.text(),
    response.headers.getSetCookie(),
    response.headers.get('x-cookie'),
  );
  await response.text().catch((error) => console.log(error.message));
  await fetch('/relative').catch((error) => console.log(error.message));
  console.log(await new Response('').body.getReader().read());
  await new Promise((resolve) => server.close(resolve));
  await fetch(url).catch((error) => console.log(error.message, error.cause.code));
});
