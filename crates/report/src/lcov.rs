//! Writes lcov.info, the coverage of lines and functions as other tools read it.

use std::collections::HashMap;

use statewalk_core::{FileCoverage, FunctionCoverage, Record};

/// The text of lcov.info. `None` if no lines were measured.
pub fn lcov(record: &Record) -> Option<String> {
    let files = record.coverage.files.values().filter(|file| !file.lines.is_empty());
    let lines: Vec<String> =
        files.filter_map(|file| Some(entry(&path(&file.name)?, file))).flatten().collect();
    (!lines.is_empty()).then(|| lines.join("\n") + "\n")
}

/// Relative to the site or project, unless a map gave a whole path. `None` on another site.
fn path(name: &str) -> Option<String> {
    let path = match name.strip_prefix("file://") {
        Some(absolute) => absolute,
        None if name.contains("://") => return None,
        None => name.trim_start_matches('/'),
    };
    let page = if name.ends_with('/') { "index.html" } else { "" };
    Some(path.replace(char::is_control, " ") + page)
}

fn entry(path: &str, file: &FileCoverage) -> Vec<String> {
    let names = unique_names(&file.functions);
    let functions = || file.functions.iter().zip(&names);
    let mut entry = vec!["TN:".to_owned(), format!("SF:{path}")];
    entry.extend(functions().map(|(function, name)| format!("FN:{},{name}", function.line)));
    entry.extend(
        functions().map(|(function, name)| format!("FNDA:{},{name}", u8::from(function.ran))),
    );
    entry.push(format!("FNF:{}", names.len()));
    entry.push(format!("FNH:{}", functions().filter(|(function, _)| function.ran).count()));
    let hits = |line| u8::from(file.covered_lines.contains(line));
    entry.extend(file.lines.numbers().map(|line| format!("DA:{line},{}", hits(line))));
    entry.push(format!("LF:{}", file.lines.count()));
    entry.push(format!("LH:{}", file.covered_lines.count()));
    entry.push("end_of_record".into());
    entry
}

/// LCOV knows a function by its name alone, and ends the name at a comma.
fn unique_names(functions: &[FunctionCoverage]) -> Vec<String> {
    let mut uses = HashMap::<String, u32>::new();
    let names = functions.iter().map(|function| {
        let name = if function.name.is_empty() { "(anonymous)" } else { &function.name };
        let name = name.replace(|letter: char| letter.is_control() || ",~".contains(letter), "_");
        match *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name}~{count}"),
        }
    });
    names.collect()
}
