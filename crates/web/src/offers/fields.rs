//! What is entered into one field, or into a whole form.

use rustc_hash::FxHashMap;
use statewalk_core::screen::mask;
use statewalk_core::{ActionKind, Fingerprint};

use super::{Gesture, Menu, Promise};
use crate::scene::{Form, count, quote};
use statewalk_heuristics::forms::{Entry, Field, Flavour};
use statewalk_heuristics::words::says;

/// Text comes early, since buttons often act on it, and a whole form before its fields.
const TYPING: Promise = Promise(ActionKind::Control, 1.5);
const TYPING_IN_A_FORM: Promise = Promise(ActionKind::Control, 0.5);
const FILLING: Promise = Promise(ActionKind::Control, 1.6);
/// Right after the valid values, in case that those were refused.
const FILLING_BY_HINTS: Promise = Promise(ActionKind::Control, 1.5);
const FILLING_AGAIN: Promise = Promise(ActionKind::Extra, 0.4);
const AWKWARD: Promise = Promise(ActionKind::Extra, 0.15);
const AWKWARD_FLAVOURS: [(Flavour, &str); 4] = [
    (Flavour::Empty, "empty"),
    (Flavour::Odd, "odd"),
    (Flavour::Long, "long"),
    (Flavour::Extreme, "extreme"),
];
const MAX_OPTIONS: usize = 12;
const MAX_ENTRIES_NAMED: usize = 5;
const MAX_VALUE_SHOWN: usize = 40;

