//! Brings names, paths and identifiers to one spelling.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Lower-case words without accents, with one space between them and at both ends: `btnSignOut`
/// gives `" btn sign out "`.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return split(text.chars());
    }
    split(text.nfkd().filter(|letter| !is_optional_mark(*letter)).nfc())
}

/// Chinese, Japanese, Thai and Lao have no spaces, and Korean joins endings to its words.
pub(crate) fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
        || matches!(letter, '\u{e00}'..='\u{eff}')
}

/// Accents, soft hyphens, joiners, Arabic and Hebrew vowel signs and the nukta, which writers may omit.
fn is_optional_mark(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{640}' | '\u{64b}'..='\u{65f}')
        || matches!(letter, '\u{591}'..='\u{5bd}' | '\u{5bf}'..='\u{5c7}' | '\u{93c}' | '\u{9bc}')
        || matches!(letter, '\u{200b}'..='\u{200d}' | '\u{fe0f}')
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
                'đ' => folded.push('d'),
                'ς' => folded.push('σ'),
                // Persian and Arabic keyboards have different forms of these.
                'ی' | 'ى' => folded.push('ي'),
                'ک' => folded.push('ك'),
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

/// What to search a folded text for. The spaces around a phrase make it match whole words only.
pub(crate) fn needle(phrase: &str) -> String {
    let folded = fold(phrase);
    if folded.chars().any(is_unspaced) { folded.trim().to_owned() } else { folded }
}
