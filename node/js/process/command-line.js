// Node's command line, for a process that a script has started through `process.execPath`.
// https://nodejs.org/api/cli.html

const { runMain } = require("node/modules/entry-point");
const native = require("node/native");
const { process } = require("node/process/object");

const BAD_OPTION = 9;

/** @type {Record<string, string | undefined>} */
const LONG_NAMES = {
  "-e": "--eval",
  "-p": "--print",
  "-pe": "--print",
  "-r": "--require",
  "-v": "--version",
};
const WITH_A_VALUE = ["--eval", "--require", "--input-type"];
const SWITCHES = ["--print", "--version", "--no-warnings", "--no-deprecation", "--throw-deprecation"];
/** They tune V8, or turn on what tabscope always does. */
const WITHOUT_EFFECT =
  /^--(max[-_](old|semi)[-_]space[-_]size|stack[-_]size|enable-source-maps|experimental-strip-types|trace-(warnings|deprecation|uncaught))$/;

/** @param {string} complaint */
function refuse(complaint) {
  native.writeOutput(2, `${process.execPath}: ${complaint}\n`);
  native.exit(BAD_OPTION);
}

/**
 * Takes the options off the front of `words`.
 * @param {string[]} words
 */
function takeOptions(words) {
  /** @type {Record<string, string[] | undefined>} */
  const options = {};
  while (/^-./.test(words[0] ?? "") && words[0] !== "--") {
    const [, given, attached] = /^([^=]*)(?:=([^]*))?$/.exec(words.shift() ?? "") ?? [];
    const name = LONG_NAMES[given] ?? given;
    if (WITH_A_VALUE.includes(name)) {
      if (attached === undefined && words.length === 0) refuse(`${given} requires an argument`);
      (options[name] ??= []).push(attached ?? words.shift());
    } else if (SWITCHES.includes(name)) options[name] = [];
    else if (!WITHOUT_EFFECT.test(name)) refuse(`bad option: ${given} is not implemented in tabscope`);
    if (name === "--print" && words.length > 0 && !/^-[-a-z]/.test(words[0])) words.unshift("--eval");
  }
  return options;
}

/**
 * @param {string} argv0
 * @param {string[]} commandLine
 */
function runCommandLine(argv0, commandLine) {
  const words = [...commandLine];
  const options = takeOptions(words);
  const execArgv = commandLine.slice(0, commandLine.length - words.length);
  if (words[0] === "--") words.shift();
  if (options["--version"]) return void native.writeOutput(1, `${process.version}\n`);
  if (options["--no-warnings"]) process.removeAllListeners("warning");
  if (options["--no-deprecation"]) process.noDeprecation = true;
  if (options["--throw-deprecation"]) process.throwDeprecation = true;

  const code = options["--eval"]?.at(-1);
  const isFile = code === undefined && words.length > 0 && words[0] !== "-";
  const name = isFile ? words[0] : code === undefined ? "[stdin]" : "[eval]";
  const path = require("node/path").resolve(name);
  Object.assign(process, {
    argv0,
    execArgv,
    argv: [process.execPath, ...(isFile ? words.with(0, path) : words)],
  });
  native.nameProcess(require("node/url/file").hrefOfPath(path));

  const evaluation = () => require("node/modules/evaluation");
  for (const request of options["--require"] ?? []) evaluation().moduleNamed("[preload]").require(request);
  if (isFile) return runMain(path, undefined);
  const source = code ?? require("node/fs").readFileSync(0, "utf8");
  const result = evaluation().evaluateAsMain(name, source, options["--input-type"]?.at(-1));
  if (options["--print"]) require("node/console").log(result);
}

exports.runCommandLine = runCommandLine;
