//! Reads why a form was refused, and makes a variant of filling it in that mends that.
//!
//! A variant's key holds its remedies, so that a replay needs nothing else that the run has learned.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};
use statewalk_heuristics::forms::{
    Field, Flavour, Remedy, TRACED_SERIALS, Values, is_a_complaint, normalized, remedies,
};
use statewalk_heuristics::words::{Topic, topics_in};

use super::Gesture;
use super::dialog_variants::split_key;
use super::follow_ups::Transition;
use super::intent::Intent;
use super::names::Names;
use crate::auth::checks_a_secret;
use crate::browser::OtherAnswer;
use crate::snapshot::{Form, PageModel};

pub(super) const MEND: &str = "mend ";
/// A form that has refused this many mendings is left alone.
const MAX_VARIANTS: usize = 5;
/// A page with more new texts than this shows results, and few complaints would come after them.
const MAX_TEXTS: usize = 60;
/// How many ancestors of a complaint are searched for its field.
const REACH_OF_A_COMPLAINT: usize = 5;

/// By the [names](Field::title) of the fields.
pub(crate) type Remedies = BTreeMap<String, Remedy>;

/// What came of sending a form.
#[derive(PartialEq, Eq)]
pub(crate) enum Answer {
    /// Or else no form was sent.
    Accepted,
    /// Nothing is left to try.
    Refused,
    /// It was refused, and the variant with this key may mend that.
    Mendable(String),
    /// It was refused for want of what this button lets one choose.
    LacksAChoice(usize),
}

#[derive(Clone, Default)]
pub(crate) struct Mending {
    /// By the key of a form's first open field, oldest first.
    variants: FxHashMap<String, Vec<Remedies>>,
    /// What has made the app take a field of this name.
    accepted: Remedies,
    /// The complaints about the form that was last refused, since they are not new the next time.
    standing: FxHashSet<String>,
    pub names: Names,
}

impl Mending {
    /// Learns from the key of a step that was taken before.
    pub fn learn_variant(&mut self, key: &str) {
        let Some(rest) = key.strip_prefix(MEND) else { return };
        let mut json = serde_json::Deserializer::from_str(rest).into_iter::<Remedies>();
        if let Some(Ok(remedies)) = json.next()
            && let Some(field) = rest[json.byte_offset()..].strip_prefix(" in ")
        {
            let (field, _) = split_key(field);
            let known = self.variants.entry(field.into()).or_default();
            known.extend((!known.contains(&remedies)).then_some(remedies));
        }
    }

    /// Those of the form that begins with this field.
    pub(super) fn variants_at(&self, model: &PageModel, field: usize) -> Vec<&Remedies> {
        let locator = &model.locators[field];
        let keys = [Some(&locator.key), locator.stable_key.as_ref()].into_iter().flatten();
        let mut all = Vec::new();
        for remedies in keys.filter_map(|key| self.variants.get(key)).flatten() {
            all.extend((!all.contains(&remedies)).then_some(remedies));
        }
        all
    }

    /// Judges a step, and learns a variant if it has sent a form that was refused.
    pub fn learn(&mut self, step: &Transition) -> Answer {
        let Some((sent, tried)) = sent_by(step) else {
            // Awkward values are not mended, but their complaints stay on the page.
            if step.chosen.gesture.is_on_a_control()
                && step.before.form_of(step.chosen.control).is_some()
            {
                let texts = self.new_texts(step).into_iter().map(|(_, text)| text);
                self.standing = texts.filter(|text| is_a_complaint(text)).map(Into::into).collect();
            }
            return Answer::Accepted;
        };
        // Each try at signing in may count towards locking someone's account.
        if checks_a_secret(step.before, sent) {
            return Answer::Accepted;
        }
        let first_key = |model: &PageModel, form: &Form| {
            model.open_fields(form).0.first().map(|field| model.locators[*field].key.clone())
        };
        let key = first_key(step.before, sent);
        let again = step.after.forms.iter().find(|form| first_key(step.after, form) == key);
        let complaints = again.map(|form| self.complaints(step, form));
        let (Some(key), Some(form), Some(complaints @ [_, ..])) =
            (key, again, complaints.as_deref())
        else {
            self.accepted.extend(tried);
            self.standing.clear();
            return Answer::Accepted;
        };
        self.standing = complaints.iter().map(|(_, text)| text.clone()).collect();
        let mut controls = complaints.iter().filter_map(|(control, _)| *control);
        if let Some(button) = controls.find(|it| step.after.field(*it).is_none()) {
            return Answer::LacksAChoice(button);
        }
        let next = self.next_remedies(step.after, form, complaints, &key, tried);
        let known = self.variants.entry(key.clone()).or_default();
        let next = next.filter(|next| known.len() < MAX_VARIANTS || known.contains(next));
        known.extend(next.clone().filter(|next| !known.contains(next)));
        next.map_or(Answer::Refused, |next| Answer::Mendable(format!("{} {key}", verb_for(&next))))
    }

