// Builds each app into dist/NAME/, minified and with a source map, as it would be shipped.

import { copyFile, readFile } from "node:fs/promises";
import { build } from "esbuild";
import { compile } from "svelte/compiler";

const ENTRIES = { react: "react.jsx", preact: "preact.jsx", vue: "vue.js", svelte: "svelte.js", jquery: "jquery.js" };

/** @type {import("esbuild").Plugin} */
const svelte = {
  name: "svelte",
  setup(bundler) {
    bundler.onLoad({ filter: /\.svelte$/ }, async ({ path }) => {
      const { js } = compile(await readFile(path, "utf8"), { filename: path });
      return { contents: `${js.code}\n//# sourceMappingURL=${js.map.toUrl()}` };
    });
  },
};

for (const [name, entry] of Object.entries(ENTRIES)) {
  await build({
    entryPoints: [`src/${entry}`],
    outfile: `dist/${name}/app.js`,
    bundle: true,
    minify: true,
    sourcemap: true,
    jsx: "automatic",
    jsxImportSource: name,
    alias: { vue: "vue/dist/vue.esm-bundler.js" },
    define: { __VUE_OPTIONS_API__: "false", __VUE_PROD_DEVTOOLS__: "false", __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: "false" },
    plugins: [svelte],
  });
  await copyFile("src/index.html", `dist/${name}/index.html`);
}
