//! Finds what is wrong in any app, though nothing throws: junk text, lost data, text as markup,
//! leaks and traps. Start at [`Oracles::judge`].
//!
//! Each oracle judges only the steps since the last reset, which are ordinary steps. So a replay
//! needs nothing but a finding's steps, and shrinks them like any others. An oracle that needs a
//! step which the planner would seldom take next, such as a reload, asks for it as a [`Probe`].

mod dialog;
mod junk;
mod leak;
mod lost_data;
mod markup;
mod spinner;

use statewalk_core::{Fault, Probe};

use crate::actions::{Action, Transition};
use crate::browser::{Page, Typed};
use crate::faults::{LEAK, LOST_DATA, TEXT_AS_MARKUP, TRAP, fault};
use crate::snapshot::PageModel;
use crate::{Settings, Strategy};
pub(crate) use dialog::title_in;
pub(crate) use spinner::selector_in;

/// A step that has led to a page.
pub(crate) struct Observed<'a> {
    pub step: &'a Transition<'a>,
    /// Those of the page after it.
    pub actions: &'a [&'a Action],
    pub typed: &'a [Typed],
    /// The page's script has asked its server for something.
    pub has_called: bool,
}

/// One worker's oracles.
#[derive(Default)]
pub(crate) struct Oracles {
    junk: junk::JunkText,
    lost_data: lost_data::LostData,
    markup: markup::TextAsMarkup,
    leak: leak::Leak,
    dialog: dialog::StuckDialog,
    /// The kinds that nothing is spent on.
    ignored: Vec<&'static str>,
    /// What has been found since they were last taken.
    pub faults: Vec<Fault>,
}

impl Oracles {
    pub fn new(settings: &Settings) -> Self {
        // The other strategies reproduce a paper's, so nothing is added to them.
        let is_off = |kind: &&str| {
            settings.strategy != Strategy::Default
                || settings.ignores(&fault(kind, "", String::new()))
        };
        let ignored = [LEAK, LOST_DATA, TEXT_AS_MARKUP, TRAP].into_iter().filter(is_off).collect();
        Self { ignored, ..Self::default() }
    }

    /// The app has been opened afresh, and shows this.
    pub fn begin_walk(&mut self, model: &PageModel, page: &Page) {
        self.junk.begin_walk(&model.dom);
        self.lost_data.begin_walk();
        self.markup.begin_walk();
        self.leak.begin_walk();
        self.dialog = dialog::StuckDialog::default();
        let has_called = page.exchanges().iter().any(|exchange| exchange.is_a_call);
        self.faults = Vec::from_iter(spinner::judge(&model.dom, "", page).filter(|_| has_called));
    }

    pub fn judge(&mut self, seen: &Observed, page: &mut Page) {
        let Transition { chosen, after, effects, .. } = *seen.step;
        let is_at_work = page.has_pending_work();
        self.faults.extend(self.junk.judge(seen));
        self.faults.extend(self.lost_data.judge(seen, is_at_work));
        self.faults.extend(self.markup.judge(seen));
        self.faults.extend(self.dialog.judge(seen, is_at_work));
        // A page that only has a spinner in its markup may be showing what one looks like.
        if seen.has_called || !effects.has_moved {
            self.faults.extend(spinner::judge(&after.dom, &chosen.candidate.label, page));
        }
        if !self.ignored.contains(&LEAK) {
            self.faults.extend(self.leak.judge(seen.step, page));
        }
    }

    /// `actions` has one entry for each candidate of the latest observation.
    pub fn probe(&self, actions: &[Option<Action>]) -> Option<Probe> {
        let single = |key| (key, 1);
        let wishes = [
            (LEAK, self.leak.wanted()),
            (LOST_DATA, self.lost_data.wanted().map(single)),
            (TRAP, self.dialog.wanted().map(single)),
            (TEXT_AS_MARKUP, self.markup.wanted().map(single)),
        ];
        let mut wishes = wishes.into_iter().filter(|(kind, _)| !self.ignored.contains(kind));
        wishes.find_map(|(_, wish)| {
            let (key, steps) = wish?;
            let has_key = |action: &Action| action.candidate.key == key;
            let candidate = actions.iter().position(|it| it.as_ref().is_some_and(has_key))?;
            Some(Probe { candidate, steps })
        })
    }
}

/// Whether the text has one of the words, which must be in lower case.
fn mentions(text: &str, words: &[&str]) -> bool {
    let text = text.to_lowercase();
    words.iter().any(|word| text.contains(word))
}
