//! Takes out of text what varies from one visit to the next: counts, clocks and random ids.

/// A minifier's names are no longer than this, and differ from build to build.
pub const MAX_MINIFIED_NAME: usize = 3;
/// A number after one of these words is a count, where `Step 2` is a name.
const COUNT_WORDS: &[&str] = &[
    "count", "counter", "counted", "clicks", "clicked", "items", "likes", "points", "score",
    "seconds", "tick", "ticks", "time", "total", "uptime", "value", "visits", "votes", "is",
];

/// The words alone, so that `Cart`, `Cart (3)` and `Cart (12)` are one name.
pub fn words(text: &str) -> String {
    let mut kept: Vec<&str> = Vec::new();
    let mut after_number = false;
    for chunk in text.split_whitespace() {
        let varies = tokens(chunk).any(looks_generated);
        if !varies {
            // "1 item" and "2 items", or "9:59 AM" and "12:00 PM".
            let word = if after_number { chunk.trim_end_matches('s') } else { chunk };
            let is_meridiem = ["am", "pm"].iter().any(|half| word.eq_ignore_ascii_case(half));
            kept.extend((!(after_number && is_meridiem)).then_some(word));
        } else if !chunk.is_ascii() {
            // Scripts without spaces keep their words.
            let runs = chunk.split(|letter: char| letter.is_ascii() || letter.is_numeric());
            kept.extend(runs.filter(|run| !run.is_empty()));
        } else {
            kept.extend(tokens(chunk).next().and_then(stem));
        }
        after_number = varies;
    }
    kept.join(" ")
}

/// Like [`words`], but keeps a number that names a place, as in `Step 2` or `Page 3 of 7`.
pub fn heading(text: &str) -> String {
    let chunks: Vec<&str> = text.split_whitespace().collect();
    let place = chunks.windows(2).enumerate().find_map(|(index, pair)| {
        let number = pair[1].split('/').next()?.trim_end_matches(['.', ':', ',']);
        let is_label = pair[0].chars().all(char::is_alphabetic)
            && !COUNT_WORDS.contains(&pair[0].to_lowercase().as_str());
        let counts_next = chunks.get(index + 2).is_some_and(|next| {
            pair[1] == number && *next != "of" && next.starts_with(char::is_lowercase)
        });
        (is_label && is_small_number(number) && !counts_next).then_some(number)
    });
    match place {
        Some(number) => format!("{} {number}", words(text)),
        None => words(text),
    }
}

/// The text with its small numbers, but without clocks, dates and ids.
pub fn noise(text: &str) -> String {
    let is_stable = |chunk: &&str| {
        let mut varying = tokens(chunk).filter(|token| looks_generated(token));
        varying.next().is_none_or(is_small_number) && varying.next().is_none()
    };
    text.split_whitespace().filter(is_stable).collect::<Vec<_>>().join(" ")
}

/// A path with `*` for each record's id, so that `/orders/17` and `/orders/18` are one route.
pub fn route(path: &str) -> String {
    // An activity's name holds no id, whatever digits it has.
    let is_class = |(_, name): (&str, &str)| name.starts_with(char::is_uppercase);
    if !path.contains(['/', ':']) && path.rsplit_once('.').is_some_and(is_class) {
        return path.into();
    }
    let is_id = |segment: &str| {
        let is_opaque =
            |token: &str| token.len() >= 6 && looks_generated(token) && stem(token).is_none();
        (!segment.is_empty() && segment.bytes().all(|byte| byte.is_ascii_digit()))
            || tokens(segment).any(is_opaque)
    };
    let segments = path.split('/').map(|segment| if is_id(segment) { "*" } else { segment });
    segments.collect::<Vec<_>>().join("/")
}

/// Whether an id or class name was probably written by a person, and so will be there next time.
pub fn is_written_by_hand(identifier: &str) -> bool {
    let is_word = |token: &str| {
        let capitals = token.chars().filter(char::is_ascii_uppercase).count();
        !looks_generated(token) && capitals * 3 <= token.len() && is_pronounceable(token)
    };
    identifier.starts_with(char::is_alphabetic) && tokens(identifier).all(is_word)
}

