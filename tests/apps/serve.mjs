// Builds one app and serves it until a signal ends this: node tests/apps/serve.mjs antd-admin

import { serveBuild } from "./support/vite.mjs";

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit());
console.log(await serveBuild({ after: (cleanUp) => process.on("exit", cleanUp) }, process.argv[2]));
