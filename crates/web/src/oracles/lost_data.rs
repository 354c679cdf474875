//! Lost data: a step shows typed text as saved, and after the reload that follows it is gone.

use rustc_hash::FxHashSet;
use statewalk_core::baseline::RELOAD;
use statewalk_core::screen::mask;
use statewalk_core::{Fault, Fingerprint};
use statewalk_heuristics::forms::{Field, MARKER};

use super::{Observed, mentions};
use crate::actions::{Gesture, Intent, Transition};
use crate::browser::{OtherAnswer, Typed};
use crate::faults::{LOST_DATA, fault};
use crate::snapshot::PageModel;

/// A shorter text may be on the page by chance, and a longer one may be cut.
const LENGTHS: std::ops::RangeInclusive<usize> = 4..=80;
/// A list with this many rows may go on on another page.
const FULL_PAGE: usize = 10;
const SAVE: [&str; 8] =
    ["save", "speichern", "enregistrer", "guardar", "salva", "сохран", "保存", "저장"];
const SAVED: [&str; 6] = ["saved", "gespeichert", "enregistré", "guardado", "сохранен", "已保存"];
/// The page says that the text was only passed on, or is not kept yet.
const NOT_KEPT: [&str; 7] =
    ["unsaved", "not saved", "not be saved", "thank", "preview", "pending", "moderat"];
/// A chat or a lookup posts its text too, and may keep nothing.
const ASKING: [&str; 4] = ["send", "generate", "translate", "look up"];
/// What is typed into a field with such a name is not meant to stay there.
const PASSING_FIELDS: [&str; 7] =
    ["search", "filter", "find", "query", "confirm", "repeat", "reason"];
/// What these hold is meant to pass.
const PASSING_ROLES: [&str; 5] = ["status", "alert", "textbox", "option", "tooltip"];

#[derive(Default)]
pub(super) struct LostData {
    /// What has been typed on this page and not been sent, each with its field as it first was.
    unsent: Vec<Typed>,
    /// The texts that this walk has been shown as records.
    records: Vec<String>,
    /// Of the latest step.
    save: Option<Save>,
    /// The saves that have been followed by a reload, in any walk.
    probed: FxHashSet<Fingerprint>,
}

struct Save {
    id: Fingerprint,
    /// The one that was shown as a record, or else all that stayed in their fields.
    typed: Vec<Typed>,
    is_in_its_field: bool,
    /// The app has written to its server or spoken of saving. Otherwise it may keep nothing by design.
    is_promised: bool,
    /// The keys of the controls that the page had both before and after.
    controls: Vec<String>,
}

impl LostData {
    pub fn begin_walk(&mut self) {
        *self = Self { probed: std::mem::take(&mut self.probed), ..Self::default() };
    }

    pub fn judge(&mut self, seen: &Observed, is_at_work: bool) -> Option<Fault> {
        let (step, save) = (seen.step, self.save.take());
        for typed in seen.typed {
            let earlier = self.unsent.iter().position(|it| it.field.title() == typed.field.title());
            let field =
                earlier.map_or_else(|| typed.field.clone(), |at| self.unsent.remove(at).field);
            self.unsent.push(Typed { field, text: typed.text.trim().into() });
        }
        // The app may be waiting for a pause before it saves.
        if step.effects.has_written || !is_at_work {
            self.save = self.save_by(step);
        }
        if let Some(save) = self.save.as_ref().filter(|save| !save.is_in_its_field) {
            self.records.extend(save.typed.iter().map(|typed| typed.text.clone()));
        }
        if self.save.is_some() || step.effects.has_moved {
            self.unsent.clear();
        }
        let save = save.filter(|_| step.chosen.gesture == Gesture::Reload)?;
        self.probed.insert(save.id);
        let keeps_others = self.others(&save).any(|text| times_shown(step.after, text) > 0);
        let is_due = (save.is_promised || keeps_others) && !is_at_work;
        save.typed.iter().find(|typed| is_due && save.is_undone_by(step, typed)).map(|typed| {
            let (route, field, text) = (&step.after.dom.route, typed.field.title(), &typed.text);
            let message =
                format!("\"{text}\" was shown as saved on {route}, and is gone after a reload");
            fault(LOST_DATA, &message, format!("{} {}", mask::route(route), mask::words(&field)))
        })
    }

    pub fn wanted(&self) -> Option<&str> {
        let save = self.save.as_ref().filter(|save| !self.probed.contains(&save.id))?;
        (save.is_promised || self.others(save).next().is_some()).then_some(RELOAD)
    }

    fn others(&self, save: &Save) -> impl Iterator<Item = &String> {
        self.records.iter().filter(|text| save.typed.iter().all(|typed| typed.text != **text))
    }

