// What a server sends for each kind of request and response, byte for byte.
const http = require('http');
const net = require('net');

const routes = {
  '/whole': (response) => response.setHeader('Set-Cookie', ['a=1', 'b=2']).end('中文'),
  '/chunks': (response) => {
    response.writeHead(201, 'Made', { Trailer: 'Sum' }).write('one');
    response.addTrailers({ Sum: 2 });
    response.end(Buffer.from('two'));
  },
  '/empty': (response) => response.writeHead(204).end('ignored'),
  '/slow': (response) => setImmediate(() => response.end('first')),
  '/echo': (response, request) => {
    let body = '';
    request.on('data', (data) => (body += data));
    request.on('end', () =>
      response.end(JSON.stringify([body, request.headers.a, request.trailers])),
    );
  },
};
const server = http.createServer((request, response) => {
  response.sendDate = false;
  routes[request.url](response, request);
});

const last = 'Host: x\r\nConnection: close\r\n';
const requests = [
  `GET /whole HTTP/1.1\r\n${last}\r\n`,
  `HEAD /whole HTTP/1.1\r\n${last}\r\n`,
  `GET /chunks HTTP/1.1\r\n${last}\r\n`,
  `GET /empty HTTP/1.1\r\n${last}\r\n`,
  'GET /whole HTTP/1.0\r\n\r\n',
  `GET /slow HTTP/1.1\r\nHost: x\r\n\r\nGET /whole HTTP/1.1\r\n${last}\r\n`,
  `PUT /echo HTTP/1.1\r\n${last}A: 1\r\na: 2\r\nTransfer-Encoding: chunked\r\n\r\n2;x=y\r\nab\r\n1\r\nc\r\n0\r\nT: v\r\n\r\n`,
  `PUT /echo HTTP/1.1\r\n${last}Expect: 100-continue\r\nContent-Length: 2\r\n\r\nab`,
  `PUT /echo HTTP/1.1\r\n${last}Transfer-Encoding: chunked\r\n\r\nzz\r\n`,
  `PUT /echo HTTP/1.1\r\n${last}Content-Length: 1\r\nContent-Length: 2\r\n\r\n`,
  `GET /whole HTTP/1.1\r\nA: ${'a'.repeat(17000)}\r\n\r\n`,
  'hello\r\n',
];
server.listen(0, '127.0.0.1', async () => {
  for (const request of requests) {
    const client = net.connect(server.address().port, '127.0.0.1');
    client.write(request);
    console.log(JSON.stringify(String(Buffer.concat(await client.toArray()))));
  }
  server.close();
});
