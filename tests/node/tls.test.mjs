// TLS against Node's own, in both directions, and the same verdict as Node's on certificates good and bad.
// Needs `openssl` on PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { folderWith } from "../support/folder.mjs";
import { BINARY, NODE, run, start } from "../support/programs.mjs";

const LEAF = "basicConstraints=CA:FALSE\nsubjectAltName=DNS:site.test";
const AUTHORITY = "basicConstraints=critical,CA:TRUE";

/** Each has its subject, its issuer, its extensions and its days. An issuer comes before those that it signs. */
const CERTIFICATES = {
  root: ["root", "root", AUTHORITY],
  good: ["site.test", "root", LEAF],
  middle: ["middle", "root", `${AUTHORITY},pathlen:0`],
  "under-middle": ["site.test", "middle", LEAF],
  "version-1": ["site.test", "root", ""],
  "self-signed": ["site.test", "self-signed", AUTHORITY],
  expired: ["site.test", "root", LEAF, -1],
  "other-name": ["site.test", "root", "subjectAltName=DNS:other.test"],
  "for-clients": ["site.test", "root", `${LEAF}\nextendedKeyUsage=clientAuth`],
  "under-a-leaf": ["another", "good", LEAF],
  "old-leaf": ["old", "root", ""],
  "under-an-old-leaf": ["site.test", "old-leaf", ""],
  lower: ["lower", "middle", AUTHORITY],
  "too-deep": ["site.test", "lower", LEAF],
  "false-root": ["root", "false-root", AUTHORITY],
  forged: ["site.test", "false-root", LEAF],
  limited: ["limited", "root", `${AUTHORITY}\nnameConstraints=critical,permitted;DNS:other.test`],
  "beyond-the-limit": ["site.test", "limited", LEAF],
  "version-1-beyond-the-limit": ["site.test", "limited", ""],
  "unknown-extension": ["site.test", "root", `${LEAF}\n1.2.3.4=critical,DER:05:00`],
};
const TRUSTED = ["good", "under-middle", "version-1"];

/** Each `NAME.pem` holds the certificate, and then its issuers other than `root`. */
function folderWithCertificates(t, files) {
  const extensions = Object.entries(CERTIFICATES).map(([name, [, , text]]) => [`${name}.ext`, text]);
  const cwd = folderWith(t, { ...files, ...Object.fromEntries(extensions) });
  const commands = Object.entries(CERTIFICATES).flatMap(([name, [subject, issuer, text, days = 2]]) => [
    `openssl req -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${subject} -keyout ${name}.key -out request`,
    `openssl x509 -req -in request -days ${days} -out ${name}.pem ${text && `-extfile ${name}.ext`} ` +
      (issuer === name ? `-key ${name}.key` : `-CA ${issuer}.pem -CAkey ${issuer}.key`),
    issuer === name || issuer === "root" ? "true" : `cat ${issuer}.pem >> ${name}.pem`,
  ]);
  commands.push("openssl pkcs8 -topk8 -in good.key -passout pass:secret -out locked.key");
  execFileSync("sh", ["-ec", commands.join("\n")], { cwd, stdio: "pipe" });
  return cwd;
}

const HEAD = `const [fs, https, tls] = ["fs", "https", "tls"].map((name) => require(name));
  const identity = (name) => ({ key: fs.readFileSync(name + ".key"), cert: fs.readFileSync(name + ".pem") });
  const ca = fs.readFileSync("root.pem");`;

test("a certificate is trusted only when Node trusts it, and an untrusted server gets no data", async (t) => {
  const names = Object.keys(CERTIFICATES);
  const cwd = folderWithCertificates(t, {
    "main.js": `${HEAD}
      const attempt = (name, trusted) => new Promise((resolve) => {
        let [verdict, heard] = ["trusted", ""];
        const server = tls.createServer(identity(name), (socket) => socket.on("data", (data) => (heard += data)).on("error", () => {}));
        server.listen(0, "127.0.0.1", () => {
          const options = { host: "127.0.0.1", port: server.address().port, servername: "site.test", ca: trusted };
          const client = tls.connect(options).on("error", (error) => (verdict = error.code)).end("secret");
          client.on("close", () => server.close(() => resolve([verdict, heard]))).resume();
        });
      });
      (async () => {
        const verdicts = { pinned: await attempt("self-signed", fs.readFileSync("self-signed.pem")) };
        for (const name of ${JSON.stringify(names)}) verdicts[name] = await attempt(name, ca);
        console.log(JSON.stringify(verdicts));
      })();`,
  });
  const [ours, nodes] = [
    await run(BINARY, ["node", "main.js"], { cwd }),
    await run(NODE, ["main.js"], { cwd }),
  ].map(({ stdout, stderr }) => (assert.equal(stderr, ""), JSON.parse(stdout)));
  for (const name of ["pinned", ...names]) {
    const isTrusted = name === "pinned" || TRUSTED.includes(name);
    for (const [verdict, heard] of [ours[name], nodes[name]]) {
      assert.deepEqual(
        [verdict === "trusted", heard],
        [isTrusted, isTrusted ? "secret" : ""],
        `${name}: ${verdict}`,
      );
    }
  }
  for (const name of ["self-signed", "expired", "other-name", "for-clients", "too-deep", "forged"]) {
    assert.equal(ours[name][0], nodes[name][0], name);
  }
});

const PROGRAMS = { tabscope: [BINARY, "node"], Node: [NODE] };

test("https works with Node at the other end, in both versions and with a client's certificate", async (t) => {
  const cwd = folderWithCertificates(t, {
    "server.js": `${HEAD}
      const options = { ...identity("good"), key: fs.readFileSync("locked.key"), passphrase: "secret", ca, requestCert: true };
      const server = https.createServer(options, (request, response) => {
        response.setHeader("peer", request.socket.getPeerCertificate().subject.CN);
        request.pipe(response);
      });
      server.listen(0, "127.0.0.1", () => console.log("port", server.address().port));`,
    "client.js": `${HEAD}
      const ask = (maxVersion, name) => new Promise((resolve) => {
        const options = { host: "127.0.0.1", port: process.argv[2], servername: "site.test", method: "POST", ca, maxVersion, ...identity(name) };
        https.request(options, async (response) => {
          const version = response.socket.getProtocol();
          resolve([version, response.headers.peer, Buffer.concat(await response.toArray()).length].join(" "));
        }).on("error", () => resolve("refused")).end(Buffer.alloc(300000));
      });
      (async () => {
        for (const version of ["TLSv1.2", "TLSv1.3"]) console.log(await ask(version, "for-clients"), await ask(version, "forged"));
      })();`,
  });
  for (const [server, client] of [
    [PROGRAMS.tabscope, PROGRAMS.Node],
    [PROGRAMS.Node, PROGRAMS.tabscope],
  ]) {
    const [, port] = await start(t, server[0], [...server.slice(1), "server.js"], { cwd }).prints(
      /port (\d+)\n/,
    );
    const { stdout, stderr } = await run(client[0], [...client.slice(1), "client.js", port], { cwd });
    assert.equal(stdout + stderr, "TLSv1.2 site.test 300000 refused\nTLSv1.3 site.test 300000 refused\n");
  }
});
