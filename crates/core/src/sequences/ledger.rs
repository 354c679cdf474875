//! How far each class has been walked, so that walking one again counts only what is new.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub calls: u64,
    pub sequences: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    furthest: Effort,
    /// How many sequences had run when its account was taken.
    accounted: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    /// `None` in format 1, which names a class only when its walk is over.
    class: Option<String>,
    /// Of the walk that is under way.
    effort: Effort,
    progress: Progress,
    set_aside: BTreeMap<String, Progress>,
}

impl Ledger {
    pub fn begin(&mut self, class: &str) {
        if let Some(earlier) = self.class.replace(class.into()) {
            self.set_aside.insert(earlier, std::mem::take(&mut self.progress));
        }
        self.progress = self.set_aside.remove(class).unwrap_or(self.progress);
        self.effort = Effort::default();
    }

    /// Returns the part that no earlier walk of the class had done.
    pub fn add(&mut self, calls: u64, sequences: u64) -> Effort {
        self.effort.calls += calls;
        self.effort.sequences += sequences;
        let furthest = &mut self.progress.furthest;
        let new = Effort {
            calls: self.effort.calls.saturating_sub(furthest.calls),
            sequences: self.effort.sequences.saturating_sub(furthest.sequences),
        };
        furthest.calls += new.calls;
        furthest.sequences += new.sequences;
        new
    }

    pub fn note_account(&mut self, class: &str) {
        self.progress.accounted = self.effort.sequences;
        if self.class.is_none() {
            self.set_aside.insert(class.into(), std::mem::take(&mut self.progress));
            self.effort = Effort::default();
        }
    }

    /// Those of the walk that is under way, new or not.
    pub fn calls(&self) -> u64 {
        self.effort.calls
    }

    pub fn calls_to_repeat(&self) -> u64 {
        self.progress.furthest.calls - self.effort.calls
    }

    /// Whether an account of this walk would say less than the one that is kept.
    pub fn is_behind(&self) -> bool {
        self.effort.sequences < self.progress.accounted
    }
}
