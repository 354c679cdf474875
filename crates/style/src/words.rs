//! Turns the tokens of page/markup.js into words, and those into the markup model's features.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use heck::ToKebabCase;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::Design;

/// With five events and three features each, their weights take 240 KB.
const MAX_WORDS: usize = 4000;
/// A word that fewer than one family in this many has would only tell the model which site it sees.
const RAREST: usize = 30;
/// Of the words in a name.
const LENGTHS: std::ops::RangeInclusive<usize> = 3..=40;
/// A known word this long is also found within others, as "picker" is in "datepicker".
const MIN_STEM: usize = 4;
/// The explorer goes to elements that listen, so a name that a script sets there would leak labels.
const STATES: [&str; 2] = ["hover", "focus"];
/// A word is a feature where it stands: on the element, on its parent, and on it or any ancestor.
const PLACES: usize = 3;
/// Words about an element's size and its first child say nothing of the elements in it.
const OF_ITSELF_ALONE: [char; 2] = ['=', '>'];
/// The first feature is always there. It is large, so that the penalty on weights hardly holds it.
pub(crate) const BIAS: f32 = 10.0;

/// The words of a name begin with a dot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vocabulary(IndexSet<String, FxBuildHasher>);

/// Sorted indices into a vocabulary, for each of the [`PLACES`].
#[derive(Clone, Debug)]
pub(crate) struct Words {
    places: [Vec<u16>; PLACES],
    pub is_actionable: bool,
}

impl Words {
    /// Visits the index and the value of each feature that is not 0.
    pub fn for_each_feature(&self, mut visit: impl FnMut(usize, f32)) {
        visit(0, BIAS);
        // Deep in a page there are hundreds of words around an element, which would drown its own.
        let values = [1.0, 0.5, 3.0 / (self.places[2].len() as f32 + 10.0).sqrt()];
        for (place, words) in self.places.iter().enumerate() {
            words.iter().for_each(|word| visit(feature((*word).into(), place), values[place]));
        }
    }
}

fn feature(word: usize, place: usize) -> usize {
    1 + word * PLACES + place
}

impl Vocabulary {
    pub fn common_in(designs: &[&Design]) -> Self {
        let mut users = BTreeMap::<String, BTreeSet<&str>>::new();
        for design in designs {
            let tokens = design.markups.iter().flat_map(|markup| markup.tokens.split(' '));
            for word in BTreeSet::from_iter(tokens).into_iter().flat_map(words_in) {
                users.entry(word).or_default().insert(&design.family);
            }
        }
        let families: BTreeSet<&str> = designs.iter().map(|design| &*design.family).collect();
        let mut users = Vec::from_iter(users);
        users.retain(|(_, users)| users.len() * RAREST >= families.len());
        users.sort_by_key(|(_, users)| Reverse(users.len()));
        Self(users.into_iter().take(MAX_WORDS).map(|(word, _)| word).collect())
    }

    pub fn words_of(&self, tokens: &str, parent: Option<&Words>) -> Words {
        let mut own = Vec::new();
        for word in tokens.split(' ').flat_map(words_in) {
            own.extend(self.index_of(&word));
            own.extend(stems_of(&word).filter_map(|stem| self.index_of(&stem)));
        }
        let is_shared = |word: &u16| !self.0[usize::from(*word)].starts_with(OF_ITSELF_ALONE);
        let [mut of_parent, _, above] = parent.map(|it| it.places.clone()).unwrap_or_default();
        of_parent.retain(is_shared);
        let all = Vec::from_iter(own.iter().copied().filter(is_shared).chain(above));
        let mut places = [own, of_parent, all];
        for words in &mut places {
            words.sort_unstable();
            words.dedup();
        }
        Words { places, is_actionable: tokens.split(' ').any(|token| token == ":actionable") }
    }

    fn index_of(&self, word: &str) -> Option<u16> {
        self.0.get_index_of(word)?.try_into().ok()
    }

    pub fn feature_count(&self) -> usize {
        feature(self.0.len(), 0)
    }

    /// Each word, with its features.
    pub fn features(&self) -> impl Iterator<Item = (&str, [usize; PLACES])> {
        let words = self.0.iter().enumerate();
        words.map(|(index, word)| (&**word, std::array::from_fn(|place| feature(index, place))))
    }

    pub fn is_sound(&self) -> bool {
        self.0.len() <= MAX_WORDS
    }
}

/// Most tokens are words as they are. Names that the app has chosen are split into theirs.
pub(crate) fn words_in(token: &str) -> Vec<String> {
    if let Some(of_child) = token.strip_prefix('>').filter(|rest| !rest.starts_with('>')) {
        return words_in(of_child).into_iter().map(|word| format!(">{word}")).collect();
    }
    let (whole, name): (&[&str], _) = match token.split_at_checked(1) {
        Some((".", name)) => (&[], name),
        Some(("<", tag)) if tag.contains('-') => (&["<custom"], tag),
        _ => match token.strip_prefix("[data-") {
            Some(name) => (&[token, "[data"], name),
            None => (&[token], ""),
        },
    };
    let name = name.to_kebab_case();
    let parts = name.split(|letter: char| !letter.is_ascii_alphabetic());
    let parts = parts.filter(|part| LENGTHS.contains(&part.len()));
    let words = whole.iter().map(|word| word.to_string()).chain(parts.map(|it| format!(".{it}")));
    words.filter(|word| word != ".over" && !STATES.iter().any(|it| word.contains(it))).collect()
}

fn stems_of(word: &str) -> impl Iterator<Item = String> {
    let name = word.strip_prefix('.').unwrap_or_default();
    let from = move |start| (start + MIN_STEM..=name.len()).map(move |end| &name[start..end]);
    (0..name.len()).flat_map(from).map(|stem| format!(".{stem}"))
}
