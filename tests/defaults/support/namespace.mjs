// A network with nothing in it but this test's servers, so that no request can reach a real host.
// Needs `unshare` and `ip` on PATH, and a kernel that lets users make namespaces.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** From a range that is kept for documentation. To a browser it is as public as any. */
export const PUBLIC = "203.0.113.7";
export const OTHER_PUBLIC = "203.0.113.8";
export const PRIVATE = ["10.0.0.7", "172.16.0.7", "192.168.0.7", "100.64.0.7", "169.254.7.7", "fd00::7"];

const HOSTS = `127.0.0.1 localhost loopback.test
${PUBLIC} public.test
${PRIVATE[0]} private.test
`;

const SET_UP = [
  "ip link set lo up",
  ...[PUBLIC, OTHER_PUBLIC, ...PRIVATE].map((address) => `ip address add ${address} dev lo`),
  'mount --bind "$0" /etc/hosts',
  'exec "$@"',
].join(" && ");

/** Starts this test file again inside new namespaces, and returns only there. */
export function enterOwnNetwork() {
  if (process.env.IN_OWN_NETWORK) {
    const devices = readFileSync("/proc/net/route", "utf8").trim().split("\n").slice(1);
    return assert.deepEqual(devices, [], "this network must have no route out");
  }
  const folder = mkdtempSync(path.join(tmpdir(), "tabscope-hosts-"));
  const hosts = path.join(folder, "hosts");
  writeFileSync(hosts, HOSTS);
  const variables = Object.entries(process.env).filter(([name]) => !/_proxy$/i.test(name));
  const env = {
    ...Object.fromEntries(variables),
    IN_OWN_NETWORK: "1",
    PATH: `${process.env.PATH}:/usr/sbin`,
  };
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const { status, error } = spawnSync("unshare", ["-Urnm", "sh", "-c", SET_UP, hosts, ...again], {
    env,
    stdio: "inherit",
  });
  rmSync(folder, { recursive: true });
  if (error) throw error;
  process.exit(status ?? 1);
}