    /// The texts that the step has brought, and the complaints that still stand, with their widgets.
    fn new_texts<'a>(&self, step: &Transition<'a>) -> Vec<(usize, &'a str)> {
        let old: FxHashSet<&str> = step.before.dom.widgets.iter().map(|it| &*it.text).collect();
        let is_new = |text: &str| !old.contains(text) || self.standing.contains(text);
        let texts = step.after.dom.widgets.iter().map(|widget| &*widget.text).enumerate();
        texts.filter(|(_, text)| !text.is_empty() && is_new(text)).take(MAX_TEXTS).collect()
    }

    /// Each text that says what is wrong, with its field if that can be told.
    fn complaints(&self, step: &Transition, form: &Form) -> Vec<(Option<usize>, String)> {
        let page = step.after;
        let mut all = Vec::new();
        for (at, text) in self.new_texts(step) {
            let field = field_named_in(page, form, text).or_else(|| field_beside(page, form, at));
            // A form that was accepted often comes back empty, and so invalid.
            let is_flagged = field.and_then(|it| page.field(it)).is_some_and(|it| {
                it.is_invalid && !(step.effects.has_written && it.value.is_empty())
            });
            if is_flagged || is_a_complaint(text) || (step.effects.was_rejected && field.is_some())
            {
                all.push((field, text.to_owned()));
            }
        }
        // Another page of the same form, as after "Save and add another", is no refusal.
        let has_kept_text =
            form.fields.iter().filter_map(|it| page.field(*it)).any(|it| !it.value.is_empty());
        for &index in form.fields.iter().filter(|_| has_kept_text && !step.effects.has_written) {
            let Some(field) = page.field(index).filter(|it| it.is_invalid) else { continue };
            if all.iter().all(|(other, _)| *other != Some(index)) {
                all.push((Some(index), field.custom_error.clone()));
            }
        }
        all
    }

    /// What was tried, with the next remedy for each field that is still refused.
    fn next_remedies(
        &self,
        page: &PageModel,
        form: &Form,
        complaints: &[(Option<usize>, String)],
        key: &str,
        tried: Remedies,
    ) -> Option<Remedies> {
        let (indices, fields) = page.open_fields(form);
        let earlier = self.variants.get(key).map_or(&[][..], Vec::as_slice);
        // Sending the plain values again starts the same series of remedies over.
        let earlier = &earlier[..earlier.iter().position(|it| *it == tried).map_or(0, |at| at + 1)];
        let is_specific = complaints.iter().any(|(field, _)| field.is_some());
        let mut next = tried.clone();
        for (nth, (index, field)) in indices.into_iter().zip(&fields).enumerate() {
            let about = complaints.iter().filter(|it| !is_specific || it.0 == Some(index));
            let texts = Vec::from_iter(about.map(|(_, text)| text.as_str()));
            let (title, complaint) = (field.title(), texts.join(" "));
            let options = match texts[..] {
                [] => Vec::new(),
                _ if is_specific || fields.len() == 1 => {
                    remedies(field, &complaint, &self.names.likeliest_for(field))
                }
                _ => guesses(field, nth, &complaint),
            };
            let accepted = self.accepted.get(&title).filter(|_| !options.is_empty()).cloned();
            let is_untried = |it: &Remedy| earlier.iter().all(|old| old.get(&title) != Some(it));
            let remedy = accepted.into_iter().chain(options).find(is_untried);
            next.extend(remedy.map(|remedy| (title, remedy)));
        }
        (next != tried).then_some(next)
    }
}

