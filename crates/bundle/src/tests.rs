use super::*;

/// Links the first of `files`.
fn link(files: &[(&str, &str)], export: Option<&str>) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("inner")).unwrap();
    for (name, source) in files {
        fs::write(folder.path().join(name), source).unwrap();
    }
    Linker::default().link(&folder.path().join(files[0].0), export)
}

#[test]
fn each_module_runs_once_in_its_own_scope_after_its_imports() {
    let entry = "// Header.\n\nimport {\n  b,\n} from \"./inner/b.js\";\nimport { x, y } from \"./a.js\";\nb(x, y);\n";
    let b =
        "import { x } from \"../a.js\";\n/**\n * import nothing\n */\nexport async function b() {}";
    let a = "/** @type {number[]} */ const own = [1, 2];\nexport const [x, y] = own;\n";
    let files = [("entry.js", entry), ("inner/b.js", b), ("a.js", a), ("unused.js", "unused();")];
    let expected = r#"(() => {
"use strict";
let $0;
{
 const own = [1, 2];
const [x, y] = own;
;$0 = { x, y };
}
let $1;
{
const { x } = $0;
async function b() {}
;$1 = { b };
}
let $2;
{
const { b } = $1;
const { x, y } = $0;
b(x, y);
;$2 = {  };
}
})();"#;
    assert_eq!(link(&files, None).unwrap(), expected);
    let with_crlf = files.map(|(name, source)| (name, source.replace('\n', "\r\n")));
    let with_crlf = Vec::from_iter(with_crlf.iter().map(|(name, source)| (*name, source.as_str())));
    assert_eq!(link(&with_crlf, None).unwrap().replace('\r', ""), expected);
}

#[test]
fn an_export_can_be_the_scripts_value_and_built_ins_are_captured() {
    let script = link(&[("entry.js", "export class Ids extends Set {}")], Some("Ids")).unwrap();
    assert!(script.starts_with("((Set) => {"), "{script}");
    assert!(script.ends_with("return $0.Ids;\n})(Set)"), "{script}");
}

#[test]
fn syntax_outside_the_subset_is_an_error() {
    for line in [
        r#"import a from "./a.js";"#,
        r#"import * as a from "./a.js";"#,
        r#"import "./a.js";"#,
        r#"import { a as b } from "./a.js";"#,
        r#"import { a } from './a.js';"#,
        r#"import { a } from "package";"#,
        r#"  import { a } from "./a.js";"#,
        r#"const a = import("./a.js");"#,
        "const url = import.meta.url;",
        "export default function a() {}",
        "export let a = 1;",
        "export const { a: b } = c;",
        "export { a };",
        r#"export * from "./a.js";"#,
    ] {
        let problem =
            link(&[("entry.js", line), ("a.js", "export const a = 1;")], None).unwrap_err();
        assert!(problem.contains("entry.js: statewalk-bundle does not support"), "{problem}");
    }
}

#[test]
fn a_broken_import_is_an_error_that_names_the_files() {
    let entry = ("entry.js", "import { a } from \"./a.js\";\nexport const b = 1;");
    let cycle = "import { b } from \"./entry.js\";\nexport const a = 1;";
    for (file, expected) in [
        (("other.js", ""), "a.js: "),
        (("a.js", "const a = 1;"), "a.js: it does not export `a`"),
        (("a.js", "/* a"), "a.js: a comment does not end"),
        (("a.js", cycle), "entry.js: its imports form a cycle"),
    ] {
        let problem = link(&[entry, file], None).unwrap_err();
        assert!(problem.contains("entry.js: ") && problem.contains(expected), "{problem}");
    }
}
