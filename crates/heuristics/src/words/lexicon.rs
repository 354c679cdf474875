//! Finds phrases in a text, and puts verbs and their objects together into topics.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::phrases::Tag::{self, *};
use super::phrases::{EXCEPTIONS, FILLERS, MARKUP, PHRASES};
use super::{Topic, Topics, fold, is_unspaced, needle};

const DELETE: Tag = Whole(Topic::Delete);

const WORKSPACE_WORDS: [&str; 4] = ["workspace", "organization", "organisation", "tenant"];
const PREPOSITIONS: &str = "from to in into for on of by with at per";
/// These are folded already.
const FROM: &str = "из з від dari khoi dal dall از من から 에서";
/// Each may also mean "from".
const OF: &str = "de du del da do";

/// A noun beside "all", and what the two stand for.
const COMPOUNDS: [(Tag, Tag); 2] = [(Data, Everything), (Keys, AllKeys)];

/// Any of the verbs beside the noun makes the topic, in either order.
const PAIRS: [(&[Tag], Tag, Topic); 11] = [
    (&[Exit], Account, Topic::SignOut),
    (&[Exit], System, Topic::SignOut),
    (&[DELETE, Erase, Erased, Close], Account, Topic::DeleteAccount),
    (&[DELETE, Erase, Erased, Close, Cancel, Reset, Leave, Exit, Transfer], Workspace, Topic::Wipe),
    (&[DELETE, Erase, Erased, Reset, Clear], Everything, Topic::Wipe),
    (&[Transfer], Ownership, Topic::Wipe),
    (&[DELETE, Erase, End, Close, Cancel], Subscription, Topic::CancelSubscription),
    (&[DELETE, Erase, Erased, End, Close, Reset, Clear, Exit], AllKeys, Topic::EndSessions),
    (&[Change], Email, Topic::ChangeEmail),
    (&[Change], Password, Topic::ChangePassword),
    (&[Current], Password, Topic::CurrentPassword),
];

/// Tags that imply a topic wherever they occur.
const IMPLIED: [(&[Tag], Topic); 4] = [
    (&[DELETE, Erase, Reset, Clear, Leave, Transfer], Topic::Destructive),
    (&[Enable], Topic::Enable),
    (&[Account], Topic::Account),
    (&[TwoFactor], Topic::TwoFactor),
];

struct Lexicon {
    finder: Option<AhoCorasick>,
    /// For each of the finder's patterns: its tag, and whether it is an exception to it.
    tags: Vec<(Tag, bool)>,
    /// The longest first.
    fillers: Vec<String>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let (mut patterns, mut tags) = (Vec::new(), Vec::new());
    for (tables, is_exception) in [(PHRASES, false), (EXCEPTIONS, true)] {
        for (tag, phrases) in tables.into_iter().flatten() {
            patterns.extend(phrases.split(',').map(needle));
            tags.resize(patterns.len(), (*tag, is_exception));
        }
    }
    let mut fillers = Vec::from_iter(fold(FILLERS).split_whitespace().map(str::to_owned));
    fillers.sort_by_key(|filler| std::cmp::Reverse(filler.len()));
    Lexicon { finder: AhoCorasick::new(patterns).ok(), tags, fillers }
});

/// A folded text, and where each tag occurs in it.
pub(super) struct Sentence {
    text: String,
    found: Vec<(Tag, Range<usize>)>,
}

impl Sentence {
    pub fn of(text: &str) -> Self {
        let text = fold(text);
        let (mut found, mut exceptions) = (Vec::new(), Vec::new());
        for hit in LEXICON.finder.iter().flat_map(|finder| finder.find_overlapping_iter(&text)) {
            let (tag, is_exception) = LEXICON.tags[hit.pattern()];
            (if is_exception { &mut exceptions } else { &mut found }).push((tag, hit.range()));
        }
        found.retain(|(tag, place)| {
            !exceptions.iter().any(|(excepted, around)| {
                excepted == tag && around.start <= place.start && place.end <= around.end
            })
        });
        let mut sentence = Self { text, found };
        for (noun, compound) in COMPOUNDS {
            let places = sentence.places(All).flat_map(|all| {
                let nouns = sentence.places(noun).filter(|noun| sentence.qualifies(all, noun));
                nouns.map(|noun| (compound, all.start.min(noun.start)..all.end.max(noun.end)))
            });
            let places = Vec::from_iter(places);
            sentence.found.extend(places);
        }
        sentence
    }

    pub fn has(&self, tag: Tag) -> bool {
        self.places(tag).next().is_some()
    }

    pub fn topics(&self) -> Topics {
        let has_any = |tags: &[Tag]| tags.iter().any(|tag| self.has(*tag));
        let whole = self.found.iter().filter_map(|(tag, _)| match tag {
            Whole(topic) => Some(*topic),
            _ => None,
        });
        let implied = IMPLIED.into_iter().filter(|(tags, _)| has_any(tags));
        let paired = PAIRS.into_iter().filter(|(verbs, noun, _)| self.acts_on(verbs, *noun));
        // Its name is too long, and too varied, to stand right beside the verb.
        let changes_two_factor = self.has(TwoFactor) && has_any(&[Enable, DELETE, Reset]);
        (whole.chain(implied.map(|(_, topic)| topic)).chain(paired.map(|(.., topic)| topic)))
            .chain(changes_two_factor.then_some(Topic::ChangeTwoFactor))
            .collect()
    }

