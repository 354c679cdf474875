//! Decides which controls are never used, and why.

use url::{Position, Url};

use super::{Control, Rules, Scene, account};
use crate::scope::EXCLUDED;
use crate::words::{Topic, Topics, says};

const SIGNS_OUT: &str = "it signs out";
const DELETES_THE_ACCOUNT: &str = "it deletes the account";
const CHANGES_THE_ACCOUNT: &str = "it changes the signed-in account";

pub(super) fn reasons(scene: &Scene, rules: &Rules) -> Vec<Option<&'static str>> {
    let by_itself = |index: usize| reason(scene.control(index), scene.topics[index], rules);
    let mut reasons: Vec<_> = scene.indices().map(by_itself).collect();
    if rules.has_account {
        for index in account::controls_that_change_it(scene, rules.user.as_deref()) {
            reasons[index].get_or_insert(CHANGES_THE_ACCOUNT);
        }
    }
    reasons
}

/// Why something that is called this must not be chosen, if it must not.
pub(crate) fn reason_in(topics: Topics) -> Option<&'static str> {
    (topics.has(Topic::SignOut).then_some(SIGNS_OUT))
        .or(topics.has(Topic::DeleteAccount).then_some(DELETES_THE_ACCOUNT))
}

fn reason(control: &Control, named: Topics, rules: &Rules) -> Option<&'static str> {
    if control.is_excluded {
        return Some(EXCLUDED);
    }
    let link = control.href.as_deref().filter(|href| !href.starts_with("data:"));
    let page = link.filter(|href| !href.starts_with("javascript:"));
    let place = match link.map(Url::parse) {
        Some(Ok(url)) => says(&url[Position::BeforePath..]),
        _ => says(control.submits_to.as_deref().unwrap_or_default()),
    };
    // An icon is known only by its id or class.
    let marks = [control.id.as_deref(), control.test_id.as_deref(), Some(&control.classes)];
    let marks = marks.into_iter().flatten().filter(|_| !control.is_page()).map(says);
    let topics = marks.fold(named | place, |all, more| all | more);
    let harm = reason_in(topics).filter(|_| !control.takes_text);
    harm.or_else(|| rules.scope.why_closed(page?))
}
