//! Tells the tokens in cookies and storage from the app's other data, and renews only those.

use std::collections::BTreeMap;
use std::time::{SystemTime, UNIX_EPOCH};

use percent_encoding::percent_decode_str;
use serde_json::Value;
use statewalk_heuristics::auth::{names_a_session, names_a_token, names_an_expiry, names_data};
use statewalk_heuristics::secrets::{names_an_id, suspects_in};

use super::storage::StorageState;

/// Inside JSON, a shorter random string is likelier to be the id of a record. A guess.
const MIN_NAMELESS_TOKEN: usize = 20;
/// A longer list is the app's data, and searching it would slow each step. A guess.
const MAX_LIST_LENGTH: usize = 40;
/// How the location of a token in IndexedDB starts.
const DATABASE_PREFIX: &str = "database";

/// A cookie, a storage item or a field of the JSON in one, which may be part of a session.
#[derive(Clone, PartialEq)]
pub(crate) struct Token {
    /// Where it is kept. It stays the same when the token is renewed.
    pub location: String,
    pub(super) name: String,
    pub value: String,
    /// Its name says what it is, or it is hidden from scripts. Any other only looks random.
    pub is_certain: bool,
    /// It is a cookie whose time is over.
    pub has_expired: bool,
}

impl Token {
    pub fn secrets(&self) -> Vec<String> {
        suspects_in(&self.name, &self.value)
    }

    /// As in `{"session": "Advanced Kubernetes"}`, where the name alone is that of a token.
    pub fn is_prose(&self) -> bool {
        let is_word = |word: &str| {
            word.len() < MIN_NAMELESS_TOKEN && word.chars().skip(1).all(char::is_lowercase)
        };
        self.value.split(' ').all(is_word)
    }
}

/// One value that is kept in the browser.
struct Slot<'a> {
    location: String,
    name: &'a str,
    /// It is a field of some JSON.
    is_nested: bool,
    is_http_only: bool,
    /// As a cookie has it.
    expires: f64,
}

type Visit<'a> = dyn FnMut(&Slot, &mut Value) + 'a;

impl<'a> Slot<'a> {
    fn new(location: String, name: &'a str) -> Self {
        Self { location, name, is_nested: false, is_http_only: false, expires: -1.0 }
    }

    fn inner<'b>(&self, step: &str, name: &'b str) -> Slot<'b> {
        Slot { location: format!("{}/{step}", self.location), name, is_nested: true, ..*self }
    }

    fn token(&self, value: &Value) -> Option<Token> {
        let text = value.as_str().filter(|text| !["", "null", "undefined"].contains(text))?;
        let is_named = names_a_token(self.name);
        let looks_random = || {
            (!self.is_nested || (text.len() >= MIN_NAMELESS_TOKEN && !names_an_id(self.name)))
                && !text.contains(char::is_whitespace)
                && !names_data(self.name)
                && !suspects_in("", text).is_empty()
        };
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        (is_named || looks_random()).then(|| Token {
            location: self.location.clone(),
            name: self.name.into(),
            value: text.into(),
            is_certain: is_named || self.is_http_only || names_a_session(self.name),
            has_expired: (0.0..=now.as_secs_f64()).contains(&self.expires),
        })
    }

    /// Visits the text, or each value of the JSON that it holds.
    fn visit_text(&self, text: &mut String, visit: &mut Visit) {
        let is_escaped = text.starts_with("%7B") || text.starts_with("%5B");
        let plain = if is_escaped {
            percent_decode_str(text).decode_utf8_lossy()
        } else {
            text.as_str().into()
        };
        let parsed = plain.starts_with(['{', '[']).then(|| serde_json::from_str::<Value>(&plain));
        if let Some(Ok(mut json)) = parsed {
            let before = json.clone();
            self.visit_json(&mut json, visit);
            if json != before {
                *text = if is_escaped { escaped(&json.to_string()) } else { json.to_string() };
            }
        } else {
            let mut value = Value::String(std::mem::take(text));
            visit(self, &mut value);
            *text = if let Value::String(text) = value { text } else { value.to_string() };
        }
    }

    fn visit_json(&self, json: &mut Value, visit: &mut Visit) {
        match json {
            Value::String(text) => self.visit_text(text, visit),
            Value::Array(items) if items.len() > MAX_LIST_LENGTH => {}
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.inner(&index.to_string(), self.name).visit_json(item, visit);
                }
            }
            Value::Object(fields) => {
                // Playwright encodes a field as `{k: name, v: value}`.
                let encoded_name = fields.get("k").and_then(Value::as_str).map(str::to_owned);
                for (name, field) in fields {
                    let meant = encoded_name.as_deref().filter(|_| name == "v").unwrap_or(name);
                    self.inner(name, meant).visit_json(field, visit);
                }
            }
            _ => visit(self, json),
        }
    }
}