/// Random letters seldom are. Short words get the benefit of the doubt, as `btn` and `svg` need.
fn is_pronounceable(token: &str) -> bool {
    let is_odd = |pair: &&[u8]| {
        let is_consonant = |letter: &u8| letter.is_ascii_lowercase() && !b"aeiouy".contains(letter);
        let blends = b"lnrsw".contains(&pair[0])
            || b"hlrst".contains(&pair[1])
            || pair[0] == pair[1]
            || *pair == b"ck";
        let is_rare = pair.iter().any(|letter| b"jqvxz".contains(letter));
        pair.iter().all(is_consonant) && (is_rare || !blends)
    };
    // Odd pairs also occur where words were joined, as in `navbar`.
    token.len() <= 5
        || token.as_bytes().windows(2).filter(is_odd).count() <= token.len().div_ceil(8)
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|token| !token.is_empty())
}

fn looks_generated(token: &str) -> bool {
    let is_vowel = |letter: char| "aeiouy".contains(letter);
    let longest_cluster = token.split(is_vowel).map(str::len).max().unwrap_or(0);
    let is_lowercase = token.bytes().all(|byte| byte.is_ascii_lowercase());
    token.contains(char::is_numeric)
        || (is_lowercase && longest_cluster >= 6)
        || (token.len() >= 8 && token.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// The word that a token starts with, if all that follows is a small number: `page` of `page2`.
fn stem(token: &str) -> Option<&str> {
    let word = token.trim_end_matches(char::is_numeric);
    let is_plain = word.len() >= 3 && token.len() - word.len() <= 2 && !looks_generated(word);
    is_plain.then_some(word)
}

fn is_small_number(token: &str) -> bool {
    (1..=2).contains(&token.len()) && token.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_clocks_and_ids_leave_the_words() {
        for (one, other) in [
            ("Cart", "Cart (12)"),
            ("1 item left", "2 items left"),
            ("Now 11:59:59 AM", "Now 12:00:00 PM"),
            ("Order 9f3c2ab1", "Order 550e8400-e29b-41d4-a716-446655440000"),
            ("Ticket k3j9x2", "Ticket qwrtzp"),
            ("残り3件", "残り12件"),
        ] {
            assert_eq!(words(one), words(other));
        }
        assert_ne!(words("Save"), words("Saved"));
        assert_ne!(words("+"), words("-"));
        assert_ne!(words("残り3件"), words("合計3件"));
    }

    #[test]
    fn a_heading_keeps_the_number_of_a_place_but_not_a_count() {
        for place in ["Step {}", "Page {} of 7", "Step {}: details", "Question {}/9"] {
            assert_ne!(heading(&place.replace("{}", "1")), heading(&place.replace("{}", "2")));
        }
        for count in ["Count: {}", "Score {}", "Saved {} times", "{} results", "At 10:0{}"] {
            assert_eq!(heading(&count.replace("{}", "1")), heading(&count.replace("{}", "2")));
        }
    }

    #[test]
    fn noise_keeps_small_numbers_only() {
        assert_eq!(noise("Count: 3 at 10:15:03 for a81f on 2026-01-02"), "Count: 3 at for on");
    }

    #[test]
    fn routes_lose_ids_but_keep_numbered_pages() {
        assert_eq!(route("/orders/17/edit"), "/orders/*/edit");
        assert_eq!(route("/#/user/550e8400-e29b-41d4-a716-446655440000"), "/#/user/*");
        assert_eq!(route("/v2/index2.html"), "/v2/index2.html");
        assert_eq!(route("com.k9mail.Main2Activity"), "com.k9mail.Main2Activity");
    }

    #[test]
    fn generated_identifiers_are_spotted() {
        for id in ["save-button", "zoomIn", "tool_rect", "navbar", "checkbox", "btn-dropdown"] {
            assert!(is_written_by_hand(id), "{id}");
        }
        for id in [
            ":r1:",
            "ember412",
            "css-1x2y3z",
            "sc-bdVaJaQx-kXyZ",
            "_hidden",
            "css-cevmwvyx",
            "mdiqlhzl",
            "",
        ] {
            assert!(!is_written_by_hand(id), "{id}");
        }
    }
}
