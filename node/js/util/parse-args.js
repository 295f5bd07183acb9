// https://nodejs.org/api/util.html#utilparseargsconfig

const { codedError, invalidArgType, invalidArgValue } = require("node/errors");
const { process } = require("node/process/object");
const { validateArray, validateObject } = require("node/validators");

/** @typedef {{ type: "string" | "boolean", short?: string, multiple?: boolean, default?: unknown }} Option */
/** @typedef {{ kind: string, index: number, [member: string]: any }} Token */

/** @type {(code: string, message: string) => Error} */
const misuse = (code, message) => codedError(TypeError, `ERR_PARSE_ARGS_${code}`, message);

/** @type {(name: string, option: Option) => void} */
function validateOption(name, option) {
  validateObject(option, `options.${name}`);
  const { type, short, multiple, default: usual } = option;
  if (type !== "string" && type !== "boolean")
    throw invalidArgType(`options.${name}.type`, "('string|boolean')", type);
  if (short !== undefined && short.length !== 1)
    throw invalidArgValue(`options.${name}.short`, short, "must be a single character");
  if (usual === undefined) return;
  if (multiple) validateArray(usual, `options.${name}.default`);
  else if (typeof usual !== type) throw invalidArgType(`options.${name}.default`, type, usual);
}

/** @type {(args: string[], options: Map<string, Option>) => Token[]} */
function tokenize(args, options) {
  /** @type {Token[]} */
  const tokens = [];
  let hasEnded = false;
  let index = 0;
  /** @type {(name: string, rawName: string, inline?: string) => void} */
  const addOption = (name, rawName, inline) => {
    const at = index;
    const value = inline ?? (options.get(name)?.type === "string" ? args[++index] : undefined);
    const inlineValue = value === undefined ? undefined : inline !== undefined;
    tokens.push({ kind: "option", name, rawName, index: at, value, inlineValue });
  };
  /** @param {string} letters In `-abVALUE`, the first letter that takes a value gets the rest. */
  const addShort = (letters) => {
    const [name, option] = [...options].find(([, { short }]) => short === letters[0]) ?? [letters[0]];
    const rest = letters.slice(1);
    const takesRest = option?.type === "string";
    addOption(name, `-${letters[0]}`, (takesRest && rest) || undefined);
    if (rest && !takesRest) addShort(rest);
  };
  for (; index < args.length; index++) {
    const arg = args[index];
    const long = /^--(.[^=]*)(?:=([^]*))?$/.exec(arg);
    if (hasEnded || arg === "-" || !arg.startsWith("-"))
      tokens.push({ kind: "positional", index, value: arg });
    else if ((hasEnded = arg === "--")) tokens.push({ kind: "option-terminator", index });
    else if (long) addOption(long[1], `--${long[1]}`, long[2]);
    else addShort(arg.slice(1));
  }
  return tokens;
}

/** @type {(token: Token, option: Option | undefined, allowPositionals: boolean) => void} */
function checkUsage({ name, rawName, value, inlineValue }, option, allowPositionals) {
  if (!option) {
    const advice =
      ". To specify a positional argument starting with a '-', place it at the end of the command " +
      `after '--', as in '-- "${rawName}"`;
    throw misuse("UNKNOWN_OPTION", `Unknown option '${rawName}'${allowPositionals ? advice : ""}`);
  }
  const spellings = `${option.short ? `-${option.short}, ` : ""}--${name}`;
  if (option.type === "string" && value === undefined)
    throw misuse("INVALID_OPTION_VALUE", `Option '${spellings} <value>' argument missing`);
  if (option.type === "boolean" && value !== undefined)
    throw misuse("INVALID_OPTION_VALUE", `Option '${spellings}' does not take an argument`);
  if (inlineValue || !/^-./.test(value ?? "")) return;
  const example = `'--${name}=-XYZ'${rawName.startsWith("--") ? "" : ` or '${rawName}-XYZ'`}`;
  throw misuse(
    "INVALID_OPTION_VALUE",
    `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
      `To specify an option argument starting with a dash use ${example}.`,
  );
}

/** @param {any} [config] */
function parseArgs(config = {}) {
  const { args = process.argv.slice(2), strict = true, allowPositionals = !strict, allowNegative } = config;
  validateArray(args, "args");
  /** @type {Map<string, Option>} */
  const options = new Map(Object.entries(config.options ?? {}));
  options.forEach((option, name) => validateOption(name, option));

  const tokens = tokenize(args, options);
  const values = Object.create(null);
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === "positional" && !allowPositionals) {
      const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
      throw misuse("UNEXPECTED_POSITIONAL", message);
    }
    if (token.kind === "positional") positionals.push(token.value);
    if (token.kind !== "option") continue;
    const isNegated = allowNegative && token.name.startsWith("no-") && token.value === undefined;
    if (isNegated) token.name = token.name.slice("no-".length);
    const option = options.get(token.name);
    if (strict)
      checkUsage(token, isNegated && option?.type === "string" ? undefined : option, allowPositionals);
    const value = token.value ?? !isNegated;
    if (option?.multiple) (values[token.name] ??= []).push(value);
    else if (token.name !== "__proto__") values[token.name] = value;
  }
  for (const [name, option] of options) if (option.default !== undefined) values[name] ??= option.default;
  return { values, positionals, ...(config.tokens && { tokens }) };
}

exports.parseArgs = parseArgs;
