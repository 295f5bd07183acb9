// Builds an app with Vite, and serves it on loopback beside the API.

import { cpSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { compile } from "svelte/compiler";
import * as vite from "vite";
import { folderWith } from "../../support/folder.mjs";
import { REPOSITORY } from "../../support/programs.mjs";
import { filesOf, serve } from "../../support/server.mjs";
import { API, echoWebSockets } from "./api.mjs";

const APPS = path.join(REPOSITORY, "tests/apps");

const SVELTE = {
  name: "svelte",
  transform: (source, filename) =>
    filename.endsWith(".svelte") ? compile(source, { filename }).js.code : null,
};

/** Works on a copy, so that neither Vite nor a test writes into the repository. */
function configure(t, app) {
  const folder = folderWith(t);
  const root = path.join(folder, app);
  cpSync(path.join(APPS, app), root, { recursive: true });
  for (const file of ["common.css", "show-lines.js"]) cpSync(path.join(APPS, file), path.join(folder, file));
  symlinkSync(path.join(REPOSITORY, "node_modules"), path.join(folder, "node_modules"));
  return {
    root,
    cacheDir: path.join(folder, "cache"),
    configFile: false,
    logLevel: "error",
    plugins: [SVELTE],
    // The build of Vue that compiles templates in the page.
    resolve: { alias: [{ find: /^vue$/, replacement: "vue/dist/vue.esm-bundler.js" }] },
  };
}

/** The address of a production build. Unknown paths get the app's page. */
export async function serveBuild(t, app) {
  const config = configure(t, app);
  await vite.build(config);
  const files = filesOf(path.join(config.root, "dist"));
  const { server, origin } = await serve(t, { ...files, ...API, "*": files["/index.html"] });
  echoWebSockets(server);
  return `${origin}/`;
}

/** The address of a Vite dev server, and the folder that it watches. */
export async function serveSources(t, app) {
  const server = createServer();
  let devServer;
  // Registered first, so that Vite has stopped before its folder goes.
  t.after(() => devServer?.close());
  const config = configure(t, app);
  devServer = await vite.createServer({ ...config, server: { middlewareMode: true, hmr: { server } } });
  const { origin } = await serve(t, { ...API, "*": devServer.middlewares }, { server });
  return { url: `${origin}/`, root: config.root };
}
