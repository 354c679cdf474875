//! A class of tests: its text, and taking out of it what a rehearsal found wrong.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::agent::Flaws;
use super::{findings, imports};

/// From the least that a method may declare to the most.
const THROWS: [&str; 3] = ["", " throws Exception", " throws Throwable"];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Test {
    pub name: String,
    /// Safe inside a comment.
    pub comment: String,
    pub lines: Vec<Line>,
    /// A place in [`THROWS`].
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

pub(super) struct TestClass {
    package: String,
    name: String,
    header: &'static str,
    pub tests: Vec<Test>,
}

pub(super) struct Rendered {
    pub text: String,
    /// For a line's number, the places of its test and of the line in that.
    places: BTreeMap<usize, (usize, usize)>,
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
        let mut places = Vec::new();
        for (test_place, test) in self.tests.iter().enumerate() {
            body.extend((test_place > 0).then(String::new));
            body.extend((!test.comment.is_empty()).then(|| format!("  // {}", test.comment)));
            body.push("  @org.junit.jupiter.api.Test".into());
            body.push(format!("  void {}(){} {{", test.name, THROWS[test.throws]));
            for (line_place, line) in test.lines.iter().enumerate() {
                body.push(format!("    {}", line.code));
                places.push((body.len(), (test_place, line_place)));
            }
            body.push("  }".into());
        }
        let body = body.join("\n") + "\n";
        let body = format!("{body}{}}}\n", findings::helpers_for(&body, &self.name));
        let (imports, body) = imports::shorten(&body);
        let package = if self.package.is_empty() {
            String::new()
        } else {
            format!("package {};\n\n", self.package)
        };
        let head = package + &imports;
        let offset = head.lines().count();
        let places = places.into_iter().map(|(number, place)| (number + offset, place)).collect();
        Rendered { text: head + &body, places }
    }

    pub fn mend(&mut self, rendered: &Rendered, flaws: &Flaws) {
        let place_of = |number: &usize| rendered.places.get(number).copied();
        let mut dropped = BTreeSet::new();
        for (test, line) in flaws.uncompiled.union(&flaws.untrue).filter_map(place_of) {
            let line = &mut self.tests[test].lines[line];
            if line.code == line.bare {
                dropped.insert(test);
            }
            line.code = line.bare.clone();
        }
        let throwing: BTreeSet<usize> =
            flaws.undeclared.iter().filter_map(place_of).map(|(test, _)| test).collect();
        for (place, mut test) in std::mem::take(&mut self.tests).into_iter().enumerate() {
            test.lines.retain(|line| !line.code.is_empty());
            test.throws += usize::from(throwing.contains(&place));
            if !dropped.contains(&place)
                && !flaws.broken.contains(&test.name)
                && test.throws < THROWS.len()
            {
                self.tests.push(test);
            }
        }
    }
}
