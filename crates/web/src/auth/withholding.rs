//! Withholds what would end the session or lock the account.

use statewalk_heuristics::forms::{Flavour, Values};
use statewalk_heuristics::words::Topic;

use super::shared::SharedSession;
use super::{Session, pages};
use crate::actions::{Action, Gesture};
use crate::snapshot::PageModel;

const SIGNED_OUT: &str = "it signed out when it was tried";
pub(crate) const GUESSES_A_CODE: &str = "it would guess a one-time code";
pub(crate) const GUESSES_A_PASSWORD: &str = "it would guess a password";

/// The same for the same action in every state. All ways to press one control are one action.
pub(super) fn action_id(model: &PageModel, chosen: &Action) -> String {
    let activates = matches!(
        chosen.gesture,
        Gesture::Click | Gesture::DoubleClick | Gesture::Tap | Gesture::SelectText
    );
    if activates && !model.control(chosen.control).is_page() {
        control_id(model, chosen.control)
    } else {
        chosen.candidate.key.clone()
    }
}

fn control_id(model: &PageModel, at: usize) -> String {
    let (control, key) = (model.control(at), &model.locators[at].key);
    let is_common = model.topics[at].has_any(&[Topic::Proceed, Topic::Retreat, Topic::Delete]);
    let other_page = control
        .href
        .as_ref()
        .filter(|href| href.starts_with("http") && !href.contains('#') && **href != model.dom.url);
    if other_page.is_none() && (is_common || control.name.is_empty()) {
        // "OK" means something else under each heading.
        let above = model.dom.widgets.iter().take(control.widget);
        let heading = above.rev().find(|widget| widget.is_heading()).filter(|_| is_common);
        format!("{key} under {}", heading.map_or("", |heading| &heading.name))
    } else {
        // Without its position among equal controls, since a header and a footer may both have it.
        key.rsplit_once(' ').map_or(key.as_str(), |(what, _)| what).into()
    }
}

impl Session {
    /// The fields that must not be guessed, each with the reason.
    fn sensitive_fields(&self, model: &PageModel) -> Vec<(usize, &'static str)> {
        let codes = if self.has_credentials { pages::code_fields(model) } else { Vec::new() };
        let passwords = if self.has_user { pages::password_checks(model) } else { Vec::new() };
        let codes = codes.into_iter().map(|field| (field, GUESSES_A_CODE));
        codes.chain(passwords.into_iter().map(|field| (field, GUESSES_A_PASSWORD))).collect()
    }

    /// Comes before the page's actions are generated.
    pub fn withhold_controls(&self, model: &mut PageModel, values: &Values) {
        let shared = self.auth.session();
        let mut withheld = Vec::new();
        for (field, reason) in self.sensitive_fields(model) {
            if !model.field(field).is_some_and(|field| values.is_given(field)) {
                let form = model.form_of(field).into_iter();
                let parts = form.flat_map(|form| form.fields.iter().chain(&form.submits));
                withheld.extend(parts.chain([&field]).map(|at| (*at, reason)));
            }
        }
        if !shared.sign_outs.is_empty() {
            let known =
                model.indices().filter(|at| shared.sign_outs.contains(&control_id(model, *at)));
            withheld.extend(known.map(|at| (at, SIGNED_OUT)));
        }
        for (control, reason) in withheld {
            model.withheld[control].get_or_insert(reason);
        }
    }

    /// For what is not a matter of one control, such as a key.
    pub fn withhold_actions(&self, model: &PageModel, actions: &mut Vec<Action>, values: &Values) {
        let shared = self.auth.session();
        // The config has given a value for these, and no other may be sent.
        for (at, _) in self.sensitive_fields(model).into_iter().filter(|it| model.may_use(it.0)) {
            let given = model.field(at).map(|field| values.text_for(field));
            let form = model.form_of(at);
            actions.retain(|each| match &each.gesture {
                Gesture::Type { text, .. } => each.control != at || Some(text) == given.as_ref(),
                Gesture::Fill { flavour, remedies, .. } => {
                    (matches!(flavour, Flavour::Valid | Flavour::Brief | Flavour::Full)
                        && remedies.is_empty())
                        || !form.is_some_and(|form| form.fields.contains(&each.control))
                }
                _ => true,
            });
        }
        for Action { candidate, .. } in actions {
            if candidate.withheld.is_none() && shared.sign_outs.contains(&candidate.key) {
                // The engine notes the reason only for a key that is new to it.
                candidate.key.push_str(", avoided");
                candidate.withheld = Some(SIGNED_OUT.into());
            }
        }
    }
}

impl SharedSession {
    /// Another worker may have learned it since the action was generated.
    pub fn why_withheld(&self, model: &PageModel, chosen: &Action) -> Option<&'static str> {
        let is_known =
            !self.sign_outs.is_empty() && self.sign_outs.contains(&action_id(model, chosen));
        is_known.then_some(SIGNED_OUT)
    }
}
