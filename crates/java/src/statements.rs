//! Sequences as Java statements, and the keys by which a stored run finds its calls again.

use regex::Regex;
use statewalk_core::Step;
use statewalk_core::sequences::{Alphabet, CallId, OperationKind};

use crate::wire::RawStep;

const OTHER: &str = "other";
const CHECK: &str = "check";
/// The keywords that a class's name can turn into by losing its capital.
const RESERVED: &str = "abstract assert boolean break byte case catch char class const continue default do double \
    else enum extends false final finally float for goto if implements import instanceof int interface long native \
    new null other package private protected public return short static super switch synchronized this throw throws \
    transient true try void volatile while";

/// The class that a finding's steps are about.
pub fn class_of(steps: &[Step]) -> Option<&str> {
    steps.first()?.key.split(' ').next()
}

pub(crate) fn steps(alphabet: &Alphabet, route: &[CallId]) -> Vec<Step> {
    on(alphabet, route, &alphabet.name, &variable(&alphabet.name))
}

/// `check` is a statement in which `$0` and `$1` stand for the two objects.
pub(crate) fn of_violation(
    alphabet: &Alphabet,
    route: &[CallId],
    other: &[CallId],
    check: &str,
) -> Vec<Step> {
    let other = if check.contains("$1") { other } else { &[] };
    let label = check.replace("$0", &variable(&alphabet.name)).replace("$1", OTHER);
    [
        steps(alphabet, route),
        on(alphabet, other, OTHER, OTHER),
        vec![Step { key: CHECK.into(), label }],
    ]
    .concat()
}

/// `checks` are the lines that show a broken law.
pub(crate) fn of_search(class: &str, steps: Vec<RawStep>, checks: Vec<String>) -> Vec<Step> {
    let step =
        |RawStep { signature, label }| Step { key: format!("{class} {signature} {label}"), label };
    let checks = checks.into_iter().map(|label| Step { key: CHECK.into(), label });
    steps.into_iter().map(step).chain(checks).collect()
}

/// Splits source into its statements.
pub(crate) fn of_source(source: &str) -> Vec<Step> {
    let (mut labels, mut depth) = (vec![String::new()], 0);
    for token in tokens(source) {
        labels.last_mut().into_iter().for_each(|label| label.push_str(token));
        depth += i32::from(token == "{") - i32::from(token == "}");
        labels.extend((token == ";" && depth == 0).then(String::new));
    }
    let labels = labels.iter().map(|label| label.trim()).filter(|label| !label.is_empty());
    labels.map(|label| Step { key: label.into(), label: label.into() }).collect()
}

/// Without the lines that check a law, since the agent knows the laws itself.
pub(crate) fn source(steps: &[Step]) -> String {
    Vec::from_iter(steps.iter().filter(|step| !is_check(step)).map(|step| &*step.label)).join(" ")
}

pub(crate) fn is_check(step: &Step) -> bool {
    step.key == CHECK
}

/// `None` unless the steps are calls of the exhaustive walk on one object.
pub(crate) fn route(alphabet: &Alphabet, steps: &[Step]) -> Option<Vec<CallId>> {
    // Casts come and go with overloads.
    let cast = Regex::new(r"\([\w.<>\[\], ?$]+\) |[()]").ok()?;
    let bare = |key: &str| cast.replace_all(key, "").into_owned();
    let keys = (0..alphabet.calls.len() as CallId).map(|call| key(alphabet, call, &alphabet.name));
    let keys = Vec::from_iter(keys);
    let find = |step: &Step| {
        let signature = step.key.split_inclusive(')').next()?;
        let is_alike = |key: &String| key.starts_with(signature) && bare(key) == bare(&step.key);
        keys.iter().position(|key| *key == step.key).or_else(|| keys.iter().position(is_alike))
    };
    steps.iter().map(|step| Some(find(step)? as CallId)).collect()
}

fn on(alphabet: &Alphabet, route: &[CallId], owner: &str, variable: &str) -> Vec<Step> {
    let step = |call: &CallId| {
        let source = &alphabet.calls[*call as usize].label;
        let label = match alphabet.operation_of(*call).kind {
            OperationKind::Method => format!("{variable}.{source};"),
            _ => format!("var {variable} = {source};"),
        };
        Step { key: key(alphabet, *call, owner), label }
    };
    route.iter().map(step).collect()
}

fn key(alphabet: &Alphabet, call: CallId, owner: &str) -> String {
    format!(
        "{owner} {} {}",
        alphabet.operation_of(call).signature,
        alphabet.calls[call as usize].label
    )
}

/// `lruMap` for `LRUMap`.
fn variable(class: &str) -> String {
    let simple = class.rsplit(['.', '$']).next().unwrap_or(class);
    let capitals = simple.chars().take_while(char::is_ascii_uppercase).count();
    let (head, tail) = simple.split_at(if capitals > 1 && capitals < simple.len() {
        capitals - 1
    } else {
        capitals
    });
    let name = head.to_ascii_lowercase() + tail;
    let is_taken = name == simple || RESERVED.split_whitespace().any(|word| word == name);
    if is_taken { "subject".into() } else { name }
}

/// Splits Java source into literals, comments, dotted names, and single characters.
pub(crate) fn tokens(mut source: &str) -> Vec<&str> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "_$.".contains(letter);
    let mut tokens = Vec::new();
    while let Some(first) = source.chars().next() {
        let end = match first {
            '"' | '\'' => end_of_literal(source, first),
            '/' if source.starts_with("//") || source.starts_with("/*") => source.find('\n'),
            _ if is_in_name(first) => source.find(|letter| !is_in_name(letter)),
            _ => Some(first.len_utf8()),
        };
        let (token, rest) = source.split_at(end.unwrap_or(source.len()));
        tokens.push(token);
        source = rest;
    }
    tokens
}

fn end_of_literal(source: &str, quote: char) -> Option<usize> {
    let mut letters = source.char_indices().skip(1);
    loop {
        match letters.next()? {
            (_, '\\') => _ = letters.next(),
            (index, letter) if letter == quote => return Some(index + 1),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_is_named_after_its_class_unless_that_is_a_keyword() {
        let names = ["a.LRUMap", "Outer$Counter", "URL", "a.Switch", "lower"].map(variable);
        assert_eq!(names, ["lruMap", "counter", "url", "subject", "subject"]);
    }
}
