// What the Rust side of `node` offers to glue code: `require("node/native")`.
//
// Rust calls `start()` of `node/main` as the first task, and then turns the loop. After every
// callback it drains ticks and microtasks and calls the `notifyRejections` hook, until all are
// done. Exceptions go to the `reportError` hook. `runCallback` performs no checkpoint here.

import type { Label } from "runtime/native";

export interface NodeHooks {
  /** The loop has no more work. It turns again if the listeners made some. */
  beforeExit(): void;
  /** Emit `exit` and return the exit code. */
  exit(): number;
}
export function setNodeHooks(hooks: NodeHooks): void;

/** A failed system call. Synchronous functions return it and do not throw. */
export interface SystemFailure {
  failed: true;
  /** Such as "ENOENT". */
  code: string;
  /** Negative, as libuv has it. */
  errno: number;
  /** The C library's words for it. */
  description: string;
}

// ---- The process ----

export interface Launch {
  /** An absolute path. With `source` set it need not exist. */
  script: string;
  /** The script's text when it came from standard input or the inspector. */
  source: string | undefined;
  args: string[];
  node10: boolean;
  /** Only when a script started this process. `script` is then empty, and `args` is Node's command line. */
  argv0: string | undefined;
  execPath: string;
  env: Record<string, string>;
  pid: number;
  ppid: number;
  arch: string;
}
export function launch(): Launch;
export function exit(code: number): never;
export function cwd(): string;
export function chdir(path: string): SystemFailure | undefined;
export function kill(pid: number, signal: string | number): SystemFailure | undefined;
/** Gives the mask that it replaces. */
export function setUmask(mask: number): number;
export function resourceUsage(): {
  rss: number;
  heap: number;
  userMicros: number;
  systemMicros: number;
  threadUserMicros: number;
  threadSystemMicros: number;
  /** In kilobytes. */
  maxRss: number;
  pageFaults: [minor: number, major: number];
  blocks: [read: number, written: number];
  switches: [voluntary: number, involuntary: number];
};
export function systemInfo(): {
  hostname: string;
  type: string;
  release: string;
  version: string;
  machine: string;
  totalmem: number;
  freemem: number;
  uptime: number;
  loadavg: number[];
  uid: number;
  gid: number;
  groups: number[];
  username: string;
  homedir: string;
  shell: string;
};
/** Synchronous. The one way to standard output (1) and standard error (2). */
export function writeOutput(fd: 1 | 2, data: string | Uint8Array): SystemFailure | undefined;
/** An uncaught error's report: goes to standard error, and counts as an error in the shell. */
export function writeFatal(text: string): void;
export function isTerminal(fd: number): boolean;
/** For standard input. It ends with the process. */
export function setRawMode(isRaw: boolean): SystemFailure | undefined;
export function terminalSize(fd: number): [columns: number, rows: number] | undefined;
/** One read of standard input; empty at its end. Returns an id for `cancelTask`. */
export function readInput(callback: (bytes: Uint8Array<ArrayBuffer>) => void): number;

// ---- The loop. Timers, immediates and sockets are handles, and share one space of ids ----

export function nextTick(callback: () => void): void;
/** Drains ticks and microtasks now, as after a callback. For glue that the loop called directly. */
export function drainQueues(): void;
/**
 * Puts a timer at the tail of the list for its duration (whole milliseconds, at least 1).
 * A repeating one is put back after each callback unless it was stopped.
 */
export function startTimer(duration: number, repeat: boolean, callback: () => void): number;
export function startImmediate(callback: () => void): number;
/** Stops a timer or an immediate. Does nothing for one that is over. */
export function stop(handle: number): void;
/** Whether the handle keeps the loop alive; true at first. */
export function setReferenced(handle: number, referenced: boolean): void;
/** Counts something outside the loop, such as a listening MessagePort, as an active handle. */
export function keepAlive(change: 1 | -1): void;
/** Runs `callback` in the close phase. */
export function queueClose(label: Label, callback: () => void): void;
export function loopTimes(): { idleMs: number; turns: number };

// ---- Work that blocks ----

