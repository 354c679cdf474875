//! Brings names, paths and identifiers to one spelling.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Lower-case words without accents, with one space between them and at both ends: `btnSignOut`
/// gives `" btn sign out "`.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return split(text.chars());
    }
    split(text.nfkd().filter(|letter| !is_ornament(*letter)).nfc())
}

/// Chinese and Japanese have no spaces, and Korean joins endings to its words.
pub(super) fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// Accents, soft hyphens, joiners, Arabic vowel signs and the Hindi nukta, which writers may omit.
fn is_ornament(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{640}' | '\u{64b}'..='\u{65f}')
        || matches!(letter, '\u{93c}' | '\u{200c}' | '\u{200d}')
}

fn split(letters: impl Iterator<Item = char>) -> String {
    let mut folded = String::from(" ");
    let mut letters = letters.peekable();
    let mut last = ' ';
    while let Some(letter) = letters.next() {
        let is_in_word = letter.is_alphanumeric() || is_combining_mark(letter);
        let is_break = !is_in_word || begins_word(last, letter, letters.peek().copied());
        if is_break && !folded.ends_with(' ') {
            folded.push(' ');
        }
        for lower in letter.to_lowercase().filter(|_| is_in_word) {
            match lower {
                'ß' => folded.push_str("ss"),
                'æ' => folded.push_str("ae"),
                'ø' => folded.push('o'),
                'ł' => folded.push('l'),
                'ı' => folded.push('i'),
                _ => folded.push(lower),
            }
        }
        last = letter;
    }
    if !folded.ends_with(' ') {
        folded.push(' ');
    }
    folded
}

fn begins_word(last: char, letter: char, next: Option<char>) -> bool {
    let is_hump =
        letter.is_uppercase() && (last.is_lowercase() || next.is_some_and(char::is_lowercase));
    is_hump || last.is_numeric() != letter.is_numeric() || is_unspaced(last) != is_unspaced(letter)
}
