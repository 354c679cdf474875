//! A trap: a busy indicator that stays, though the page has nothing left to wait for.
//!
//! Settling has already waited for it, so this costs nothing. See `stuck` in hooks/busy.js.

use statewalk_core::Fault;
use statewalk_core::screen::mask;

use super::mentions;
use crate::browser::Page;
use crate::faults::{TRAP, fault};
use crate::snapshot::DomSnapshot;

/// A control or a page with one of these in its name shows an indicator on purpose, as in a theme.
const ON_PURPOSE: [&str; 7] =
    ["spinner", "loader", "loading", "progress", "skeleton", "placeholder", "busy"];
const BEFORE_THE_SELECTOR: &str = "A busy indicator never ends: ";

/// `label` is that of the step that has led to the page.
pub(super) fn judge(dom: &DomSnapshot, label: &str, page: &Page) -> Option<Fault> {
    let selector = page.stuck_indicator().filter(|_| !dom.is_listening)?;
    let is_meant = mentions(&format!("{label} {}", dom.route), &ON_PURPOSE);
    let cause = format!("{} {}", mask::route(&dom.route), mask::words(selector));
    (!is_meant).then(|| fault(TRAP, &format!("{BEFORE_THE_SELECTOR}{selector}"), cause))
}

/// Playwright's selector for the indicator, if the message is about one.
pub(crate) fn selector_in(message: &str) -> Option<&str> {
    message.strip_prefix(BEFORE_THE_SELECTOR)
}
