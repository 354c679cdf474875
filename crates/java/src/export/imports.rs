//! Turns the qualified names in Java source into imports, leaving its text and comments alone.

use std::collections::{BTreeMap, BTreeSet};

use crate::statements::tokens;

const ASSERTIONS: [&str; 10] = [
    "assertArrayEquals",
    "assertDoesNotThrow",
    "assertEquals",
    "assertFalse",
    "assertNotNull",
    "assertNull",
    "assertSame",
    "assertThrows",
    "assertTimeoutPreemptively",
    "assertTrue",
];

/// The lines of imports, and the source that goes with them. It keeps its line numbers.
pub(super) fn shorten(source: &str) -> (String, String) {
    let tokens = tokens(source);
    let is_made = |index: usize| index >= 2 && tokens[index - 2] == "new";
    let is_called = |index: usize| tokens.get(index + 1) == Some(&"(") && !is_made(index);
    let classes: Vec<_> =
        tokens.iter().enumerate().map(|(index, token)| class_in(token, is_called(index))).collect();
    // A simple name that is in use already means a class of the same package, or of java.lang.
    let in_use: BTreeSet<&str> =
        tokens.iter().filter_map(|token| token.split('.').next()).collect();
    let mut imported = BTreeMap::new();
    let mut shortened = String::new();
    for (token, class) in tokens.iter().zip(classes) {
        let start = class
            .filter(|(full, simple)| {
                !in_use.contains(simple) && *imported.entry(*simple).or_insert(*full) == *full
            })
            .map_or(0, |(full, simple)| full.len() - simple.len());
        shortened += &token[start..];
    }
    let statics: String = (ASSERTIONS.iter().filter(|name| in_use.contains(*name)))
        .map(|name| format!("import static org.junit.jupiter.api.Assertions.{name};\n"))
        .collect();
    let sorted: BTreeSet<&str> = imported.into_values().collect();
    let plain: String = sorted.iter().map(|full| format!("import {full};\n")).collect();
    let blocks = [statics, plain].into_iter().filter(|block| !block.is_empty());
    (blocks.map(|block| block + "\n").collect(), shortened)
}

/// `java.util.Map` and `Map` in `java.util.Map.Entry`. The last part of a call is a method's name.
fn class_in(token: &str, is_called: bool) -> Option<(&str, &str)> {
    if !token.starts_with(char::is_lowercase) {
        return None;
    }
    let (dot, _) = token
        .match_indices('.')
        .find(|(dot, _)| token[dot + 1..].starts_with(char::is_uppercase))?;
    let simple = token[dot + 1..].split('.').next()?;
    let full = &token[..dot + 1 + simple.len()];
    (!is_called || full != token).then_some((full, simple))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_in_code_that_clash_with_no_other_are_imported() {
        let source = r#"new a.List(b.List.of("\" c.Text"), Own.X, d.Own.Y, it.Go()); // e.Note"#;
        let expected = r#"new List(b.List.of("\" c.Text"), Own.X, d.Own.Y, it.Go()); // e.Note"#;
        assert_eq!(shorten(source), ("import a.List;\n\n".into(), expected.into()));
    }
}
