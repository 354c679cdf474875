//! The level `auto`: a screen is its route, its headings and its set of controls.

use std::collections::{BTreeMap, BTreeSet};

use super::{Screen, mask};
use crate::Fingerprint;

/// A list with this many different names is data, and not a menu that gains an entry.
const LONG_LIST: usize = 5;

type Names = BTreeSet<Fingerprint>;

/// What `auto` compares of a screen.
#[derive(Clone, Debug)]
pub(crate) struct Structure {
    /// Everything outside lists, and the kinds of control inside them.
    pub outline: Fingerprint,
    /// Of the nameless controls outside lists.
    hints: Names,
    /// The distinct sets of names in lists, in the order of the screen.
    lists: Vec<List>,
}

#[derive(Clone, Debug)]
struct List {
    names: Names,
    is_feed: bool,
}

impl Structure {
    pub fn of(screen: &Screen) -> Self {
        // Sets, so that one more row of the same controls adds nothing.
        let (mut outline, mut hints) = (Names::new(), Names::new());
        let mut lists = BTreeMap::<usize, Names>::new();
        let mut nearest_list: Vec<Option<usize>> = Vec::with_capacity(screen.widgets.len());
        for (index, widget) in screen.widgets.iter().enumerate() {
            let list = widget.parent.and_then(|parent| *nearest_list.get(parent)?);
            nearest_list.push(if widget.is_list { Some(index) } else { list });
            if widget.events == 0 && !widget.is_heading {
                continue;
            }
            let kind = Fingerprint::of(&widget.role).and(widget.events.into());
            let named = match (widget.is_heading, list) {
                (true, None) => kind.and_text(&mask::heading(&widget.name)),
                _ if widget.is_current => kind.and_text(&mask::heading(&widget.name)).and(1),
                _ => kind.and_text(&mask::words(&widget.name)),
            };
            let hinted =
                (!widget.hint.is_empty()).then(|| named.and_text(&mask::words(&widget.hint)));
            match list.filter(|_| !widget.is_current) {
                Some(list) => {
                    outline.insert(kind);
                    lists.entry(list).or_default().insert(hinted.unwrap_or(named));
                }
                None => {
                    outline.insert(named);
                    hints.extend(hinted);
                }
            }
        }
        let mut distinct = BTreeSet::new();
        Self {
            outline: Fingerprint::of(&mask::route(&screen.route)).and_all(&outline),
            hints,
            lists: (lists.into_iter())
                .filter(|(_, names)| distinct.insert(names.clone()))
                .map(|(list, names)| List { names, is_feed: screen.widgets[list].is_feed })
                .collect(),
        }
    }

    pub fn identity(&self) -> Fingerprint {
        let rows = self.lists.iter().flat_map(|list| &list.names);
        self.outline.and_all(rows.chain(&self.hints).collect::<BTreeSet<_>>())
    }

    /// Whether `next` is this screen, but for rows that went, that joined a long list, or that
    /// moved along a feed.
    pub fn differs_only_by_rows(&self, next: &Self) -> bool {
        let same_list = |(one, other): (&List, &List)| {
            let (before, after) = (&one.names, &other.names);
            after.is_subset(before)
                || (before.len() >= LONG_LIST && before.is_subset(after))
                || (one.is_feed && other.is_feed && !before.is_disjoint(after))
        };
        self.outline == next.outline
            && self.hints == next.hints
            && self.lists.len() == next.lists.len()
            && self.lists.iter().zip(&next.lists).all(same_list)
    }
}