    fn save_by(&self, step: &Transition) -> Option<Save> {
        let Transition { before, chosen, after, effects } = *step;
        // An app should refuse such a file, and may do so with status 200.
        let has_a_wrong_file = chosen.other_answer == Some(OtherAnswer::TextFile);
        if self.unsent.is_empty() || effects.was_rejected || has_a_wrong_file {
            return None;
        }
        let button = match &chosen.gesture {
            Gesture::Click => Some(chosen.control),
            Gesture::Fill { submit, .. } => before.nth_submit(chosen.control, *submit),
            Gesture::Type { enter: true, .. } => None,
            _ => return None,
        };
        let commits = |page, index| matches!(Intent::of(page, index), Intent::Commit);
        if button.is_some_and(|it| !commits(before, it) && Intent::of(before, it) != Intent::Create)
        {
            return None;
        }
        // Such as "Deploy" around a dialog's "Done", or "Save" beside a field for tags.
        let own_form = before.form_of(chosen.control).filter(|form| form.fields.len() == 1);
        let own = button.or(own_form.and_then(|form| form.submits.first().copied()));
        let own_key = own.map(|index| &before.locators[index].key);
        let is_a_part = after
            .indices()
            .any(|it| commits(after, it) && Some(&after.locators[it].key) != own_key);
        let old: FxHashSet<&str> = before.dom.widgets.iter().map(|it| &*it.text).collect();
        let news = after.dom.widgets.iter().map(|it| &*it.text).filter(|it| !old.contains(it));
        let news = Vec::from_iter(news).join("\n");
        if (is_a_part && !(effects.has_written && own.is_some())) || mentions(&news, &NOT_KEPT) {
            return None;
        }
        let says_saved = mentions(&news, &SAVED);
        let is_by_saving = own.is_some_and(|index| mentions(&before.control(index).name, &SAVE));
        let is_by_asking = own.is_some_and(|index| mentions(&before.control(index).name, &ASKING));
        // A form that is only sent, such as a message's, may keep its text too, but it began empty.
        let stays = |typed: &&Typed| {
            is_by_saving
                && (says_saved || (effects.has_written && !typed.field.value.is_empty()))
                && value_of(after, &typed.field) == Some(&typed.text)
        };
        let data = self.unsent.iter().filter(|typed| is_data(typed));
        let record =
            data.clone().find(|it| records_of(after, &it.text) > records_of(before, &it.text));
        let typed = match record {
            Some(record) => vec![record.clone()],
            None => Vec::from_iter(data.filter(stays).cloned()),
        };
        let kept = before.indices().filter(|index| before.control(*index).is_certain());
        let kept =
            kept.filter(|index| !before.is_in_a_row(*index)).map(|it| &before.locators[it].key);
        (!typed.is_empty()).then(|| Save {
            id: Fingerprint::of(&mask::route(&before.dom.route)).and_text(&chosen.candidate.key),
            typed,
            is_in_its_field: record.is_none(),
            is_promised: (effects.has_written && !is_by_asking) || says_saved || is_by_saving,
            controls: kept.filter(|key| after.index_of(Some(key)).is_some()).cloned().collect(),
        })
    }
}

impl Save {
    fn is_undone_by(&self, reload: &Transition, Typed { field, text }: &Typed) -> bool {
        let Transition { before, after, .. } = *reload;
        // A reload may also close a tab or a dialog, which the address does not hold.
        let mut headings = before.dom.headings().filter(|heading| !heading.contains(text));
        let is_the_same_screen = before.dom.url == after.dom.url
            && headings.all(|heading| after.dom.headings().any(|it| it == heading))
            && self.controls.iter().all(|key| after.index_of(Some(key)).is_some());
        let is_as_before = !self.is_in_its_field || value_of(after, field) == Some(&field.value);
        // Another field that was given the same text does not stand in for this one.
        let twins = self.typed.iter().filter(|it| self.is_in_its_field && it.text == *text);
        let in_twins = twins.filter(|it| value_of(after, &it.field) == Some(text)).count();
        is_the_same_screen && is_as_before && times_shown(after, text) <= in_twins
    }
}

fn is_data(Typed { field, text }: &Typed) -> bool {
    LENGTHS.contains(&text.len())
        && text.contains(char::is_alphabetic)
        && !text.contains(MARKER)
        && *text != field.value
        && !["password", "search", "combobox"].contains(&field.kind.as_str())
        && !mentions(&format!("{} {}", field.title(), field.placeholder), &PASSING_FIELDS)
}

/// How many elements show just this text, other than in a message or a list that may be cut off.
fn records_of(page: &PageModel, text: &str) -> usize {
    let dom = &page.dom;
    let is_a_record = |at: &usize| {
        let mut around = std::iter::once(*at).chain(dom.ancestors(*at)).map(|at| &dom.widgets[at]);
        let is_in_a_sentence = around.clone().nth(1).is_some_and(|it| it.text.contains(' '));
        let rows = |list| {
            (list..dom.widgets.len()).filter(|it| dom.ancestors(*it).next() == Some(list)).count()
        };
        !is_in_a_sentence
            && !around.any(|it| it.is_dialog() || PASSING_ROLES.contains(&it.role.as_str()))
            && dom.rows_around(*at).all(|(list, _)| rows(list) < FULL_PAGE)
    };
    (0..dom.widgets.len()).filter(|at| dom.widgets[*at].text == text).filter(is_a_record).count()
}

fn value_of<'a>(page: &'a PageModel, field: &Field) -> Option<&'a String> {
    let mut fields = page.indices().filter_map(|index| page.field(index));
    fields.find(|it| it.title() == field.title()).map(|it| &it.value)
}

/// In any case, since a server may change that.
fn times_shown(page: &PageModel, text: &str) -> usize {
    let (text, widgets) = (text.to_lowercase(), page.dom.widgets.iter());
    widgets.filter(|it| mentions(&it.text, &[&text]) || mentions(&it.value, &[&text])).count()
}