impl Menu<'_> {
    pub(super) fn add_entering(&mut self, index: usize) {
        let (scene, values) = (self.scene, self.means.values);
        let control = scene.control(index);
        let Some(field) = &control.field else { return };
        if field.kind == "select" {
            return self.add_options(index, field);
        }
        let form = scene.form_of(index);
        let promise = if form.is_some_and(|form| form.is_evident && form.fields.len() > 1) {
            TYPING_IN_A_FORM
        } else {
            TYPING
        };
        if control.takes_a_value() {
            let value = values.text_for(field);
            let after = format!(" to {}", quote(&value));
            self.add(index, Gesture::Set(value), "set", ("set", &after), TYPING_IN_A_FORM);
        }
        if !control.takes_text {
            return;
        }
        let submits = !control.is_field_of(&["textarea", "editor"]) && self.may_submit(index);
        let text = values.traced_text_for(field, self.means.serial);
        let mut typing = |verb: &str, text: String, enter: bool, promise: Promise| {
            let before = format!("type {} into", self.shown(field, &text));
            let after = if enter { " and press Enter" } else { "" };
            self.add(index, Gesture::Type { text, enter }, verb, (&before, after), promise);
        };
        typing("type", text.clone(), false, promise);
        if submits {
            typing("enter", text, true, promise);
        }
        // A form of several fields gets its hinted values as a whole.
        let is_alone = form.is_none_or(|form| form.fields.len() == 1 || !form.is_evident);
        if let Some(text) = is_alone.then(|| values.hinted_for(field)).flatten() {
            typing("type hinted", text, submits, promise);
        }
        // A form gets its awkward values as a whole.
        if form.is_none_or(|form| form.submits.is_empty() || !form.is_evident)
            || (submits && control.form.is_none() && control.keys.is_some())
        {
            for (flavour, word) in AWKWARD_FLAVOURS {
                if let Some(text) = values.awkward_for(field, flavour) {
                    typing(&format!("type {word}"), text, submits, AWKWARD);
                }
            }
        }
    }

    /// Enter in a field presses its form's first submit button.
    pub(super) fn may_submit(&self, field: usize) -> bool {
        let mut members = self.scene.form_of(field).into_iter().flat_map(|form| &form.members);
        let default = members.find(|index| self.scene.control(**index).submits_to.is_some());
        default.is_none_or(|button| self.scene.may_use(*button))
    }

    fn add_options(&mut self, index: usize, select: &Field) {
        let mut seen = FxHashMap::default();
        let options = select.choices.iter().take(MAX_OPTIONS);
        for (place, option) in (1u8..).zip(options.filter(|option| option.value != select.value)) {
            let words = mask::words(&option.label);
            // Options such as "10", "25" and "50" differ only by what masking takes out.
            let is_plain = words == option.label && count(&mut seen, &words) == 1;
            let which = if is_plain { quote(&words) } else { option.index.to_string() };
            let (verb, before) =
                (format!("select {which} in"), format!("select {} in", quote(&option.label)));
            let gesture = Gesture::Select { option: option.index };
            // One handler takes them all, so each further one promises less.
            let promise = Promise(ActionKind::Control, 1.0 / f32::from(place).sqrt());
            let harm = says(&option.label).without(self.scene.harmless).harm();
            let offer = self.add(index, gesture, &verb, (&before, ""), promise);
            offer.withheld = offer.withheld.take().or(harm.map(str::to_owned));
        }
    }

    pub(super) fn add_filling(&mut self, form: &Form) {
        let scene = self.scene;
        let (open, fields) = scene.open_fields(form);
        let is_closed =
            !form.submits.is_empty() && !form.submits.iter().any(|button| scene.may_use(*button));
        if open.is_empty() || is_closed || (form.submits.is_empty() && open.len() == 1) {
            return;
        }
        let usable = (0..form.submits.len().max(1))
            .filter(|place| form.submits.get(*place).is_none_or(|button| scene.may_use(*button)));
        let usable: Vec<usize> = usable.collect();
        let mut ways = Vec::new();
        // Typing into a lone field and pressing its button are offered one by one.
        if open.len() > 1 || !scene.control(open[0]).takes_text {
            ways.push((Flavour::Valid, "valid", usable[0], FILLING));
            ways.push((Flavour::Full, "full", usable[0], FILLING_AGAIN));
            ways.extend(
                usable[1..].iter().map(|submit| (Flavour::Valid, "valid", *submit, FILLING_AGAIN)),
            );
        }
        let is_hinted = |field: &Field| self.means.values.hinted_for(field).is_some();
        if fields.iter().any(is_hinted) {
            ways.push((Flavour::Hinted, "hinted", usable[0], FILLING_BY_HINTS));
        }
        let applies = |flavour: Flavour| {
            fields.iter().any(|field| self.means.values.awkward_for(field, flavour).is_some())
        };
        let awkward = AWKWARD_FLAVOURS.into_iter().filter(|(flavour, _)| applies(*flavour));
        ways.extend(awkward.map(|(flavour, word)| (flavour, word, usable[0], AWKWARD)));

        if !form.is_evident {
            ways.retain(|(flavour, _, submit, _)| {
                matches!(flavour, Flavour::Valid | Flavour::Hinted) && *submit == usable[0]
            });
            ways.iter_mut().for_each(|(.., promise)| *promise = FILLING_AGAIN);
        }

        for (flavour, word, submit, promise) in ways {
            let plan = self.means.values.plan(&fields, flavour, self.means.serial);
            let sending = form.submits.get(submit).map_or("send it".into(), |button| {
                format!("click {}", scene.locators[*button].label)
            });
            let label = format!("fill in {} and {sending}", self.described(&fields, &plan));
            let verb = format!("fill {word} {submit} from");
            let offer =
                self.add(open[0], Gesture::Fill { flavour, submit }, &verb, ("", ""), promise);
            // Forms that look alike seldom do the same.
            (offer.signature, offer.label) = (Fingerprint::of(&offer.key), label);
        }
    }

    /// Such as `Email "walker@example.com", Terms ticked`.
    fn described(&self, fields: &[Field], plan: &[Option<Entry>]) -> String {
        let entries =
            fields.iter().zip(plan).filter_map(|(field, entry)| Some((field, entry.as_ref()?)));
        let mut parts: Vec<String> = (entries.map(|(field, entry)| {
            let what = match entry {
                Entry::Text(text) | Entry::Pick(Some(text)) => self.shown(field, text),
                Entry::Tick(on) => if *on { "ticked" } else { "not ticked" }.into(),
                Entry::Choose(index) => {
                    let choice = field.choices.iter().find(|choice| choice.index == *index);
                    quote(choice.map_or("", |choice| &choice.label))
                }
                Entry::Pick(None) => "its first option".into(),
                Entry::Upload => "a sample file".into(),
            };
            let names = [&field.label, &field.name, &field.id, &field.kind];
            let name = names
                .into_iter()
                .find(|name| !name.is_empty())
                .map_or("", |name| name.trim_end_matches([':', '*', ' ']));
            format!("{name}: {what}")
        }))
        .collect();
        if let Some(more) = parts.len().checked_sub(MAX_ENTRIES_NAMED + 1).filter(|more| *more > 0)
        {
            parts.splice(MAX_ENTRIES_NAMED.., [format!("{} more", more + 1)]);
        }
        if parts.is_empty() {
            "the form".into()
        } else {
            format!("the form ({})", parts.join(", "))
        }
    }

    fn shown(&self, field: &Field, text: &str) -> String {
        let length = text.chars().count();
        if field.kind == "password" && self.means.values.is_given(field) {
            "the given password".into()
        } else if length > MAX_VALUE_SHOWN {
            let start: String = text.chars().take(MAX_VALUE_SHOWN / 2).collect();
            format!("{} ({length} characters)", quote(&format!("{start}…")))
        } else {
            quote(text)
        }
    }
}
