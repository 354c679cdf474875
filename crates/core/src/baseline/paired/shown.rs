//! What a build shows after a step, without what never counts: dates, origins and generated ids.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashSet;

use super::Rules;
use crate::Fingerprint;
use crate::baseline::lines::{has_words, kind_of, without_numbers};
use crate::baseline::placeholders::{DATE, DURATION};
use crate::baseline::tours::{Listing, MAX_ROW};
use crate::baseline::{Description, ID, Masks, WILDCARD};
use crate::screen::mask;

/// Shorter runs of letters and digits are often names, such as `h264` and `1080p`.
const MIN_ID: usize = 7;
/// Fewer rows are back to front by chance more than one time in 24.
const MIN_ROWS_REVERSED: usize = 4;

/// Matches a server on this machine, a short duration, the hash in a file's name, or a word with a digit.
static INCIDENTAL: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pattern = [
        r"(?<origin>(?:https?(?:://|%3A%2F%2F))?(?:localhost|127\.0\.0\.1|\[::1\])(?::|%3A)\d+)",
        r"(?<duration>\b\d[\d.,]* ?[nµμm]s\b)",
        r"(?<uuid>\b[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\b)",
        r"(?<before>[.-])(?<hash>[[:word:]]{8,})(?<extension>\.[[:alpha:]][[:alnum:]]{1,4}\b)",
        r"\b[[:alpha:]]*\d[[:alnum:]]*\b",
    ];
    Regex::new(&pattern.join("|")).ok()
});

#[derive(Clone, Default)]
pub(super) struct Shown {
    pub listing: Listing,
    /// The step's writes and failed reads, each as a line.
    pub requests: Vec<String>,
    /// The step has sent data that outlasts a reset.
    pub has_left_data: bool,
    /// Equal for screens with the same route and the same actions.
    pub state: Fingerprint,
}

impl Shown {
    /// For a step that has led to no screen.
    pub fn outcome(line: String) -> Self {
        let description = Description { lines: vec![line], ..Description::default() };
        Self { listing: Listing::of(&description, str::to_owned), ..Self::default() }
    }

    pub fn route(&self) -> &str {
        self.listing.lines.first().map_or("", |line| &line.text)
    }

    /// Whether one has more rows than the other, and more of those that have words besides their
    /// controls. A menu's rows have none.
    pub fn has_other_records_than(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|shown| {
            let lengths = shown.listing.row_lengths();
            let texts = shown.listing.lines.iter().filter(|line| kind_of(&line.text) == "text");
            let records = texts.flat_map(|line| &line.rows).filter(|row| lengths[row] <= MAX_ROW);
            (FxHashSet::from_iter(records).len(), lengths.len())
        });
        ours.0 != theirs.0 && ours.0.cmp(&theirs.0) == ours.1.cmp(&theirs.1)
    }

    /// Whether its rows show ids or dates, by which each server may sort the same records otherwise.
    pub fn lists_ids_or_dates(&self) -> bool {
        let mut listed = self.listing.lines.iter().filter(|line| !line.rows.is_empty());
        listed.any(|line| line.text.contains(ID) || line.text.contains(DATE))
    }

    /// Whether the other shows one of its lists back to front, which chance seldom does.
    pub fn has_a_list_reversed_in(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|shown| {
            let mut lists = BTreeMap::<usize, BTreeMap<usize, String>>::new();
            for line in &shown.listing.lines {
                for (list, row) in &line.rows {
                    lists.entry(*list).or_default().entry(*row).or_default().push_str(&line.text);
                }
            }
            lists
        });
        ours.values().zip(theirs.values()).any(|(ours, theirs)| {
            ours.len() >= MIN_ROWS_REVERSED
                && ours != theirs
                && ours.values().eq(theirs.values().rev())
        })
    }

    /// How many lines it has, and how many of them the masks hide.
    pub fn count_masked(&self) -> (u64, u64) {
        let lines = self.listing.lines.iter().map(|line| &line.text);
        let lines = lines.filter(|line| !["route", "title"].contains(&kind_of(line)));
        lines.fold((0, 0), |(all, masked), line| {
            (all + 1, masked + u64::from(line.contains(WILDCARD) && !has_words(line)))
        })
    }
}

