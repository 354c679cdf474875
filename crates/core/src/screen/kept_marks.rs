//! The marks of every view, most of them kept as their difference from those of a similar view.

use serde::{Deserialize, Serialize};

use super::{Mark, Marks};
use crate::ViewId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ViewMarks {
    /// A view whose marks are kept whole.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    base: Option<ViewId>,
    /// Sorted: the marks that either this view or its base has, but not both.
    rungs: [Box<[Mark]>; Marks::RUNGS],
}

/// A view has none if it was stored in format 1, or just before a kill.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeptMarks(Vec<Option<ViewMarks>>);

impl KeptMarks {
    pub fn get(&self, view: ViewId) -> Option<&ViewMarks> {
        self.0.get(view.index())?.as_ref()
    }

    /// The form in which to keep the marks of a view that is probably much like `similar`.
    pub fn compact(&self, marks: &Marks, similar: Option<ViewId>) -> ViewMarks {
        let whole = ViewMarks { base: None, rungs: std::array::from_fn(|at| marks.at(at).into()) };
        let base = similar.and_then(|view| Some(self.get(view)?.base.unwrap_or(view)));
        let Some(theirs) = base.and_then(|base| self.get(base)) else { return whole };
        let rungs = std::array::from_fn(|at| difference(marks.at(at), &theirs.rungs[at]).into());
        let size = |marks: &ViewMarks| marks.rungs.iter().map(|rung| rung.len()).sum::<usize>();
        std::cmp::min_by_key(whole, ViewMarks { base, rungs }, size)
    }

    pub fn insert(&mut self, view: ViewId, marks: ViewMarks) {
        self.0.resize(self.0.len().max(view.index() + 1), None);
        self.0[view.index()] = Some(marks);
    }

    /// Sorted.
    pub fn at(&self, view: ViewId, rung: usize) -> Vec<Mark> {
        let [own, base] = self.parts(view, rung);
        difference(own, base)
    }

    pub fn has(&self, view: ViewId, rung: usize, mark: Mark) -> bool {
        let [own, base] = self.parts(view, rung);
        own.binary_search(&mark).is_ok() != base.binary_search(&mark).is_ok()
    }

    fn parts(&self, view: ViewId, rung: usize) -> [&[Mark]; 2] {
        let own = self.get(view);
        let base = own.and_then(|own| self.get(own.base?));
        [own, base]
            .map(|part| part.and_then(|part| part.rungs.get(rung)).map_or(&[][..], |all| all))
    }
}

fn difference(one: &[Mark], other: &[Mark]) -> Vec<Mark> {
    let mut both = [one, other].concat();
    both.sort();
    both.chunk_by(Mark::eq).filter(|equal| equal.len() == 1).map(|only| only[0]).collect()
}
