//! Java statements and calls, shortened for reading.

use crate::html::words::count;

/// A call without `new`, packages and type arguments, which would fill a label and say little.
pub(super) fn brief(call: &str) -> String {
    let (mut text, mut rest) = (String::new(), call);
    while !rest.is_empty() {
        let (token, after) = rest.split_at(token_length(rest));
        let in_lower_case = token.starts_with(char::is_lowercase);
        rest = match after.strip_prefix('.') {
            Some(name) if in_lower_case && leads_to_type(name) => name,
            _ if token == "new" => after.trim_start(),
            _ if token == "<" && text.ends_with(|last: char| last == '.' || is_in_name(last)) => {
                after.trim_start_matches(|c| is_in_name(c) || "<>.,?[] ".contains(c))
            }
            _ => {
                text.push_str(token);
                after
            }
        };
    }
    text
}

/// The length of the name, quoted literal or other character at the start.
fn token_length(code: &str) -> usize {
    let Some(first) = code.chars().next() else { return 0 };
    let mut is_escaped = false;
    let closes = |character| {
        let closes = character == first && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        closes
    };
    match first {
        '"' | '\'' => code[1..].find(closes).map_or(code.len(), |end| end + 2),
        _ => code.find(|c| !is_in_name(c)).unwrap_or(code.len()).max(first.len_utf8()),
    }
}

fn leads_to_type(code: &str) -> bool {
    let path = code.split(|c| c != '.' && !is_in_name(c)).next().unwrap_or_default();
    path.split('.').any(|name| name.starts_with(char::is_uppercase))
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || "_$".contains(character)
}

/// Filling something up can take a thousand equal calls, which read better as one.
pub(super) fn listing(statements: &[String]) -> String {
    let lines = statements.chunk_by(|one, other| one == other).map(|equal| match equal.len() {
        ..=3 => equal.join("\n"),
        times => format!("{} // {}", equal[0], count(times, "time")),
    });
    lines.collect::<Vec<_>>().join("\n")
}
