//! Sequences as Java statements, and the keys by which a stored run finds its calls again.

use statewalk_core::Step;
use statewalk_core::walk::{Alphabet, CallId, OperationKind};

const OTHER: &str = "other";
const CHECK: &str = "check";
/// The keywords that a class's name can turn into by losing its capital.
const RESERVED: &str = "abstract assert boolean break byte case catch char class const continue default do double \
    else enum extends false final finally float for goto if implements import instanceof int interface long native \
    new null other package private protected public return short static super switch synchronized this throw throws \
    transient true try void volatile while";

/// The calls that steps stand for. A law between two objects has a route for each.
pub(crate) struct Routes {
    pub own: Vec<CallId>,
    pub other: Vec<CallId>,
    pub checks_a_law: bool,
}

/// The class that a finding's steps are about.
pub fn class_of(steps: &[Step]) -> Option<&str> {
    steps.first()?.key.split(' ').next()
}

pub(crate) fn steps(alphabet: &Alphabet, route: &[CallId]) -> Vec<Step> {
    on(alphabet, route, &alphabet.name, &variable(&alphabet.name))
}

/// `check` is Java in which `$this` and `$other` stand for the two objects.
pub(crate) fn of_breach(
    alphabet: &Alphabet,
    route: &[CallId],
    other: &[CallId],
    check: &str,
) -> Vec<Step> {
    let other = if check.contains("$other") { other } else { &[] };
    let label = format!(
        "assert {};",
        check.replace("$this", &variable(&alphabet.name)).replace("$other", OTHER)
    );
    [
        steps(alphabet, route),
        on(alphabet, other, OTHER, OTHER),
        vec![Step { key: CHECK.into(), label }],
    ]
    .concat()
}

/// Fails with the first step that the class no longer has a call for.
pub(crate) fn routes<'a>(alphabet: &Alphabet, steps: &'a [Step]) -> Result<Routes, &'a Step> {
    let mut routes = Routes { own: Vec::new(), other: Vec::new(), checks_a_law: false };
    for step in steps {
        let Some((owner, _)) = step.key.split_once(' ') else {
            routes.checks_a_law = true;
            continue;
        };
        let mut calls = 0..alphabet.calls.len() as CallId;
        let call = calls.find(|call| key(alphabet, *call, owner) == step.key).ok_or(step)?;
        if owner == OTHER { &mut routes.other } else { &mut routes.own }.push(call);
    }
    Ok(routes)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_is_named_after_its_class_unless_that_is_a_keyword() {
        let names = ["a.LRUMap", "Outer$Counter", "URL", "a.Switch", "lower"].map(variable);
        assert_eq!(names, ["lruMap", "counter", "url", "subject", "subject"]);
    }
}