export interface Stat {
  dev: number;
  mode: number;
  nlink: number;
  uid: number;
  gid: number;
  rdev: number;
  blksize: number;
  ino: number;
  size: number;
  blocks: number;
  atimeMs: number;
  mtimeMs: number;
  ctimeMs: number;
  birthtimeMs: number;
}
type Bytes = Uint8Array<ArrayBuffer>;
export type Digest = "md5" | "sha1" | "sha224" | "sha256" | "sha384" | "sha512";
/** One system call or computation each. A position of -1 means the file's own. */
export interface Operations {
  open(path: string, flags: number, mode: number): number;
  close(fd: number): void;
  read(fd: number, length: number, position: number): Bytes;
  write(fd: number, bytes: Uint8Array, position: number): number;
  stat(path: string): Stat;
  lstat(path: string): Stat;
  fstat(fd: number): Stat;
  /** Sorted names, each with the S_IFMT bits of its mode. */
  scandir(path: string): [name: string, type: number][];
  mkdir(path: string, mode: number): void;
  /** Appends six random characters. */
  mkdtemp(prefix: string): string;
  rmdir(path: string): void;
  unlink(path: string): void;
  rename(from: string, to: string): void;
  copyfile(from: string, to: string, exclusive: boolean): void;
  link(existing: string, path: string): void;
  symlink(target: string, path: string): void;
  readlink(path: string): string;
  realpath(path: string): string;
  access(path: string, mode: number): void;
  chmod(path: string, mode: number): void;
  fchmod(fd: number, mode: number): void;
  utime(path: string, atimeSeconds: number, mtimeSeconds: number): void;
  lutime(path: string, atimeSeconds: number, mtimeSeconds: number): void;
  futime(fd: number, atimeSeconds: number, mtimeSeconds: number): void;
  /** An id of -1 stays as it is. */
  chown(path: string, uid: number, gid: number): void;
  lchown(path: string, uid: number, gid: number): void;
  fchown(fd: number, uid: number, gid: number): void;
  /** type, bsize, blocks, bfree, bavail, files and ffree. */
  statfs(path: string): number[];
  ftruncate(fd: number, length: number): void;
  fsync(fd: number): void;
  /** Fails with ENOTFOUND. */
  getaddrinfo(host: string): string[];
  pbkdf2(password: Uint8Array, salt: Uint8Array, iterations: number, length: number, digest: Digest): Bytes;
  randomBytes(length: number): Bytes;
  hash(digest: Digest, data: Uint8Array): Bytes;
  hmac(digest: Digest, key: Uint8Array, data: Uint8Array): Bytes;
}
export type Outcome<Name extends keyof Operations> = ReturnType<Operations[Name]> | SystemFailure;
/** Runs the operation on this thread. */
export function runNow<Name extends keyof Operations>(
  name: Name,
  args: Parameters<Operations[Name]>,
): Outcome<Name>;
/** Runs it on the pool, and `callback` in the poll phase. `callName` names it: "fs.readFile a.txt: open". */
export function runOnPool<Name extends keyof Operations>(
  callName: string,
  name: Name,
  args: Parameters<Operations[Name]>,
  callback: (outcome: Outcome<Name>) => void,
): void;
/** Tells exploration that the running callback has done nothing that the script could see. */
export function noteQuietStep(): void;

// ---- Watching files ----

/** `onChange` runs in poll, with no name for the watched file or folder itself. It keeps no loop alive. */
export function watch(
  path: string,
  onChange: (kind: "rename" | "change", name: string | undefined) => void,
): number | SystemFailure;
export function unwatch(watcher: number): void;
/** Knows `*`, `**`, `?`, brackets, braces and a leading `!`. A dot at the start of a name is not special. */
export function matchesGlob(path: string, pattern: string): boolean;

// ---- zlib ----

export type Piece = {
  output: Uint8Array;
  /** How many bytes of the input are left. */
  unread: number;
  hasMore: boolean;
  hasEnded: boolean;
  errno?: number;
  message?: string;
};
/**
 * Makes the next piece of output, from new input or from the last. With a callback, on the pool.
 * Deflate first changes to `level`, if there is one.
 */