    /// Whether it has nothing but verbs, answers and fillers.
    pub fn is_all_verbs(&self) -> bool {
        let is_verb = |tag: &Tag| match tag {
            Whole(topic) => matches!(topic, Topic::Delete | Topic::Proceed | Topic::Yes),
            _ => {
                matches!(tag, Erase | Reset | Clear | Leave | Transfer | Enable | Cancel | All)
            }
        };
        let verbs = || self.found.iter().filter(|(tag, _)| is_verb(tag));
        let rest = self.text.char_indices().map(|(at, letter)| {
            if verbs().any(|(_, place)| place.contains(&at)) { ' ' } else { letter }
        });
        let rest = String::from_iter(rest);
        rest.split_whitespace().all(|word| is_filler(word) || ["it", "now", "する"].contains(&word))
    }

    fn places(&self, wanted: Tag) -> impl Iterator<Item = &Range<usize>> {
        self.found.iter().filter(move |(tag, _)| *tag == wanted).map(|(_, place)| place)
    }

    fn acts_on(&self, verbs: &[Tag], noun: Tag) -> bool {
        self.places(noun).filter(|place| self.is_the_object(noun, place)).any(|object| {
            let mut places = self.found.iter().filter(|(tag, _)| verbs.contains(tag));
            places.any(|(verb, place)| self.governs(*verb, place, noun, object))
        })
    }

    fn governs(&self, verb: Tag, at: &Range<usize>, noun: Tag, object: &Range<usize>) -> bool {
        let between = self.between(object, at);
        let has = |list: &str| between.split(' ').any(|word| list.split(' ').any(|it| it == word));
        // "The workspace and all its projects will be deleted."
        let heads_a_list = verb == Erased && between.starts_with("and ");
        // "Delete Acme workspace". Before "team" or "site", one word is too often something else.
        let is_named = at.start < object.start
            && WORKSPACE_WORDS.contains(&self.text[object.clone()].trim())
            && between.split(' ').filter(|word| !is_filler(word)).count() == 1
            && !has(PREPOSITIONS);
        // One leaves from a team, but what is removed from it is something else.
        let is_a_place =
            !matches!(verb, Exit | Leave) && (has(FROM) || (noun == Workspace && has(OF)));
        (heads_a_list || is_named || self.adjoin(object, at))
            && !is_a_place
            && !self.overlap(object, at)
    }

    /// Whether the noun is meant as a whole, and is not narrowed by the words beside it.
    fn is_the_object(&self, noun: Tag, place: &Range<usize>) -> bool {
        let touches = |other: &&Range<usize>| self.between(place, other).is_empty();
        let follows = |tag| self.places(tag).filter(touches).any(|it| it.end > place.end);
        let precedes = |tag| self.places(tag).filter(touches).any(|it| it.start < place.start);
        match noun {
            Workspace | Subscription | Email => !follows(Part) && !precedes(From),
            Everything | AllKeys => {
                let is_wide = [Workspace, Account, System].into_iter().any(|tag| self.has(tag));
                !follows(Part) && (is_wide || !follows(Within))
            }
            _ => true,
        }
    }

    /// "All" may have a few other words before its noun, as in "all workspace data".
    fn qualifies(&self, all: &Range<usize>, noun: &Range<usize>) -> bool {
        let mut owners =
            self.places(Workspace).chain(self.places(Account)).chain(self.places(System));
        self.adjoin(all, noun) || owners.any(|it| self.adjoin(all, it) && self.adjoin(it, noun))
    }

    /// Whether nothing but words such as "my" and "the" lies between two places.
    fn adjoin(&self, one: &Range<usize>, other: &Range<usize>) -> bool {
        self.between(one, other).split_whitespace().all(is_filler)
    }

    /// Without spaces, a verb may seem to be made of the ends of two other words.
    fn overlap(&self, one: &Range<usize>, other: &Range<usize>) -> bool {
        let shared = self.text.get(one.start.max(other.start)..one.end.min(other.end));
        shared.is_some_and(|shared| !shared.trim().is_empty())
    }

    fn between(&self, one: &Range<usize>, other: &Range<usize>) -> &str {
        self.text.get(one.end.min(other.end)..one.start.max(other.start)).unwrap_or("").trim()
    }
}

/// In a script without spaces, several fillers may run together.
fn is_filler(word: &str) -> bool {
    let fillers = || LEXICON.fillers.iter().map(String::as_str);
    if !word.starts_with(is_unspaced) {
        return fillers().any(|filler| filler == word);
    }
    let mut rest = word;
    while let Some(shorter) = fillers().find_map(|filler| rest.strip_prefix(filler)) {
        rest = shorter;
    }
    rest.is_empty()
}

/// Whether a word for leaving has no object: it stands alone in its part of a name or a path, as in
/// "Salir (ana)", or it ends a question. "Salir del juego" and "Barang keluar" are something else.
pub(super) fn is_bare_exit(text: &str) -> bool {
    let is_question = text.trim_end().ends_with(['?', '？', '؟']);
    text.split(['(', ')', '（', '[', '|', '·', ',', ':', '/', '?', '#', '.']).any(|part| {
        let sentence = Sentence::of(part);
        sentence.places(Exit).any(|place| {
            let (before, after) = (&sentence.text[..place.start], &sentence.text[place.end..]);
            // Beside another script, Latin letters are a user's name or an icon's.
            let is_latin = sentence.text[place.clone()].is_ascii();
            let is_noise = |word: &str| {
                (!is_latin && word.is_ascii())
                    || ["吗", "嗎"].contains(&word)
                    || MARKUP.split(' ').any(|markup| markup == word)
            };
            after.split_whitespace().all(is_noise)
                && (is_question || before.split_whitespace().all(is_noise))
        })
    })
}
