//! The small things by which two screens of one state differ.

use std::collections::BTreeSet;

use super::{Screen, mask};
use crate::Fingerprint;

/// Of each kind, so that a huge page costs little memory.
const MAX_MARKS: usize = 300;

/// The upper half of a fingerprint, which is enough among the few hundred of one state.
pub(crate) type Mark = u32;

/// Sorted, and of ever finer kinds: what fields and lists hold, words, and small numbers.
#[derive(Clone)]
pub(crate) struct Marks {
    rungs: [Box<[Mark]>; Self::RUNGS],
    /// See [`Fingerprints::details`](super::Fingerprints::details).
    pub details: Fingerprint,
}

impl Marks {
    pub const RUNGS: usize = 3;

    pub fn of(screen: &Screen) -> Self {
        let [mut values, mut words, mut numbers] = [const { BTreeSet::new() }; Self::RUNGS];
        let mut all_text = Fingerprint::default();
        for (widget, children) in screen.widgets.iter().zip(screen.children()) {
            if widget.is_list {
                values.insert(Fingerprint::of(&widget.role).and(children.len().min(2) as u64));
            }
            let field =
                Fingerprint::of(&mask::words(&widget.name)).and_text(&mask::words(&widget.hint));
            let shown = [
                (&widget.value, &mut values, field),
                (&widget.text, &mut words, Fingerprint::default()),
            ];
            for (text, marks, owner) in shown.into_iter().filter(|(text, ..)| !text.is_empty()) {
                let (plain, exact) = (mask::words(text), mask::noise(text));
                marks.insert(owner.and_text(&plain));
                all_text = all_text.and_text(&exact);
                if exact != plain {
                    // A bare number is known by what it stands in.
                    let parent = widget.parent.and_then(|parent| screen.widgets.get(parent));
                    let around = parent.map(|parent| mask::words(&parent.text)).unwrap_or_default();
                    numbers.insert(owner.and_text(&around).and_text(&exact));
                }
            }
        }
        Self {
            details: all_text.and_all(&values).and_all(&words),
            rungs: [values, words, numbers].map(|fingerprints| {
                let halves =
                    fingerprints.iter().take(MAX_MARKS).map(|print| (print.0 >> 32) as Mark);
                halves.collect::<BTreeSet<_>>().into_iter().collect()
            }),
        }
    }

    pub fn at(&self, rung: usize) -> &[Mark] {
        self.rungs.get(rung).map_or(&[], |marks| marks)
    }
}
