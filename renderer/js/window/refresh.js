// <meta http-equiv="refresh" content="5; url=next.html">
// https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps

const { queueTaskAfter } = require("runtime/native");
const { print } = require("runtime/console/browser-messages");
const { whenCompletelyLoaded } = require("renderer/loading/load-event");
const { resolveUrl, state } = require("renderer/window/document-state");
const { navigate, reload } = require("renderer/window/navigation");

const CONTENT =
  /^\s*(?=[\d.])(\d*)[\d.]*(?:$|(?=[\s;,])\s*[;,]?\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|([^]*)))/i;

let willRefresh = false;

/** @param {string} content */
function scheduleRefresh(content) {
  const match = CONTENT.exec(content);
  if (willRefresh || !match) return;
  const seconds = Number(match[1]);
  const target = match[2] ?? match[3] ?? match[4] ?? "";
  const href = target === "" ? state.url : resolveUrl(target);
  if (href === undefined || href.startsWith("javascript:")) {
    return print("error", `Refused to refresh to '${target}', which is not the URL of a document.`);
  }
  willRefresh = true;
  const refresh = () => (target === "" ? reload() : navigate(href, { replace: seconds <= 1 }));
  // A redirect is work to wait for. A page that reloads itself for ever would never be idle.
  const isRedirect = href !== state.url;
  whenCompletelyLoaded(() =>
    queueTaskAfter("navigation", "meta-refresh", seconds * 1000, refresh, isRedirect),
  );
}

module.exports = { scheduleRefresh };
