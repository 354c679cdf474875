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
    // The binary embeds these. crates/bundle links them line by line, and takes only this subset of module syntax.
    files: ["crates/web/{page,hooks,firefox}/*.js", "crates/report/assets/*.js"],
    rules: {
      "no-restricted-syntax": [
        "error",
        ...Object.entries({
          "Import by name from a relative path.":
            "ImportDefaultSpecifier, ImportNamespaceSpecifier, ImportExpression, ImportDeclaration:matches([specifiers.length=0], [source.value=/^[^.]/])",
          "Export only a const, function or class, where it is declared.":
            "ExportDefaultDeclaration, ExportAllDeclaration, ExportSpecifier, ExportNamedDeclaration > VariableDeclaration[kind!=const]",
          "Start an import or export on a line of its own.": ":matches(ImportDeclaration, ExportNamedDeclaration)[loc.start.column!=0]",
          "A linked module has no import.meta and no top-level await.":
            "MetaProperty[meta.name=import], :matches(AwaitExpression, ForOfStatement[await=true]):not(:function *)",
          "The linker would drop or rewrite this line of a template.": String.raw`TemplateElement[value.raw=/\n\s*(\n|\x2f[\x2f*]|import|export)/]`,
        }).map(([message, selector]) => ({ message, selector })),
      ],
    },
  },
  {
    files: ["crates/web/{page,firefox}/*.js"],
    ignores: ["crates/web/page/dom.js"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["matches", "closest", "contains"].map((property) => ({ property, message: "A form's field may hide it. See page/dom.js." })),
      ],
    },
  },
];
