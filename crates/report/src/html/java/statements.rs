//! Java statements as a block of code.

use crate::html::words::count;

/// Filling something up can take a thousand equal calls, which read better as one.
pub(super) fn listing(statements: &[String]) -> String {
    let lines = statements.chunk_by(|one, other| one == other).map(|equal| match equal.len() {
        ..=3 => equal.join("\n"),
        times => format!("{} // {}", equal[0], count(times, "time")),
    });
    lines.collect::<Vec<_>>().join("\n")
}
