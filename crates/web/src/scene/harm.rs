//! Decides which controls are never used, and why.

use std::ops::Range;

use rustc_hash::FxHashMap;
use url::{Position, Url};

use super::{Control, Evidence, Reading, Rules, Scene, account, ancestors, extents};
use crate::scope::EXCLUDED;
use statewalk_knowledge::words::{DELETES_THE_ACCOUNT, Topic, Topics, says};

const CHANGES_THE_ACCOUNT: &str = "it changes the signed-in account";

pub(super) fn reasons(scene: &Scene, rules: &Rules) -> Vec<Option<&'static str>> {
    let by_itself = |index: usize| reason(scene.control(index), scene.topics[index], rules);
    let mut reasons: Vec<_> = scene.indices().map(by_itself).collect();
    for section in sections_on_deleting(&scene.reading) {
        let confirms = |index: &usize| {
            section.contains(&scene.control(*index).widget)
                && scene.role(*index) == "button"
                && !scene.topics[*index].has(Topic::Retreat)
        };
        scene
            .indices()
            .filter(confirms)
            .for_each(|index| _ = reasons[index].get_or_insert(DELETES_THE_ACCOUNT));
    }
    if rules.has_account {
        for index in account::controls_that_change_it(scene, rules.user.as_deref()) {
            reasons[index].get_or_insert(CHANGES_THE_ACCOUNT);
        }
    }
    // A click on the icon of a button is one on the button.
    let avoided = scene.indices().filter(|index| scene.control(*index).is_sure());
    let avoided: FxHashMap<usize, &str> =
        avoided.filter_map(|index| Some((scene.control(index).widget, reasons[index]?))).collect();
    for index in scene.indices().filter(|index| scene.control(*index).evidence == Evidence::None) {
        let mut around = ancestors(&scene.reading, scene.control(index).widget);
        reasons[index] = reasons[index].or_else(|| around.find_map(|at| avoided.get(&at).copied()));
    }
    reasons
}

/// The widgets under each heading such as "Delete account", whose button may just say "Confirm".
fn sections_on_deleting(reading: &Reading) -> Vec<Range<usize>> {
    let headings: Vec<usize> =
        (0..reading.widgets.len()).filter(|at| reading.widgets[*at].is_heading()).collect();
    let next = headings.iter().skip(1).copied().chain([usize::MAX]);
    let deleting = headings
        .iter()
        .copied()
        .zip(next)
        .filter(|(at, _)| says(&reading.widgets[*at].name).has(Topic::DeleteAccount));
    // A dialog's heading and its buttons often lie in two parts of one box.
    let end_of_box = |heading: usize| {
        ancestors(reading, heading).take(2).last().map_or(heading, |part| extents(reading)[part])
    };
    deleting.map(|(at, next)| at..next.min(end_of_box(at))).collect()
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
    // An icon has no name.
    let marks = [
        control.id.as_deref(),
        control.test_id.as_deref(),
        Some(&control.classes),
        control.clues.as_deref(),
    ];
    let marks = marks.into_iter().flatten().filter(|_| !control.is_page()).map(says);
    let topics = marks.fold(named | place, |all, more| all | more);
    let harm = topics.harm().filter(|_| !control.takes_text);
    harm.or_else(|| rules.scope.why_closed(page?))
}
