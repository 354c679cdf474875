//! What the outputs need to know of a run on an Android app.

use statewalk_core::Record;

pub(crate) fn is_android(record: &Record) -> bool {
    record.info.target == "android"
}

/// What the run's target calls one route, and several.
pub(crate) fn route_words(record: &Record) -> [&'static str; 2] {
    if is_android(record) { ["Activity", "activities"] } else { ["Route", "routes"] }
}
