//! The forms in which a secret turns up in URLs, messages and headers.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use url::form_urlencoded::byte_serialize;

const STRICT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
/// As by `encodeURIComponent`.
const COMPONENT: &AsciiSet =
    &STRICT.remove(b'!').remove(b'*').remove(b'\'').remove(b'(').remove(b')');
/// As by a browser, in each part of a URL.
const ANYWHERE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>');
const QUERY: &AsciiSet = &ANYWHERE.add(b'\'');
const PATH: &AsciiSet = &ANYWHERE.add(b'`').add(b'{').add(b'}').add(b'^').add(b'|');
/// A shorter piece of base64 would turn up by chance.
const MIN_PIECE: usize = 8;

pub(super) fn forms(secret: &str) -> Vec<String> {
    let quoted = Value::from(secret).to_string();
    let mut forms = vec![
        secret.to_owned(),
        quoted[1..quoted.len() - 1].to_owned(),
        byte_serialize(secret.as_bytes()).collect(),
        STANDARD.encode(secret),
    ];
    let sets = [STRICT, COMPONENT, ANYWHERE, QUERY, PATH];
    forms.extend(sets.map(|set| utf8_percent_encode(secret, set).to_string()));
    for engine in [STANDARD_NO_PAD, URL_SAFE_NO_PAD] {
        // Within a longer text it starts at any of three offsets, and its neighbours change its ends.
        let pieces = (0..3).filter_map(|offset| {
            let rest = secret.as_bytes().get(offset..)?;
            let mut piece = engine.encode(rest);
            piece.truncate(rest.len() * 4 / 3);
            Some(piece)
        });
        forms
            .extend(pieces.chain([engine.encode(secret)]).filter(|piece| piece.len() >= MIN_PIECE));
    }
    forms
}
