//! Cookies and web storage, in the form of Playwright's storage state.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::Error;

/// The `expires` of a cookie that ends with the browser.
const SESSION: f64 = -1.0;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StorageState {
    pub cookies: Vec<Cookie>,
    pub origins: Vec<OriginStorage>,
}

/// The DevTools protocol's cookies have these fields too.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// With a leading dot it covers subdomains, and without one only this host.
    pub domain: String,
    #[serde(default = "root")]
    pub path: String,
    /// Seconds since 1970, or -1 for a session cookie.
    #[serde(default = "session", deserialize_with = "seconds_or_null")]
    pub expires: f64,
    #[serde(default)]
    pub http_only: bool,
    #[serde(default)]
    pub secure: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub same_site: Option<String>,
    /// The top-level site under which alone it is sent, if it was set as `Partitioned`.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "site_of_key")]
    pub partition_key: Option<String>,
    /// Whether it was set in a frame of another site. Chromium partitions by that too.
    #[serde(default, rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    pub has_cross_site_ancestor: Option<bool>,
}

impl Cookie {
    /// A session cookie for every path of the host.
    pub(crate) fn for_session(name: String, value: String, host: &str) -> Self {
        Self {
            // Browsers refuse these names otherwise.
            secure: name.starts_with("__Secure-") || name.starts_with("__Host-"),
            name,
            value,
            domain: host.into(),
            path: root(),
            expires: SESSION,
            http_only: false,
            same_site: None,
            partition_key: None,
            has_cross_site_ancestor: None,
        }
    }

    /// Whether setting one would replace the other.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        (&self.name, &self.domain, &self.path) == (&other.name, &other.domain, &other.path)
            && self.partition_key == other.partition_key
            && self.has_cross_site_ancestor == other.has_cross_site_ancestor
    }
}

/// A file may also hold the key as the DevTools protocol has it, as an object.
fn site_of_key<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let key = Value::deserialize(deserializer)?;
    Ok(key.get("topLevelSite").unwrap_or(&key).as_str().map(str::to_owned))
}

fn root() -> String {
    "/".into()
}

fn session() -> f64 {
    SESSION
}

/// The protocol writes a date that JSON cannot hold as null.
fn seconds_or_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(SESSION))
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OriginStorage {
    pub origin: String,
    #[serde(default)]
    pub local_storage: Vec<Item>,
    /// Not in Playwright's own files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub session_storage: Vec<Item>,
    /// Each is a `SavedDatabase` of page/storage.js.
    #[serde(default, rename = "indexedDB", skip_serializing_if = "Vec::is_empty")]
    pub databases: Vec<Value>,
}

impl OriginStorage {
    /// The number of items and databases.
    pub fn count(&self) -> usize {
        self.local_storage.len() + self.session_storage.len() + self.databases.len()
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    pub value: String,
}

impl StorageState {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bad = |reason: String| Error::BadStorageState { path: path.into(), reason };
        let bytes = fs::read(path).map_err(|error| bad(error.to_string()))?;
        let text = str::from_utf8(&bytes).map_err(|_| bad("it is not UTF-8 text".into()))?;
        Self::parse(text.trim_start_matches('\u{FEFF}')).map_err(bad)
    }

    fn parse(text: &str) -> Result<Self, String> {
        let json: Value =
            serde_json::from_str(text).map_err(|error| format!("it is not JSON: {error}"))?;
        if json.get("cookies").or(json.get("origins")).is_none() {
            return Err("it has neither \"cookies\" nor \"origins\"".into());
        }
        serde_json::from_str(text).map_err(|error| match error.to_string() {
            message if message.starts_with("missing field") => message,
            // The other messages quote the value.
            _ => format!(
                "the value at line {} column {} has the wrong type",
                error.line(),
                error.column()
            ),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.cookies.is_empty() && self.origins.is_empty()
    }

    /// Replaces all that was stored for its origin.
    pub(crate) fn replace_storage(&mut self, new: OriginStorage) {
        self.origins.retain(|old| old.origin != new.origin);
        self.origins.push(new);
    }

    /// Replaces an earlier cookie of the same name.
    pub(crate) fn add_cookie(&mut self, new: Cookie) {
        self.cookies.retain(|old| !old.is_same_as(&new));
        self.cookies.push(new);
    }

    pub(crate) fn add_storage(&mut self, mut new: OriginStorage) {
        let Some(old) = self.origins.iter_mut().find(|old| old.origin == new.origin) else {
            return self.origins.push(new);
        };
        for (old, new) in [
            (&mut old.local_storage, &mut new.local_storage),
            (&mut old.session_storage, &mut new.session_storage),
        ] {
            old.retain(|old| new.iter().all(|new| new.name != old.name));
            old.append(new);
        }
        old.databases.retain(|old| new.databases.iter().all(|new| new["name"] != old["name"]));
        old.databases.append(&mut new.databases);
    }
}
