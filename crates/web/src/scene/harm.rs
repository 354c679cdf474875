//! Decides which controls are never used, and why.

use rustc_hash::FxHashMap;
use url::{Position, Url};

use super::{Control, Evidence, Rules, Scene, account, ancestors, surroundings};
use crate::scope::EXCLUDED;
use statewalk_heuristics::words::{Topic, Topics, message_says, says};

const CHANGES_THE_ACCOUNT: &str = "it changes the signed-in account";
/// All that is believed of the address, id and classes of a control that has a name. Others are
/// too often chance, as in `/team/remove` for a member, or `class="site close"`.
const TOLD_BY_MARKUP: [Topic; 3] = [Topic::SignOut, Topic::Exit, Topic::DeleteAccount];

/// The topics that do no harm on this page, though they do on others.
pub(super) fn harmless_topics(scene: &Scene, rules: &Rules) -> Topics {
    let is_of_an_account = |topics: &Topics| {
        let topics = topics.without(Topic::Exit.into());
        topics.has_any(&[Topic::Account, Topic::SignOut, Topic::ChangePassword])
    };
    let has_account = rules.has_account || scene.topics.iter().any(is_of_an_account);
    let exit = (!has_account).then_some(Topic::Exit);
    let email = (!account::may_be_own_page(scene, rules)).then_some(Topic::ChangeEmail);
    exit.into_iter().chain(email).collect()
}

pub(super) fn reasons(scene: &Scene, rules: &Rules) -> Vec<Option<&'static str>> {
    let mut reasons: Vec<_> = scene.indices().map(|index| reason(scene, index, rules)).collect();
    for (index, why) in surroundings::harms(scene) {
        reasons[index].get_or_insert(why);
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

fn reason(scene: &Scene, index: usize, rules: &Rules) -> Option<&'static str> {
    let control = scene.control(index);
    if control.is_excluded {
        return Some(EXCLUDED);
    }
    let link = control.href.as_deref().filter(|href| !href.starts_with("data:"));
    let page = link.filter(|href| !href.starts_with("javascript:"));
    let mut topics = scene.topics[index];
    if topics.has(Topic::Destructive) {
        topics = topics | message_says(&control.name);
    }
    if topics.has(Topic::TwoFactor) && control.is_field_of(&["checkbox", "radio", "select"]) {
        topics = topics | Topic::ChangeTwoFactor.into();
    }
    let topics = (topics | markup_says(control, link)).without(scene.harmless);
    let topics = topics.without(harmless_in_its_place(scene, control, topics, rules));
    let harm = topics.harm().filter(|_| !control.takes_text);
    harm.or_else(|| rules.scope.why_closed(page?))
}

fn markup_says(control: &Control, link: Option<&str>) -> Topics {
    let place = match link.map(Url::parse) {
        Some(Ok(url)) => says(&url[Position::BeforePath..]),
        _ => says(control.submits_to.as_deref().unwrap_or_default()),
    };
    let marks = |marks: [Option<&str>; 2]| -> Topics {
        marks.into_iter().flatten().filter(|_| !control.is_page()).map(says).collect()
    };
    let ids = place | marks([control.id.as_deref(), control.test_id.as_deref()]);
    let looks = marks([Some(&control.classes), control.clues.as_deref()]);
    let is_icon = control.is_sure() && !control.name.contains(char::is_alphabetic);
    looks.only(&TOLD_BY_MARKUP) | if is_icon { ids } else { ids.only(&TOLD_BY_MARKUP) }
}

/// A row of a list is about someone else. In a dialog that has a subject of its own, a word for
/// leaving only closes the dialog.
fn harmless_in_its_place(scene: &Scene, control: &Control, said: Topics, rules: &Rules) -> Topics {
    let widgets = &scene.reading.widgets;
    let around = || ancestors(&scene.reading, control.widget);
    let is_of_another = || around().any(|at| widgets[at].role == "row");
    let closes_a_dialog = || {
        let Some(dialog) = around().find(|at| widgets[*at].is_dialog()) else { return false };
        let is_inside = |at: &usize| ancestors(&scene.reading, *at).any(|up| up == dialog);
        let mut inside = (dialog + 1..widgets.len()).take_while(is_inside).map(|at| &widgets[at]);
        let is_of_the_account = |text: &str| {
            says(text).has_any(&[Topic::Account, Topic::ChangePassword])
                || text.contains('@')
                || rules.user.as_ref().is_some_and(|user| text.contains(user))
        };
        inside.clone().any(|widget| widget.is_heading())
            && !inside.any(|widget| is_of_the_account(&widget.text))
    };
    let email = (said.has(Topic::ChangeEmail) && is_of_another()).then_some(Topic::ChangeEmail);
    let exit = (said.has(Topic::Exit) && closes_a_dialog()).then_some(Topic::Exit);
    email.into_iter().chain(exit).collect()
}
