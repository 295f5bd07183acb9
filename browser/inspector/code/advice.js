import { guessKind, nodeGlobalIn, pageGlobalIn } from "inspector/code/guess-kind.js";
import { say } from "inspector/language.js";

/** @import { Draft } from "inspector/code/draft.js" */

/**
 * Why the code will not run as the kind that is chosen, and the kind to offer.
 * @param {Draft} draft
 * @returns {{reason: string, offer: string, kind: Draft["kind"]} | undefined}
 */
export function adviceOn({ code, kind }) {
  const [guessed, nodeGlobal] = [guessKind(code), nodeGlobalIn(code)];
  if (kind !== "node" && nodeGlobal) {
    const reason = say("editor.only-in-node", { name: nodeGlobal });
    return { reason, offer: say("editor.use-node"), kind: "node" };
  }
  if (kind === "auto" || kind === guessed) return undefined;
  if (guessed === "html")
    return { reason: say("editor.is-html"), offer: say("editor.use-browser"), kind: "auto" };
  if (kind === "node") {
    const name = nodeGlobal ? undefined : pageGlobalIn(code);
    if (!name) return undefined;
    return {
      reason: say("editor.only-in-browser", { name }),
      offer: say("editor.use-browser"),
      kind: "auto",
    };
  }
  if (kind === "script")
    return { reason: say("editor.is-module"), offer: say("editor.use-module"), kind: "auto" };
  return undefined;
}
