//! A class of tests: its text, and the removal of the lines that fail validation.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::imports;

/// The helper methods of tests, each by the text that calls it. One may call those after it.
const HELPERS: [(&str, &str); 6] = [
    ("assertJvmSurvives(", include_str!("helpers/survives.java.txt")),
    ("assertRepeatable(", include_str!("helpers/repeatable.java.txt")),
    ("assertAllOrNothing(", include_str!("helpers/all_or_nothing.java.txt")),
    (" contentsOf(", include_str!("helpers/contents.java.txt")),
    ("assertNeverThrows(", include_str!("helpers/never_throws.java.txt")),
    (" allowingRefusal(", include_str!("helpers/refusal.java.txt")),
];
/// From the least that a method may declare to the most.
pub(super) const THROWS: [&str; 3] = ["", " throws Exception", " throws Throwable"];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Test {
    pub name: String,
    /// Safe inside a comment.
    pub comment: String,
    pub lines: Vec<Line>,
    /// An index into [`THROWS`].
    pub throws: usize,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Line {
    pub code: String,
    /// What takes its place if it cannot stay: nothing if empty, and itself if the test needs it.
    pub bare: String,
}

impl Line {
    pub fn needed(code: String) -> Self {
        Self { bare: code.clone(), code }
    }
}

impl Test {
    pub fn asserts(&self) -> bool {
        self.lines.iter().any(|line| line.code.starts_with("assert"))
    }
}

/// What a validation found wrong. Lines count from 1.
#[derive(Default, Deserialize, PartialEq)]
pub(super) struct Problems {
    pub uncompiled: BTreeSet<usize>,
    /// They throw a checked exception.
    pub undeclared: BTreeSet<usize>,
    /// Their assertion failed.
    pub failed: BTreeSet<usize>,
    /// The names of the tests that threw, hung or ended the JVM.
    pub broken: BTreeSet<String>,
}

pub(super) struct TestClass {
    package: String,
    name: String,
    header: &'static str,
    pub tests: Vec<Test>,
}

pub(super) struct Rendered {
    pub text: String,
    /// For a line's number, the indices of its test and of the line in that.
    positions: BTreeMap<usize, (usize, usize)>,
}

impl TestClass {
    /// Tests that do the same are kept once, and those with one name are numbered.
    pub fn new(package: &str, name: String, header: &'static str, mut tests: Vec<Test>) -> Self {
        let mut bodies = BTreeSet::new();
        tests.retain(|test| bodies.insert((test.comment.clone(), test.lines.clone())));
        let mut names = BTreeSet::new();
        for test in &mut tests {
            let stem = test.name.clone();
            let mut number = 1;
            while !names.insert(test.name.clone()) {
                number += 1;
                test.name = format!("{stem}{number}");
            }
        }
        Self { package: package.into(), name, header, tests }
    }

    pub fn full_name(&self) -> String {
        format!("{}.{}", self.package, self.name).trim_start_matches('.').into()
    }

    pub fn path(&self) -> String {
        format!("{}.java", self.full_name().replace('.', "/"))
    }

    pub fn render(&self) -> Rendered {
        let mut body = vec![format!("/** {} */", self.header), format!("class {} {{", self.name)];
        let mut positions = Vec::new();
        for (test_index, test) in self.tests.iter().enumerate() {
            body.extend((test_index > 0).then(String::new));
            body.extend((!test.comment.is_empty()).then(|| format!("  // {}", test.comment)));
            body.push("  @org.junit.jupiter.api.Test".into());
            body.push(format!("  void {}(){} {{", test.name, THROWS[test.throws]));
            for (line_index, line) in test.lines.iter().enumerate() {
                body.push(format!("    {}", line.code));
                positions.push((body.len(), (test_index, line_index)));
            }
            body.push("  }".into());
        }
        let body = body.join("\n") + "\n";
        let body = format!("{body}{}}}\n", helpers_for(&body, &self.name));
        let (imports, body) = imports::shorten(&body);
        let package = if self.package.is_empty() {
            String::new()
        } else {
            format!("package {};\n\n", self.package)
        };
        let head = package + &imports;
        let offset = head.lines().count();
        let positions =
            positions.into_iter().map(|(number, index)| (number + offset, index)).collect();
        Rendered { text: head + &body, positions }
    }

    pub fn remove_problems(&mut self, rendered: &Rendered, problems: &Problems) {
        let position_of = |number: &usize| rendered.positions.get(number).copied();
        let mut dropped = BTreeSet::new();
        for (test, line) in problems.uncompiled.union(&problems.failed).filter_map(position_of) {
            let line = &mut self.tests[test].lines[line];
            if line.code == line.bare {
                dropped.insert(test);
            }
            line.code = line.bare.clone();
        }
        let throwing: BTreeSet<usize> =
            problems.undeclared.iter().filter_map(position_of).map(|(test, _)| test).collect();
        for (index, mut test) in std::mem::take(&mut self.tests).into_iter().enumerate() {
            test.lines.retain(|line| !line.code.is_empty());
            test.throws += usize::from(throwing.contains(&index));
            if !dropped.contains(&index)
                && !problems.broken.contains(&test.name)
                && test.throws < THROWS.len()
            {
                self.tests.push(test);
            }
        }
    }
}

/// The methods that the tests in `body` call, to go after them in `class`.
fn helpers_for(body: &str, class: &str) -> String {
    let is_code = |line: &&str| class.ends_with("FindingsTest") && !line.trim().starts_with("//");
    let code: String = body.lines().filter(is_code).collect();
    let mut helpers = String::new();
    for (sign, helper) in HELPERS {
        if code.contains(sign) || helpers.contains(sign) {
            helpers = format!("{helpers}\n{}", helper.replace("$CLASS", class));
        }
    }
    helpers
}
