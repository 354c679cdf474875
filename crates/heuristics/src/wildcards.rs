//! Patterns in which `*` stands for anything.

use statewalk_core::Fault;

/// Whether the pattern matches some part of the text.
pub fn occurs_in(pattern: &str, text: &str) -> bool {
    pattern.split('*').try_fold(text, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

/// Whether the pattern matches the start of the text.
pub fn begins(pattern: &str, text: &str) -> bool {
    let (first, others) = pattern.split_once('*').unwrap_or((pattern, ""));
    text.strip_prefix(first).is_some_and(|rest| occurs_in(others, rest))
}

/// Whether the pattern is the fault's id, or matches its message or kind.
pub fn matches_fault(pattern: &str, fault: &Fault) -> bool {
    if pattern == fault.id() {
        true
    } else if pattern.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_') {
        // The kind `hang` must not match a message about `onchange`.
        let mut words =
            fault.message.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        pattern == fault.kind || words.any(|word| word == pattern)
    } else {
        occurs_in(pattern, &fault.message) || occurs_in(pattern, &fault.kind)
    }
}

#[cfg(test)]
mod tests {
    use statewalk_core::Severity;

    use super::*;

    #[test]
    fn a_fault_is_ignored_by_id_kind_or_message() {
        let fault = Fault {
            kind: "exception".into(),
            severity: Severity::Failure,
            message: "TypeError: onchange is not a function".into(),
            stack: Vec::new(),
            cause: "a".into(),
        };
        let ignores = |pattern: &str| matches_fault(pattern, &fault);
        assert!(
            [&fault.id(), "exception", "exc*", "Error: * function", "onchange"]
                .into_iter()
                .all(ignores)
        );
        assert!(!["hang", "00000000", "function*Error"].into_iter().any(ignores));
    }
}
