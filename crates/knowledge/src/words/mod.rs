//! What a control's words say, in the common languages.

mod fold;
mod phrases;
#[cfg(test)]
mod tests;

use std::ops::{BitOr, Range};
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use percent_encoding::percent_decode_str;

pub(crate) use fold::fold;
use fold::is_unspaced;
use phrases::{EXCEPTIONS, FILLERS, PHRASES};

pub const DELETES_THE_ACCOUNT: &str = "it deletes the account";
/// A `data:` link can be megabytes long.
const MOST_CHARACTERS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    SignOut,
    DeleteAccount,
    ChangePassword,
    SignIn,
    Delete,
    Rights,
    CurrentPassword,
    UserName,
    Proceed,
    Retreat,
    SignUp,
    /// The answer to a banner about cookies.
    Consent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Topics(u16);

impl Topics {
    pub fn has(self, topic: Topic) -> bool {
        self.0 & Self::from(topic).0 != 0
    }

    /// Why something that says this must not be chosen, if it must not.
    pub fn harm(self) -> Option<&'static str> {
        (self.has(Topic::SignOut).then_some("it signs out"))
            .or(self.has(Topic::DeleteAccount).then_some(DELETES_THE_ACCOUNT))
    }
}

impl From<Topic> for Topics {
    fn from(topic: Topic) -> Self {
        Self(1 << topic as u16)
    }
}

impl BitOr for Topics {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What a phrase stands for: a topic, or half of one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sense {
    Whole(Topic),
    Close,
    Account,
    Change,
    Current,
    Password,
}

/// Senses that make a topic when they stand side by side, in either order.
const PAIRS: [(Sense, Sense, Topic); 4] = [
    (Sense::Whole(Topic::Delete), Sense::Account, Topic::DeleteAccount),
    (Sense::Close, Sense::Account, Topic::DeleteAccount),
    (Sense::Change, Sense::Password, Topic::ChangePassword),
    (Sense::Current, Sense::Password, Topic::CurrentPassword),
];

struct Lexicon {
    finder: Option<AhoCorasick>,
    /// For each of the finder's patterns: its sense, and whether it is an exception to it.
    senses: Vec<(Sense, bool)>,
    fillers: String,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let (mut patterns, mut senses) = (Vec::new(), Vec::new());
    for (table, is_exception) in [(PHRASES, false), (EXCEPTIONS, true)] {
        for (sense, phrases) in table {
            for phrase in phrases.split(',').map(fold) {
                // The spaces around a phrase are what make it match whole words only.
                let is_bare = phrase.chars().any(is_unspaced);
                patterns.push(if is_bare { phrase.trim().to_owned() } else { phrase });
                senses.push((*sense, is_exception));
            }
        }
    }
    Lexicon { finder: AhoCorasick::new(patterns).ok(), senses, fillers: fold(FILLERS) }
});

/// The topics of a name, a URL path, an id or a class.
pub fn says(text: &str) -> Topics {
    let end = text.char_indices().nth(MOST_CHARACTERS).map_or(text.len(), |(end, _)| end);
    let text = fold(&percent_decode_str(&text[..end]).decode_utf8_lossy());
    let found = senses_in(&text);
    let places = |wanted| found.iter().filter(move |found| found.0 == wanted).map(|found| &found.1);
    let whole = found.iter().filter_map(|(sense, _)| match sense {
        Sense::Whole(topic) => Some(*topic),
        _ => None,
    });
    let paired = PAIRS.into_iter().filter_map(|(first, second, topic)| {
        let mut firsts = places(first);
        firsts.any(|one| places(second).any(|other| adjoin(&text, one, other))).then_some(topic)
    });
    whole.chain(paired).map(Topics::from).fold(Topics::default(), BitOr::bitor)
}

fn senses_in(text: &str) -> Vec<(Sense, Range<usize>)> {
    let (mut found, mut exceptions) = (Vec::new(), Vec::new());
    for hit in LEXICON.finder.iter().flat_map(|finder| finder.find_overlapping_iter(text)) {
        let (sense, is_exception) = LEXICON.senses[hit.pattern()];
        (if is_exception { &mut exceptions } else { &mut found }).push((sense, hit.range()));
    }
    found.retain(|(sense, place)| {
        !exceptions.iter().any(|(excepted, around)| {
            excepted == sense && around.start <= place.start && place.end <= around.end
        })
    });
    found
}

/// Whether nothing but words such as "my" and "the" lies between two places.
fn adjoin(text: &str, one: &Range<usize>, other: &Range<usize>) -> bool {
    let between = text.get(one.end.min(other.end)..one.start.max(other.start)).unwrap_or("");
    between.split_whitespace().all(|word| LEXICON.fillers.split(' ').any(|filler| filler == word))
}