export type Codec = (
  input: Uint8Array | undefined,
  flush: number,
  callback?: (piece: Piece) => void,
  level?: number,
) => Piece;
export interface CodecSettings {
  algorithm: "deflate" | "brotli" | "zstd";
  compresses: boolean;
  dictionary?: Uint8Array;
  /** Deflate's, as the C library takes them. */
  windowBits?: number;
  level?: number;
  memLevel?: number;
  strategy?: number;
  /** Brotli's and Zstd's. */
  parameters?: [key: number, value: number][];
  pledgedSize?: number;
}
/** Undefined if the algorithm refuses the settings. `room` is the most bytes in a piece. */
export function createCodec(label: string, settings: CodecSettings, room: number): Codec | undefined;
export function crc32(bytes: Uint8Array, before: number): number;

// ---- Sockets. Hosts are IP addresses; with no port, the host is the path of a Unix socket ----

export interface ListenOptions {
  backlog?: number;
  ipv6Only?: boolean;
  reusePort?: boolean;
}
export function listen(
  host: string,
  port: number | undefined,
  onConnection: (socket: number) => void,
  options?: ListenOptions,
): number | SystemFailure;
/** `callback` runs in poll, or in pending for an error that the system call gave at once. */
export function connect(
  host: string,
  port: number | undefined,
  callback: (failure: SystemFailure | undefined) => void,
  from?: [host: string, port: number],
): number | SystemFailure;
/**
 * Gives a copy of the descriptor a handle, which `startReading` starts. A listener's data is the handle of each
 * connection, a child's stream ends when the child does, and that of signals has one byte for each.
 * `otherProgram` names the other end for an exploration.
 */
export function openDescriptor(
  fd: number,
  role: "stream" | "listener" | "child" | "signals",
  otherProgram?: string,
): number | SystemFailure;
export function descriptorOf(handle: number): number | undefined;
/** A copy of `fd` leaves with the next write. */
export function sendDescriptor(socket: number, fd: number): SystemFailure | undefined;
/** The oldest of those that have come with data. The caller closes it. */
export function takeDescriptor(socket: number): number | undefined;
/** Sets it if `wanted` is given, and reads it. */
export function typeOfService(socket: number, wanted?: number): number | undefined;
/** `onData` gets null at the end of the stream. A socket keeps the loop alive while it reads. */
export function startReading(socket: number, onData: (data: Bytes | null | SystemFailure) => void): void;
export function stopReading(socket: number): void;
/** True when all was written at once, or a failure that came at once; `callback` is then never called. */
export function write(
  socket: number,
  bytes: Uint8Array,
  callback: (failure: SystemFailure | undefined) => void,
): boolean | SystemFailure;
/** Ends the writing side once all is written; `callback` runs in the pending phase. */
export function shutdown(socket: number, callback: (failure: SystemFailure | undefined) => void): void;
/** Closes a socket or a listener. Unfinished writes get ECANCELED, then `callback` runs, in close. */
export function close(handle: number, callback: () => void): void;
export function address(handle: number, peer: boolean): [address: string, port: number] | undefined;
export function setNoDelay(socket: number, on: boolean): void;
/** A delay of 0 keeps the system's own. */
export function setKeepAlive(socket: number, on: boolean, delaySeconds: number): void;
/** Makes `close` send a reset. */
export function resetOnClose(socket: number): void;

// ---- Child processes and signals ----

