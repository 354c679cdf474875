//! A page as the driver understands it: its controls by name, its forms, and what to leave alone.

mod account;
mod grouping;
mod harm;
mod lasting_keys;
mod lines;
mod locator;
mod reading;
mod surroundings;

pub(crate) use account::is_user_name;
pub(crate) use grouping::Form;
pub(crate) use lines::Transcript;
pub(crate) use locator::{Locator, count, ordinal, quote};
pub(crate) use reading::{Control, Evidence, Handle, Reading, Use};

use crate::scope::{LEADS_OUT, Scope};
use crate::tracer::Tracer;
use statewalk_heuristics::forms::{Field, Values};
use statewalk_heuristics::words::{Topics, says};

/// What the user has said of how to behave in the app.
pub(crate) struct Rules {
    pub scope: Scope,
    pub values: Values,
    /// Whether some account is signed in, which must stay usable.
    pub has_account: bool,
    /// Its name, if that is known.
    pub user: Option<String>,
}

/// `locators`, `topics` and `withheld` have one entry for each of the reading's controls.
pub(crate) struct Scene {
    pub reading: Reading,
    pub locators: Vec<Locator>,
    /// What each control's name says.
    pub topics: Vec<Topics>,
    pub forms: Vec<Form>,
    pub withheld: Vec<Option<&'static str>>,
    /// The topics that do no harm on this page, such as "Exit" where there is no account.
    pub harmless: Topics,
    /// The controls that have asked a question that must not be accepted, each with the reason.
    pub harmful_questions: Vec<(usize, &'static str)>,
}

impl Scene {
    pub fn of(reading: Reading, rules: &Rules) -> Self {
        let locators = locator::locate_all(&reading, &rules.scope.origin);
        let topics: Vec<Topics> = reading.controls.iter().map(|each| says(&each.name)).collect();
        let forms = grouping::find_forms(&reading, &topics);
        let mut scene = Self {
            reading,
            locators,
            topics,
            forms,
            withheld: Vec::new(),
            harmless: Topics::default(),
            harmful_questions: Vec::new(),
        };
        scene.harmless = harm::harmless_topics(&scene, rules);
        scene.withheld = harm::reasons(&scene, rules);
        scene
    }

    /// Gives the controls their keys for a baseline. With a tracer, those in rows of typed text are
    /// known by that, and not by their place.
    pub fn give_lasting_keys(&mut self, tracer: Option<&Tracer>) {
        let keys = lasting_keys::of(&self.reading, tracer);
        for ((locator, control), key) in
            self.locators.iter_mut().zip(&self.reading.controls).zip(keys)
        {
            locator.lasting_key = key;
            if let Some(masked) = &control.masked_name {
                locator.label = locator.label.replacen(&quote(&control.name), &quote(masked), 1);
            }
        }
    }

    pub fn control(&self, index: usize) -> &Control {
        &self.reading.controls[index]
    }

    pub fn role(&self, index: usize) -> &str {
        self.reading.role(self.control(index))
    }

    pub fn indices(&self) -> impl DoubleEndedIterator<Item = usize> + Clone + use<> {
        0..self.reading.controls.len()
    }

    pub fn form_of(&self, control: usize) -> Option<&Form> {
        self.forms.iter().find(|form| form.members.contains(&control))
    }

    /// The form's fields that may be changed: their controls, and what they are.
    pub fn open_fields(&self, form: &Form) -> (Vec<usize>, Vec<Field>) {
        let open = form.fields.iter().copied().filter(|index| self.may_use(*index));
        open.filter_map(|index| Some((index, self.control(index).field.clone()?))).unzip()
    }

    /// Whether a stray click could do harm. One on a link that leads out is stopped anyway.
    pub fn has_dangers(&self) -> bool {
        self.withheld.iter().flatten().any(|why| *why != LEADS_OUT)
    }

    /// Whether a dialog has an answer that is avoided, which Enter may give wherever the focus is.
    pub fn has_dangerous_dialog(&self) -> bool {
        let is_danger = |index: &usize| self.withheld[*index].is_some_and(|why| why != LEADS_OUT);
        self.indices().filter(is_danger).any(|index| {
            let mut around = ancestors(&self.reading, self.control(index).widget);
            around.any(|at| self.reading.widgets[at].is_dialog())
        })
    }

    pub fn may_use(&self, control: usize) -> bool {
        self.withheld[control].is_none()
    }
}

/// For each widget, the index after its last descendant.
fn extents(reading: &Reading) -> Vec<usize> {
    let mut ends: Vec<usize> = (1..=reading.widgets.len()).collect();
    for (index, widget) in reading.widgets.iter().enumerate().rev() {
        if let Some(parent) = widget.parent().filter(|parent| *parent < index) {
            ends[parent] = ends[parent].max(ends[index]);
        }
    }
    ends
}

/// The widget's ancestors, nearest first.
fn ancestors(reading: &Reading, widget: usize) -> impl Iterator<Item = usize> + Clone {
    let parent = |child: &usize| reading.widgets.get(*child)?.parent().filter(|up| up < child);
    std::iter::successors(Some(widget), parent).skip(1)
}
