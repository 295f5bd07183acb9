// A Unix socket has a file while its server listens, and carries HTTP too.
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const folder = fs.mkdtempSync(`${require('node:os').tmpdir()}/unix-`);
const path = `${folder}/s`;
const server = http.createServer((request, response) => response.end(`for ${request.url}`));
server.listen(path, () => {
  console.log(server.address() === path, fs.statSync(path).isSocket());
  net.createServer().listen(path).on('error', (error) => {
    console.log(error.code);
    http.get({ socketPath: path, path: '/a', agent: false }, (response) => {
      response.setEncoding('utf8').on('data', console.log).on('end', () => server.close());
    });
  });
});
server.on('close', () => {
  net.connect(path).on('error', (error) => {
    console.log(error.code, error.syscall, fs.readdirSync(folder));
    fs.rmdirSync(folder);
  });
});