export interface SpawnOptions {
  file: string;
  /** With the program's name first. */
  args: string[];
  env: [name: string, value: string][];
  cwd?: string;
  uid?: number;
  gid?: number;
  detached: boolean;
  /** For each of the child's descriptors, one of ours. A standard stream with none gets /dev/null. */
  stdio: (number | undefined)[];
}
/** `ending` becomes readable when the child has ended. The caller closes it. */
export function spawn(options: SpawnOptions): [pid: number, ending: number] | SystemFailure;
/** Blocks until the child has ended. */
export function reapChild(pid: number): [code: number | undefined, signal: number | undefined];
export function signalChild(pid: number, signal: number): SystemFailure | undefined;
/** The near end does not block. */
export function socketPair(): [near: number, far: number] | SystemFailure;
export function endWriting(fd: number): void;
/** Blocks until one of them is ready, for at most `timeout` real milliseconds. */
export function waitForDescriptors(
  readers: number[],
  writers: number[],
  timeout: number | undefined,
): [ready: number[], waited: number] | SystemFailure;
/** False in the shell and in an explored run, where output travels through the browser process. */
export function ownsStandardStreams(): boolean;
/** Names this process in a trace. */
export function nameProcess(url: string): void;
/** From now on the signal's number is written to `fd`. With none, the signal has its usual effect again. */
export function catchSignal(signal: number, fd: number | undefined): SystemFailure | undefined;

// ---- Worker threads ----

/**
 * Gives the thread's id. Its first task calls `start(id, init)` of `node/worker_threads/thread`. When it has ended,
 * a task of this thread calls `noteExit(id, code)` of `node/worker_threads/worker`, which may happen twice.
 */
export function startWorker(name: string, init: unknown, transfer: object[]): number | SystemFailure;
export function terminateWorker(id: number): void;
/** Ends this worker. The running JavaScript is interrupted soon after. */
export function exitWorker(code: number): void;
/** True on virtual time. */
export function threadsTakeTurns(): boolean;
/** Gives a worker a turn, or moves the clock towards one by at most `limit` ms. False if there is none to give. */
export function runWorkersWhileBlocked(limit: number): boolean;
/** Has `wake` of node/atomics called with that number, once the first of those bytes is notified. */
export function addWaiter(place: Uint8Array, number: number): void;
/** False if it has been notified already. */
export function removeWaiter(number: number): boolean;
/** Gives how many it woke. */
export function notifyWaiters(place: Uint8Array, limit: number): number;
/** The variables that threads share with the thread `owner`. */
export function sharedVariables(owner: number): Record<string, string>;
/** With no value, it is removed. */
export function shareVariable(owner: number, name: string, value?: string): void;

// ---- TLS. Suites, groups and versions have their numbers on the wire, and certificates are DER ----

export interface TlsOptions {
  /** In order of preference. They also decide which versions are allowed. */
  suites: number[];
  groups: number[];
  /** For ALPN. */
  protocols: Uint8Array[];
  /** PEM. */
  key: Uint8Array | undefined;
  chain: Uint8Array[];
  servername?: string;
  session?: number;
  honorsOwnOrder?: boolean;
  requestsCertificate?: boolean;
  requiresCertificate?: boolean;
  /** Servers with the same bytes accept each other's tickets, within one process. */
  ticketKeys?: Uint8Array;
}
export interface TlsProgress {
  plain: Bytes;
  /** For the peer. */
  output: Bytes;
  /** Until `start` has answered it. */
  hello: { servername: string | undefined; protocols: Bytes[]; suites: number[] } | undefined;
  isHandshaking: boolean;
  isPeerClosed: boolean;
  keyLog: string[];
  sessions: number[];
  /** rustls's name for the error, such as "AlertReceived(HandshakeFailure)", and its words. */
  fault: string | undefined;
  faultText: string | undefined;
}
export interface TlsFacts {
  version: number | undefined;
  suite: number | undefined;
  group: number | undefined;
  protocol: Bytes | undefined;
  isResumed: boolean;
  peerChain: Bytes[];
}
/** The handshake does not ask whether the peer's certificate is trusted. */
export interface TlsConnection {
  /** A client calls this first, and a server once it has a `hello`. */
  start(options: TlsOptions): TlsProgress;
  receive(bytes: Uint8Array): TlsProgress;
  send(bytes: Uint8Array): TlsProgress;
  close(): TlsProgress;
  describe(): TlsFacts | undefined;
  exportKeyingMaterial(length: number, label: string, context?: Uint8Array): Bytes | undefined;
}
export function createTlsConnection(): TlsConnection;
/** The SubjectPublicKeyInfo of a private key in PEM, if rustls can use that key. */
export function publicKeyOf(pem: Uint8Array): Bytes | undefined;

