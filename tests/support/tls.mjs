// Needs `openssl` on PATH, to make a certificate that lasts for the test.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { folderWith } from "./folder.mjs";

/** A key and a certificate for `name`, from an authority of its own whose file is `authority`. */
export function certificateFor(t, name) {
  const cwd = folderWith(t);
  const issue = (stem, options) => {
    const common = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1";
    const words = `${common} -subj /CN=${stem} -keyout ${stem}.key -out ${stem}.pem ${options}`;
    execFileSync("openssl", words.trim().split(" "), { cwd, stdio: "pipe" });
  };
  issue("ca", "");
  issue("site", `-CA ca.pem -CAkey ca.key -addext subjectAltName=${name} -addext basicConstraints=CA:FALSE`);
  const [key, cert] = ["site.key", "site.pem"].map((file) => readFileSync(path.join(cwd, file)));
  return { key, cert, authority: path.join(cwd, "ca.pem") };
}
