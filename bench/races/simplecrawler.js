// A site of two pages is crawled. The first, which links to the second, is compressed.
const http = require("node:http");
const zlib = require("node:zlib");
const Crawler = require("simplecrawler");

const server = http.createServer((request, response) => {
  const headers = { "content-type": "text/html", connection: "close" };
  if (request.url !== "/") return response.writeHead(200, headers).end("about");
  response
    .writeHead(200, { ...headers, "content-encoding": "gzip" })
    .end(zlib.gzipSync('<a href="/about">about</a>'));
});

server.listen(0, "127.0.0.1", () => {
  const crawler = new Crawler("127.0.0.1", "/", server.address().port);
  crawler.interval = 20;
  let pages = 0;
  crawler.on("fetchcomplete", () => pages++);
  crawler.once("complete", () => {
    console.log(pages === 2 ? "ok" : `BUG: complete after ${pages} of 2 pages`);
    server.close();
  });
  crawler.start();
});