pub(super) struct Normaliser<'a> {
    pub masks: &'a Masks,
    pub rules: Rules,
}

impl Normaliser<'_> {
    pub fn screen(&self, description: &Description, is_after_a_hover: bool) -> Shown {
        let mut listing = Listing::of(description, |line| self.line(line));
        // After any other step, whether a tooltip has appeared yet is a race.
        listing.retain(|line| is_after_a_hover || kind_of(&line.text) != "tooltip");
        let route = listing.lines.first().map(|line| without_numbers(&line.text));
        let keys = description.keys.iter().flatten();
        let state =
            keys.fold(Fingerprint::of(&route.unwrap_or_default()), |it, key| it.and_text(key));
        let requests = description.requests.iter().map(|it| self.line(&format!("sends {it}")));
        Shown { listing, requests: requests.collect(), has_left_data: false, state }
    }

    pub fn line(&self, line: &str) -> String {
        // A server's records were made at other times in each build. Without one, only a clock differs.
        let shows_a_clock =
            || line.as_bytes().windows(3).any(|it| matches!(it, [b'0'..=b'9', b':', b'0'..=b'5']));
        let mut line = match self.rules.are_files && !shows_a_clock() {
            true => self.masks.by_user(line),
            false => self.masks.for_recording(line),
        };
        // A build marks its own origin so, and may link to the other's.
        for origin in self.rules.origins.iter().map(String::as_str).chain(["<app>"]) {
            if line.contains(origin) {
                line = line.replace(origin, "");
            }
        }
        INCIDENTAL.iter().fold(line, |line, regex| regex.replace_all(&line, placeholder).into())
    }
}

fn placeholder(found: &Captures) -> String {
    let has = |name| found.name(name).is_some();
    match &found[0] {
        _ if has("origin") => String::new(),
        _ if has("duration") => DURATION.into(),
        _ if has("uuid") => ID.into(),
        name if has("hash") && mask::is_written_by_hand(&found["hash"]) => name.into(),
        _ if has("hash") => format!("{}{ID}{}", &found["before"], &found["extension"]),
        word if is_generated(word) => ID.into(),
        word => word.into(),
    }
}

/// A name has its digits at one end, as in `invoice2024` and `100percent`. In a hash they may be so by chance.
fn is_generated(word: &str) -> bool {
    let letters = word.trim_matches(|letter: char| letter.is_ascii_digit());
    let is_hexadecimal = word.bytes().all(|byte| byte.is_ascii_hexdigit());
    word.len() >= MIN_ID
        && !letters.is_empty()
        && (is_hexadecimal || letters.contains(char::is_numeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_incidental_to_a_build_is_masked() {
        let masks = Masks::new(&[]).unwrap();
        let rules = Rules { origins: vec!["https://shop.test".into()], ..Rules::default() };
        let normaliser = Normaliser { masks: &masks, rules };
        let are_alike = |one: &str, other: &str| normaliser.line(one) == normaliser.line(other);
        for (one, other) in [
            ("link \"a\" -> https://shop.test/cart", "link \"a\" -> /cart"),
            ("text At http://localhost:3000/a", "text At <app>/a"),
            ("link \"a\" -> /terms-B4xkQz_p.pdf", "link \"a\" -> /terms-DgHqWtZr.pdf"),
            ("text Commit 3fa9c01b2d", "text Commit 9812734abc"),
            ("text Made in 12ms", "text Made in 9 ms"),
        ] {
            assert!(are_alike(one, other), "{one}");
        }
        for (one, other) in [
            ("link \"a\" -> /terms-business.pdf", "link \"a\" -> /terms-personal.pdf"),
            ("text Total 1234567", "text Total 1234568"),
            ("text Cook for 30s", "text Cook for 45s"),
            ("text See invoice1999", "text See invoice1998"),
        ] {
            assert!(!are_alike(one, other), "{one}");
        }
    }
}
