//! Decides which controls are never used, and why. This file goes by a control's own name and
//! markup, `context` by the text around it, and `account` by whose account the page shows.

mod account;
mod context;

use rustc_hash::FxHashMap;
use statewalk_heuristics::words::{Topic, Topics, message_topics, topics_in};
use url::{Position, Url};

use super::dom::{Control, Evidence};
use super::{PageModel, Rules};
use crate::scope::EXCLUDED;
pub(crate) use account::is_user_name;

const CHANGES_THE_ACCOUNT: &str = "it changes the signed-in account";
/// The only topics that are trusted in the URL, id and classes of a control that has a name. Others
/// are too often coincidence, as in `/team/remove` for a member, or `class="site close"`.
const TRUSTED_IN_MARKUP: [Topic; 3] = [Topic::SignOut, Topic::Exit, Topic::DeleteAccount];

/// The topics that do no harm on this page, though they do on others.
pub(super) fn harmless_topics(model: &PageModel, rules: &Rules) -> Topics {
    let is_of_an_account = |topics: &Topics| {
        let topics = topics.without(Topic::Exit.into());
        topics.has_any(&[Topic::Account, Topic::SignOut, Topic::ChangePassword])
    };
    let has_account = rules.has_account || model.topics.iter().any(is_of_an_account);
    let exit = (!has_account).then_some(Topic::Exit);
    let email = (!account::may_be_own_page(model, rules)).then_some(Topic::ChangeEmail);
    exit.into_iter().chain(email).collect()
}

pub(super) fn reasons(model: &PageModel, rules: &Rules) -> Vec<Option<&'static str>> {
    let mut reasons: Vec<_> = model.indices().map(|index| reason(model, index, rules)).collect();
    for (index, why) in context::harms(model) {
        reasons[index].get_or_insert(why);
    }
    if rules.has_account {
        for index in account::controls_that_change_it(model, rules.user.as_deref()) {
            reasons[index].get_or_insert(CHANGES_THE_ACCOUNT);
        }
    }
    // A click on the icon of a button is one on the button.
    let avoided = model.indices().filter(|index| model.control(*index).is_certain());
    let avoided: FxHashMap<usize, &str> =
        avoided.filter_map(|index| Some((model.control(index).widget, reasons[index]?))).collect();
    for index in model.indices().filter(|index| model.control(*index).evidence == Evidence::None) {
        let mut around = model.dom.ancestors(model.control(index).widget);
        reasons[index] = reasons[index].or_else(|| around.find_map(|at| avoided.get(&at).copied()));
    }
    reasons
}

fn reason(model: &PageModel, index: usize, rules: &Rules) -> Option<&'static str> {
    let control = model.control(index);
    if control.is_excluded {
        return Some(EXCLUDED);
    }
    let link = control.href.as_deref().filter(|href| !href.starts_with("data:"));
    let page = link.filter(|href| !href.starts_with("javascript:"));
    let mut topics = model.topics[index];
    if topics.has(Topic::Destructive) {
        topics = topics | message_topics(&control.name);
    }
    if topics.has(Topic::TwoFactor) && control.is_field_of(&["checkbox", "radio", "select"]) {
        topics = topics | Topic::ChangeTwoFactor.into();
    }
    let topics = (topics | markup_topics(control, link)).without(model.harmless);
    let topics = topics.without(harmless_in_context(model, control, topics, rules));
    let harm = topics.harm().filter(|_| !control.takes_text);
    harm.or_else(|| rules.scope.why_forbidden(page?))
}

fn markup_topics(control: &Control, link: Option<&str>) -> Topics {
    let place = match link.map(Url::parse) {
        Some(Ok(url)) => topics_in(&url[Position::BeforePath..]),
        _ => topics_in(control.submits_to.as_deref().unwrap_or_default()),
    };
    let marks = |marks: [Option<&str>; 2]| -> Topics {
        marks.into_iter().flatten().filter(|_| !control.is_page()).map(topics_in).collect()
    };
    let ids = place | marks([control.id.as_deref(), control.test_id.as_deref()]);
    let classes = marks([Some(&control.classes), control.clues.as_deref()]);
    let is_icon = control.is_certain() && !control.name.contains(char::is_alphabetic);
    classes.only(&TRUSTED_IN_MARKUP) | if is_icon { ids } else { ids.only(&TRUSTED_IN_MARKUP) }
}

/// A row of a list is about someone else. In a dialog that has a subject of its own, a word for
/// leaving only closes the dialog.
fn harmless_in_context(
    model: &PageModel,
    control: &Control,
    said: Topics,
    rules: &Rules,
) -> Topics {
    let widgets = &model.dom.widgets;
    let around = || model.dom.ancestors(control.widget);
    let is_of_another = || around().any(|at| widgets[at].role == "row");
    let closes_a_dialog = || {
        let Some(dialog) = around().find(|at| widgets[*at].is_dialog()) else { return false };
        let is_inside = |at: &usize| model.dom.ancestors(*at).any(|up| up == dialog);
        let mut inside = (dialog + 1..widgets.len()).take_while(is_inside).map(|at| &widgets[at]);
        let is_of_the_account = |text: &str| {
            topics_in(text).has_any(&[Topic::Account, Topic::ChangePassword])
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
