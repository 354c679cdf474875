//! Links ES modules into one classic script at compile time, so that building needs no Node.
//!
//! Browsers take only classic scripts for injection, and the report must be a single file. The
//! bundlers that are written in Rust are large dependencies, so this crate reads a subset of module
//! syntax line by line, and rejects the rest:
//!
//! - `import { a, b } from "./relative.js";`, with no renaming and no cycle.
//! - `export` before a `const`, `function` or `class`. An imported value is a copy, so no `let`.
//!
//! Each module becomes a block, and runs once, after its imports, as it would in a browser.
//! eslint.config.mjs enforces the same subset on the syntax tree.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro::TokenStream;

#[cfg(test)]
mod tests;

/// A script keeps the built-ins that were there when it started, since a page may replace them.
const CAPTURED: [&str; 7] = ["Map", "Set", "WeakMap", "WeakRef", "Promise", "Proxy", "Number"];

/// `bundle!("entry.js")` is a `&'static str`: a statement that runs that module. The path is relative
/// to the calling crate. `bundle!("entry.js", name)` is an expression whose value is that export.
#[proc_macro]
pub fn bundle(input: TokenStream) -> TokenStream {
    let arguments = Vec::from_iter(input.into_iter().map(|token| token.to_string()));
    let path = arguments.first().map_or("", |literal| literal.trim_matches('"'));
    let entry = Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(path);
    let mut linker = Linker::default();
    let code = match linker.link(&entry, arguments.get(2).map(String::as_str)) {
        Ok(script) => {
            // Including the files makes Cargo rebuild when one of them changes.
            let files = linker.modules.iter().map(|(path, _)| format!("include_bytes!({path:?});"));
            format!("{{ {} {script:?} }}", String::from_iter(files))
        }
        Err(problem) => format!("compile_error!({problem:?})"),
    };
    code.parse().unwrap_or_default()
}

#[derive(Default)]
struct Linker {
    /// The finished modules and their exports. The script keeps those of the nth in the variable `$n`.
    modules: Vec<(PathBuf, Vec<String>)>,
    /// The chain of imports that is being followed.
    importers: Vec<PathBuf>,
    blocks: String,
}

impl Linker {
    fn link(&mut self, entry: &Path, export: Option<&str>) -> Result<String, String> {
        let index = self.import(entry, export.as_slice())?;
        let blocks = &self.blocks;
        let captured = Vec::from_iter(CAPTURED.into_iter().filter(|name| blocks.contains(name)));
        let captured = captured.join(", ");
        let result = export.map_or(String::new(), |name| format!("return ${index}.{name};\n"));
        let end = if export.is_some() { "" } else { ";" };
        Ok(format!("(({captured}) => {{\n\"use strict\";\n{blocks}{result}}})({captured}){end}"))
    }

    /// Adds a module unless it is there already, checks that it exports `names`, and gives its index.
    fn import(&mut self, path: &Path, names: &[&str]) -> Result<usize, String> {
        let located = |problem: String| format!("{}: {problem}", path.display());
        let file = path.canonicalize().map_err(|error| located(error.to_string()))?;
        let index = match self.modules.iter().position(|(known, _)| *known == file) {
            Some(index) => index,
            None => self.add(file).map_err(located)?,
        };
        match names.iter().find(|name| !self.modules[index].1.iter().any(|own| own == *name)) {
            Some(missing) => Err(located(format!("it does not export `{missing}`"))),
            None => Ok(index),
        }
    }

    /// Leaves out blank lines and the comments that start a line, which every page would have to parse.
    fn add(&mut self, file: PathBuf) -> Result<usize, String> {
        if self.importers.contains(&file) {
            return Err("its imports form a cycle".into());
        }
        self.importers.push(file.clone());
        let source = fs::read_to_string(&file).map_err(|error| error.to_string())?;
        let (mut imports, mut body, mut exports) = (String::new(), String::new(), Vec::new());
        let mut rest = source.as_str();
        while !rest.is_empty() {
            if rest.trim_start().starts_with("/*") {
                rest = rest.split_once("*/").ok_or("a comment does not end")?.1;
                continue;
            }
            // An import may span lines.
            let end = if rest.starts_with("import {") { ';' } else { '\n' };
            let (line, after) = rest.split_once(end).unwrap_or((rest, ""));
            rest = after;
            if line.trim().is_empty() || line.trim().starts_with("//") {
                continue;
            }
            if let Some((names, path)) = parse_import(line) {
                let index = self.import(&file.with_file_name(path), &names)?;
                imports += &format!("const {{ {} }} = ${index};\n", names.join(", "));
            } else if let Some(names) = parse_export(line) {
                exports.extend(names.into_iter().map(String::from));
                body.extend([line.trim_start_matches("export "), "\n"]);
            } else if has_module_syntax(line) {
                return Err(format!("statewalk-bundle does not support `{}`", line.trim()));
            } else {
                body.extend([line, "\n"]);
            }
        }
        let (index, names) = (self.modules.len(), exports.join(", "));
        self.blocks +=
            &format!("let ${index};\n{{\n{imports}{body};${index} = {{ {names} }};\n}}\n");
        self.importers.pop();
        self.modules.push((file, exports));
        Ok(index)
    }
}

fn parse_import(statement: &str) -> Option<(Vec<&str>, &str)> {
    let (names, path) = statement.strip_prefix("import {")?.split_once("} from \"")?;
    let path = path.strip_suffix('"').filter(|path| path.starts_with('.'))?;
    Some((parse_names(names)?, path))
}

fn parse_export(line: &str) -> Option<Vec<&str>> {
    let (keyword, rest) =
        line.strip_prefix("export ")?.trim_start_matches("async ").split_once(' ')?;
    let names = match keyword {
        "const" => rest.split_once(" =")?.0.trim_matches(['{', '}', '[', ']']),
        "function" | "function*" | "class" => rest.split(['(', ' ']).next()?,
        _ => return None,
    };
    parse_names(names)
}

fn parse_names(list: &str) -> Option<Vec<&str>> {
    let names = list.trim().trim_end_matches(',').split(',').map(str::trim);
    names.map(|name| (!name.is_empty() && name.chars().all(is_name_part)).then_some(name)).collect()
}

fn has_module_syntax(line: &str) -> bool {
    let first_word = line.trim_start().split(|letter| !is_name_part(letter)).next();
    matches!(first_word, Some("import" | "export"))
        || ["import(", "import.meta"].iter().any(|form| line.contains(form))
}

fn is_name_part(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}
