//! Ordinary code: utility classes, builders, iterators, clocks and ids.

use std::fs;

use super::baselines::{accept, build, changes};
use super::{SOURCES, clean, command, failing_as_printed};
use crate::support::Scratch;

/// The findings of the class fail as printed, and each holds its phrases.
#[track_caller]
pub(super) fn assert_finds(class: &str, expected: &[&[&str]]) {
    let found = failing_as_printed(class, &[]);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for phrases in expected {
        let holds = |finding: &String| phrases.iter().all(|phrase| finding.contains(phrase));
        assert!(found.iter().any(holds), "{phrases:?} is not in {found:#?}");
    }
}

/// The changes between the class and the class after one edit.
#[track_caller]
fn changes_by(name: &str, from: &str, to: &str) -> Vec<String> {
    let source = fs::read_to_string(format!("{SOURCES}/ordinary/{name}.java")).unwrap();
    assert!(source.contains(from));
    let scratch = Scratch::new();
    build(&scratch, name, &source);
    scratch.run(&command(&format!("ordinary.{name}"), &["--classpath", "classes"]));
    accept(&scratch);
    assert!(accept(&scratch).stdout.contains("is unchanged"));
    scratch.run(&["check", "kept"]).exits(0);
    build(&scratch, name, &source.replace(from, to));
    changes(&scratch.run(&["check", "kept"]).exits(1))
}

#[test]
fn any_exception_that_a_class_runs_into_is_a_finding() {
    let expected: [&[&str]; 5] = [
        &["mean()", "ArithmeticException"],
        &["best()", "NoSuchElementException"],
        &["purge()", "ConcurrentModificationException"],
        &["code()", "ClassCastException"],
        &["gaps()", "NegativeArraySizeException"],
    ];
    assert_finds("ordinary.Scores", &expected);
}

#[test]
fn a_negative_argument_excuses_no_index_that_it_is_not() {
    assert_finds("ordinary.Ledger", &[&["ledger.book(-1);, ledger.lastCredit();"]]);
}

#[test]
fn static_methods_are_called_and_are_in_the_baseline() {
    assert_finds("ordinary.Util", &[&["<- Util.initial(\"\");"]]);
    let found = changes_by("Util", "n * 2", "n * 3");
    assert!(found.len() == 1 && found[0].starts_with("Util.twice("), "{found:#?}");
}

#[test]
fn an_object_is_made_by_its_builder() {
    assert_finds("ordinary.Pizza", &[&["Pizza.builder()", ".build()", "pizza.first();"]]);
}

#[test]
fn an_interface_is_given_by_an_implementation_on_the_classpath() {
    assert_finds("ordinary.Greeter", &[&["new Greeter(new Greeter.MapNames())", "length("]]);
}

#[test]
fn a_constructors_validation_is_passed() {
    assert_finds("ordinary.Mail", &[&["new Mail(\"@\");, mail.host();"]]);
}

#[test]
fn a_returned_iterator_is_called_and_is_in_the_baseline() {
    assert_finds("ordinary.Bag", &[&["iterator.remove();"], &["iterator.next();"]]);
    let found = changes_by("Bag", "l.remove(at)", "l.clear()");
    assert!(found.len() == 1 && found[0].contains("iterator.remove();"), "{found:#?}");
}

#[test]
fn the_contract_of_compare_to_is_checked() {
    assert_finds("ordinary.Price", &[&["contract: compareTo is not antisymmetric"]]);
}

#[test]
fn an_argument_of_an_overloaded_constructor_is_printed_with_its_cast() {
    assert_finds("ordinary.Doc", &[&["doc.kindOf(new Doc((Object) \"a\"));"]]);
}

#[test]
fn a_baseline_masks_no_number_that_is_steady() {
    let found = changes_by("Tiny", "100.0", "104.0");
    assert!(found.len() == 1 && found[0].contains("tiny.rate();"), "{found:#?}");
}

#[test]
fn clocks_and_generated_ids_are_repeatable() {
    clean("ordinary.Stamp", &[]);
    clean("ordinary.Entity", &[]);
}

#[test]
fn a_class_literal_is_within_its_bound() {
    clean("ordinary.Columns", &[]);
}

/// `bench/run java` has its speed.
#[test]
fn a_large_static_table_makes_no_state() {
    assert_eq!(clean("ordinary.Table", &["--depth", "1"])["states"], 12);
}

#[test]
fn a_change_deep_in_a_large_static_table_is_undone() {
    let source = "public class Tally {
        private static final int[][] COUNTS = new int[20_000][1];
        public void bump() { assert COUNTS[19_999][0]++ < 1000; }
    }";
    let scratch = Scratch::new();
    build(&scratch, "Tally", source);
    let ran = scratch.run(&command("Tally", &["--classpath", "classes"])).exits(0);
    assert_eq!(ran.summary["states"], 4);
}
