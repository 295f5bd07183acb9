import { serve } from "../support/server.mjs";
import { startShell } from "../support/shell.mjs";

/** Put in every page. `embed` resolves to the element once it has loaded. */
const HELPERS = `<!doctype html><style>body { margin: 0 } iframe { border: 0; display: block }</style><script>
  const next = (type, target = window) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
  async function embed(src, attributes) {
    const frame = document.body.appendChild(Object.assign(document.createElement("iframe"), attributes, { src }));
    await next("load", frame);
    return frame;
  }
</script><body>`;

/** One server under three names: the page's `origin`, another origin of its site, and another site. */
export async function serveSites(t, pages) {
  const routes = Object.fromEntries(
    Object.entries({ "/": "", ...pages }).map(([path, page]) => [
      path,
      typeof page === "string" && !path.includes(".") ? HELPERS + page : page,
    ]),
  );
  const [first, second] = [await serve(t, routes), await serve(t, routes)];
  const places = {
    "same origin": first.origin,
    "same site": second.origin,
    "another site": `http://localhost:${first.port}`,
  };
  return { origin: first.origin, places, elsewhere: places["another site"], requests: first.requests };
}

export const PLACES = ["same origin", "same site", "another site"];

export async function openSites(t, pages, ...options) {
  const [sites, shell] = [await serveSites(t, pages), await startShell(t, ...options)];
  const tab = await shell.open(sites.origin);
  const tabs = async () => (await shell.command("ps")).tabs;
  const logged = (text) => shell.event((event) => event.event === "console" && event.text === text);
  return { ...sites, shell, tab, tabs, logged, frames: async () => (await tabs())[0].frames };
}

/** A page that runs what it is sent, and sends back the result. */
export const OBEDIENT = `<script>
  onmessage = async ({ data, source }) => source.postMessage(await (0, eval)(data), "*");
</script>`;

/** Has the obedient page in `target` run the code. */
export const ask = (tab, target, code) =>
  tab.eval(`(${target}.postMessage(${JSON.stringify(code)}, "*"), (await next("message")).data)`);