/** These give nothing for a wrong passphrase or key. */
export function decryptPkcs8(der: Uint8Array, passphrase: Uint8Array): Bytes | undefined;
export function decryptAesCbc(key: Uint8Array, iv: Uint8Array, bytes: Uint8Array): Bytes | undefined;

export type GeneralName = [kind: string, value: Bytes];
export type NameAttribute = [oid: string, tag: number, value: Bytes];
export interface CertificateFields {
  version: number;
  serial: Bytes;
  subject: NameAttribute[];
  issuer: NameAttribute[];
  notBefore: number;
  notAfter: number;
  publicKeyInfo: Bytes;
  publicKey: Bytes;
  rsa?: [modulus: Bytes, exponent: Bytes];
  curve?: string;
  altNames?: GeneralName[];
  infoAccess?: [method: string, place: GeneralName][];
  isAuthority?: boolean;
  pathLength?: number;
  maySignCertificates?: boolean;
  purposes?: string[];
  extensions: [oid: string, isCritical: boolean][];
}
export function describeCertificate(der: Uint8Array): CertificateFields | undefined;
export function isSignedBy(subject: Uint8Array, issuer: Uint8Array): boolean;
/** Undefined unless the revocation list is the issuer's, and still holds. */
export function isRevoked(list: Uint8Array, subject: Uint8Array, issuer: Uint8Array): boolean | undefined;
/** webpki's name for what is wrong with a path from a peer's certificate to a trusted one. */
export function faultOfPath(path: Uint8Array[], isOfAServer: boolean): string | undefined;
/** Milliseconds since 1970, also on virtual time. */
export function calendarTime(): number;
export function systemCertificates(): Bytes[];

export interface HttpHead {
  /** The bytes that the head took. */
  length: number;
  minorVersion: number;
  /** Names and values in turn, as `rawHeaders` has them. */
  headers: string[];
  method: string;
  path: string;
  status: number;
  reason: string;
}
/** Undefined while the head is incomplete, and a string that names the fault for a bad one. */
export function parseHttpHead(bytes: Uint8Array, isRequest: boolean): HttpHead | string | undefined;

// ---- Punycode. Undefined for input that cannot be converted ----

export function encodePunycode(text: string): string | undefined;
export function decodePunycode(text: string): string | undefined;

// ---- vm ----

/** Runs a script. With a `head`, the source is the body of the function that the head opens. */
export type Evaluate = (source: string, url: string, head: string, onlyChecks: boolean) => any;
export function mainEvaluator(): Evaluate;
/** `builtIns` is the new context's global object, unless `global` is given to take its place. */
export function createContext(global?: object): { builtIns: any; evaluate: Evaluate };
/** An object with no prototype, whose properties the `...Intercepted` hooks supply. */
export function createInterceptedObject(): any;
/** The names that `var` declares at a script's top level, and those of functions in its blocks. */
export function hoistedNames(source: string): string[];
export function runWithLimits(
  steps: () => unknown,
  timeoutMs: number | undefined,
  breaksOnSigint: boolean,
): { stoppedBy: "timeout" | "signal" | undefined; value: unknown };
/** For the microtasks whose functions inherit from `root`. They run only when the queue is drained. */
export function createMicrotaskQueue(root: object): number;
export function drainMicrotaskQueue(queue: number): void;
export function hasMicrotasks(): boolean;
export function collectGarbage(): void;

// ---- Modules ----

/** Node's resolution of a file or package from `directory`, with `exports` and `imports`. */
export function resolve(
  specifier: string,
  directory: string,
  kind: "require" | "import",
):
  | { path: string; packageType: "module" | "commonjs" | undefined; error?: undefined }
  | { error: "not-found" | "not-exported" | "invalid"; message: string };
/** Whether the source has `import` or `export` declarations, `import.meta` or a top-level `await`. */
export function hasModuleSyntax(source: string): boolean;
/** The names that a CommonJS source exports, and the modules whose exports it passes on. */
export function exportNames(source: string): { names: string[]; forwarded: string[] };
