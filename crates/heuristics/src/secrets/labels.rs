//! What the words before a value say about it: a label on a page, or a name in a URL.

use super::MARK;

/// How a word that names a secret ends.
const SECRET_WORDS: [&str; 20] = [
    "token",
    "secret",
    "password",
    "passwd",
    "passphrase",
    "apikey",
    "accesskey",
    "bearer",
    "jwt",
    "authorization",
    "credential",
    "passwort",
    "contraseña",
    "jeton",
    "токен",
    "пароль",
    "令牌",
    "密钥",
    "トークン",
    "토큰",
];
const KEY_WORDS: [&str; 8] =
    ["key", "schlüssel", "clé", "clave", "chave", "chiave", "ключ", "apiキー"];
/// Before "key", these make it a secret for certain.
const SECRET_KEYS: [&str; 10] = [
    "api",
    "access",
    "secret",
    "private",
    "license",
    "licence",
    "signing",
    "encryption",
    "master",
    "auth",
];
/// Before "key", these make it an id.
const PLAIN_KEYS: [&str; 12] = [
    "primary",
    "foreign",
    "unique",
    "duplicate",
    "same",
    "cache",
    "public",
    "idempotency",
    "partition",
    "sort",
    "row",
    "object",
];
/// These name a secret as the name of a cookie or a parameter, and anything at all in prose.
const PARAMETERS: [&str; 13] = [
    "session",
    "sessionid",
    "jsessionid",
    "phpsessid",
    "sid",
    "auth",
    "sig",
    "signature",
    "hmac",
    "code",
    "ticket",
    "invite",
    "magic",
];
const ID_WORDS: [&str; 13] = [
    "id",
    "uid",
    "uuid",
    "guid",
    "commit",
    "sha",
    "hash",
    "checksum",
    "digest",
    "fingerprint",
    "ref",
    "rev",
    "version",
];
/// In a path, what follows a segment with one of these words lets its holder in.
const LINK_WORDS: [&str; 18] = [
    "magic",
    "magiclink",
    "token",
    "login",
    "signin",
    "auth",
    "sso",
    "invite",
    "invitation",
    "join",
    "reset",
    "verify",
    "confirm",
    "activate",
    "unsubscribe",
    "share",
    "access",
    "secret",
];
/// How many bytes before a value its label may start. A guess: about a short sentence.
const MAX_LABEL: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Label {
    /// `Token:`, `api_key=`
    Secret,
    /// `Key:`, which may be a secret or an id.
    Key,
    /// `sid=`, `code=`
    Parameter,
    /// `Commit`, `orderId=`
    Id,
    /// A secret is spoken of, but not in the last word: `Your token for staging:`
    Nearby,
    None,
}

impl Label {
    /// Of whatever comes right after this text.
    pub fn ending(text: &str) -> Self {
        let near = &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_LABEL))..];
        // A mark is no label, and the label before it is used up.
        let mut words = words_of(near.rsplit(MARK).next().unwrap_or(near));
        words.pop_if(|last| ["is", "was", "value"].contains(&last.as_str()));
        let mut backwards = words.iter().rev().map(String::as_str);
        let (last, before) = (backwards.next().unwrap_or(""), backwards.next().unwrap_or(""));
        if is_secret_word(last) || (KEY_WORDS.contains(&last) && SECRET_KEYS.contains(&before)) {
            Self::Secret
        } else if KEY_WORDS.contains(&last) {
            if PLAIN_KEYS.contains(&before) { Self::Id } else { Self::Key }
        } else if PARAMETERS.contains(&last) || (before, last) == ("session", "id") {
            Self::Parameter
        } else if ID_WORDS.contains(&last) {
            Self::Id
        } else if words
            .iter()
            .map(|word| word.trim_end_matches('s'))
            .any(|word| is_secret_word(word) || KEY_WORDS.contains(&word))
        {
            Self::Nearby
        } else {
            Self::None
        }
    }

    pub fn speaks_of_a_secret(self) -> bool {
        matches!(self, Self::Secret | Self::Key | Self::Nearby)
    }
}

/// Such as `magic-link` or `resetPassword`.
pub(super) fn is_link_segment(segment: &str) -> bool {
    let words = words_of(segment);
    segment != MARK
        && words.len() <= 3
        && (words.iter().chain([&words.concat()])).any(|word| LINK_WORDS.contains(&word.as_str()))
}

fn is_secret_word(word: &str) -> bool {
    SECRET_WORDS.iter().any(|end| word.ends_with(end))
}

/// In lower case, and split at the humps of camel case too.
fn words_of(text: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for letter in text.chars() {
        let is_hump = previous.is_lowercase() && letter.is_uppercase();
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if previous.is_alphanumeric() && !is_hump => {
                word.extend(letter.to_lowercase());
            }
            _ => words.push(letter.to_lowercase().collect()),
        }
        previous = letter;
    }
    words
}
