import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "statewalk-run/", "bench/apps/dist/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["**/*.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["**/*.mjs"],
    languageOptions: { globals: globals.nodeBuiltin },
  },
  {
    // Rust joins each folder's files inside one function. Names that cross files are declared
    // with `exported` and `global` comments, and may shadow the browser's.
    files: ["crates/web/{page,hooks,firefox}/*.js", "crates/report/assets/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-redeclare": ["error", { builtinGlobals: false }] },
  },
];