/// The values with the remedies in them.
pub(super) fn mended(
    values: &Values,
    remedies: &Remedies,
    fields: &[Field],
    serial: u32,
) -> Values {
    /// Serials begin anew in each run, and the server may still have the last run's records.
    static OFFSET: LazyLock<u32> =
        LazyLock::new(|| 1000 * (1 + Timestamp::now().as_second().unsigned_abs() % 9000) as u32);
    let serial = if TRACED_SERIALS.contains(&serial) { serial } else { *OFFSET + serial };
    let value_of = |field: &Field| {
        let (title, remedy) = remedies.get_key_value(&field.title())?;
        Some((title.clone(), remedy.value_for(field, serial)))
    };
    values.and(fields.iter().filter(|field| !values.is_given(field)).filter_map(value_of).collect())
}

/// How the key of a variant begins.
pub(super) fn verb_for(remedies: &Remedies) -> String {
    format!("{MEND}{} in", serde_json::json!(remedies))
}

/// The form that the step has sent with values that were meant to be taken, and their remedies.
fn sent_by<'a>(step: &Transition<'a>) -> Option<(&'a Form, Remedies)> {
    let (model, control) = (step.before, step.chosen.control);
    let holds = |form: &&Form| form.fields.contains(&control);
    match &step.chosen.gesture {
        _ if step.chosen.other_answer == Some(OtherAnswer::TextFile) => None,
        Gesture::Fill { flavour: Flavour::Valid | Flavour::Brief, remedies, .. } => {
            Some((model.forms.iter().find(holds)?, remedies.clone()))
        }
        Gesture::Click => {
            let form = model.forms.iter().find(|form| form.submits.first() == Some(&control));
            let is_filled = |form: &&Form| {
                let mut fields = form.fields.iter().filter_map(|it| model.field(*it));
                form.is_evident && fields.all(|it| !it.is_a_gap())
            };
            Some((form.filter(is_filled)?, Remedies::new()))
        }
        _ => None,
    }
}

/// For a complaint that names no field: the first is the one that names the record, and the
/// optional ones are not needed.
fn guesses(field: &Field, nth: usize, complaint: &str) -> Vec<Remedy> {
    let is_text = field.takes_text() && !field.value.is_empty();
    let remedy = match topics_in(complaint).has(Topic::Taken) {
        true => (is_text && (nth == 0 || field.required)).then(|| Remedy::unique_for(field)),
        false => (is_text && nth > 0 && !field.required).then(|| Remedy::Enter(String::new())),
    };
    Vec::from_iter(remedy)
}

/// The field with the longest name that the text holds.
fn field_named_in(page: &PageModel, form: &Form, text: &str) -> Option<usize> {
    let words = |text: &str| {
        format!(" {} ", normalized(&text.replace(|it: char| !it.is_alphanumeric(), " ")))
    };
    let text = words(text);
    let named = form.fields.iter().filter_map(|it| Some((words(&page.field(*it)?.title()), *it)));
    named.filter(|(name, _)| text.contains(name)).max_by_key(|it| it.0.len()).map(|it| it.1)
}

/// The only field in the smallest part around the widget that has any, or else the one before it.
/// A button that opens a chooser stands for a field that is hidden.
fn field_beside(page: &PageModel, form: &Form, widget: usize) -> Option<usize> {
    let widget_of = |field: usize| page.control(field).widget;
    let is_asked =
        |it: &&usize| form.fields.contains(it) || Intent::of(page, **it) == Intent::Choose;
    let fields_in = |part: usize| {
        let is_inside = |field: &usize| page.dom.ancestors(widget_of(*field)).any(|it| it == part);
        Some(Vec::from_iter(form.members.iter().filter(is_asked).copied().filter(is_inside)))
            .filter(|it| !it.is_empty())
    };
    let mut parts = std::iter::once(widget).chain(page.dom.ancestors(widget));
    match parts.by_ref().take(REACH_OF_A_COMPLAINT).find_map(fields_in)?[..] {
        [only] => Some(only),
        ref several => several.iter().copied().rfind(|field| widget_of(*field) < widget),
    }
}