fn escaped(text: &str) -> String {
    percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC).to_string()
}

impl StorageState {
    pub(crate) fn tokens(&self) -> Vec<Token> {
        let mut tokens = Vec::new();
        self.clone().visit(&mut |slot, value| tokens.extend(slot.token(value)));
        tokens
    }

    pub(crate) fn has_token_in_a_database(&self) -> bool {
        self.tokens().iter().any(|token| token.location.starts_with(DATABASE_PREFIX))
    }

    /// Takes over the new values of the tokens that it has, and their expiry. What `newer` has
    /// added or removed, and all other data, is not taken. Returns whether a token was renewed.
    pub(crate) fn renew_from(&mut self, newer: &Self) -> bool {
        let mut values = BTreeMap::new();
        newer.clone().visit(&mut |slot, value| {
            if names_an_expiry(slot.name) || slot.token(value).is_some() {
                values.insert(slot.location.clone(), value.clone());
            }
        });
        let mut has_renewed = false;
        self.visit(&mut |slot, value| {
            let Some(new) = values.get(&slot.location).filter(|new| *new != value) else { return };
            let is_token = slot.token(value).is_some();
            if is_token || names_an_expiry(slot.name) {
                value.clone_from(new);
                has_renewed |= is_token;
            }
        });
        // A server may prolong a cookie and leave its value.
        for old in &mut self.cookies {
            let same =
                newer.cookies.iter().find(|new| new.is_same_as(old) && new.value == old.value);
            if let Some(new) = same {
                old.clone_from(new);
            }
        }
        has_renewed
    }

    fn visit(&mut self, visit: &mut Visit) {
        for cookie in &mut self.cookies {
            let mut location = format!("cookie {} {} {}", cookie.domain, cookie.path, cookie.name);
            location.extend(cookie.partition_key.iter().map(|site| format!(" under {site}")));
            let (is_http_only, expires) = (cookie.http_only, cookie.expires);
            Slot { is_http_only, expires, ..Slot::new(location, &cookie.name) }
                .visit_text(&mut cookie.value, visit);
        }
        for stored in &mut self.origins {
            let origin = &stored.origin;
            for (kind, items) in
                [("local", &mut stored.local_storage), ("session", &mut stored.session_storage)]
            {
                for item in items {
                    Slot::new(format!("{kind} {origin} {}", item.name), &item.name)
                        .visit_text(&mut item.value, visit);
                }
            }
            stored.databases.iter_mut().for_each(|each| visit_database(origin, each, visit));
        }
    }

    /// Its session cookies and tokens.
    pub(crate) fn secrets(&self) -> Vec<String> {
        let cookies = self.cookies.iter().map(|cookie| (&cookie.name, &cookie.value));
        let items = (self.origins.iter())
            .flat_map(|storage| storage.local_storage.iter().chain(&storage.session_storage))
            .map(|item| (&item.name, &item.value));
        let plain = cookies.chain(items).flat_map(|(name, value)| suspects_in(name, value));
        // These include the ones in IndexedDB.
        let tokens =
            self.tokens().into_iter().filter(|token| token.is_certain && !token.is_prose());
        plain.chain(tokens.flat_map(|token| token.secrets())).collect()
    }
}

fn visit_database(origin: &str, database: &mut Value, visit: &mut Visit) {
    fn list<'a>(json: &'a mut Value, name: &str) -> impl Iterator<Item = &'a mut Value> {
        json.get_mut(name).and_then(Value::as_array_mut).into_iter().flatten()
    }
    let name = database["name"].to_string();
    for store in list(database, "stores") {
        let location = format!("{DATABASE_PREFIX} {origin} {name} {}", store["name"]);
        let key_path = store["keyPath"].as_str().unwrap_or_default().to_owned();
        for (index, record) in list(store, "records").enumerate() {
            let key = record["key"].as_str().or(record["value"][&key_path].as_str());
            let key = key.map_or(index.to_string(), str::to_owned);
            let slot = Slot::new(format!("{location} {key}"), &key);
            for field in ["value", "valueEncoded"] {
                record.get_mut(field).into_iter().for_each(|json| slot.visit_json(json, visit));
            }
        }
    }
}
