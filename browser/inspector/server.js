import { language, say, translated } from "inspector/language.js";

const token = new URLSearchParams(location.search).get("token") ?? "";

/** @param {string} path @param {Record<string, string>} query */
export function routeUrl(path, query = {}) {
  return new URL(`${path}?${new URLSearchParams({ ...query, token })}`, location.href);
}

export function unreachable() {
  return say("processes.unreachable");
}

/**
 * An error, notice or reason from the binary, in the reader's language where it has `words`.
 * @param {Record<string, any>} bearer
 * @param {string} text
 */
export function wordsOf({ words }, text) {
  return words ? translated(words) : text;
}

/** @param {string} path @param {object} body @param {AbortSignal} signal */
async function post(path, body, signal) {
  const headers = { "content-type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(body), signal };
  const response = await fetch(routeUrl(path), request).catch(() => undefined);
  signal.throwIfAborted();
  if (!response || response.status === 403) throw new Error(unreachable());
  const answer = await response.json().catch(() => ({ error: `HTTP ${response.status}` }));
  signal.throwIfAborted();
  if (answer.error) throw new Error(wordsOf(answer, answer.error), { cause: answer });
  return answer;
}

/** @param {Program & {schedule?: string}} program @param {AbortSignal} signal @returns {Promise<Recording>} */
export function record(program, signal) {
  return post("/api/record", { ...program, lang: language }, signal);
}

/** @param {TraceEvent} event Of the live trace. @param {AbortSignal} signal @returns {Promise<Chain>} */
export function causesOf(event, signal) {
  return post("/api/causes", event, signal);
}

/** @param {Program} program @param {AbortSignal} signal @returns {Promise<Exploration>} */
export function explore(program, signal) {
  return post("/api/explore", { ...program, lang: language }, signal);
}
