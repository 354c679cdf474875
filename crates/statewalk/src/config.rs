//! statewalk.toml, whose keys are the names of the flags. A flag wins over its key.
//!
//! [`Config`] holds the keys of every target. A driver reads its own with [`Config::keys`].

use std::fmt::Display;
use std::fs;
use std::num::NonZeroU64;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use serde::de::{self, DeserializeOwned, Error as _, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Value;
use toml::de::{DeTable, DeValue};

use crate::exit::Error;

pub const DEFAULT_FILE: &str = "statewalk.toml";
pub const MAX_SPAN: Duration = Duration::from_secs(365 * 24 * 60 * 60);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Config {
    pub time: Option<Parsed<Span>>,
    pub actions: Option<NonZeroU64>,
    pub seed: Option<u64>,
    pub out: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub markdown: Option<PathBuf>,
    pub mask: Texts,
    #[serde(skip)]
    path: PathBuf,
    #[serde(skip)]
    text: String,
}

impl Config {
    /// Checks only the shared keys. `Registry::load_config` checks all.
    pub(crate) fn read(named: Option<&Path>) -> Result<Self, Error> {
        let path = match named {
            None if !Path::new(DEFAULT_FILE).exists() => return Ok(Self::default()),
            named => named.unwrap_or(Path::new(DEFAULT_FILE)),
        };
        let mut file = Self { path: path.into(), ..Self::default() };
        let bytes = fs::read(path)
            .map_err(|error| file.bad(&format!("{error}. Check the path given to --config")))?;
        file.text = String::from_utf8(bytes)
            .map_err(|_| file.bad("it is not UTF-8 text. Save it as UTF-8"))?;
        let mut config: Self = file.keys()?;
        let Self { out, baseline, junit, markdown, .. } = &mut config;
        for path in [out, baseline, junit, markdown].into_iter().flatten() {
            *path = file.folder().join(&path);
        }
        Ok(Self { path: file.path, text: file.text, ..config })
    }

    /// Its file, unless commands find that by themselves.
    pub fn named(&self) -> Option<&Path> {
        Some(self.path.as_path())
            .filter(|path| ![Path::new(""), Path::new(DEFAULT_FILE)].contains(path))
    }

    /// Paths in the file start from here, wherever the command is run.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Reads the keys that are fields of `T`, and passes over the others.
    pub fn keys<T: DeserializeOwned>(&self) -> Result<T, Error> {
        toml::from_str(&self.text).map_err(|error| self.bad_at(error.span(), error.message()))
    }

    /// Checks the values of the keys that are fields of `T`, and returns the names of those keys.
    pub fn declare<T: DeserializeOwned>(&self) -> Result<&'static [&'static str], Error> {
        let mut names: &[&str] = &[];
        _ = T::deserialize(FieldNames(&mut names));
        self.keys::<T>().map(|_| names)
    }

    pub(crate) fn refuse_keys_but(&self, known: &[String]) -> Result<(), Error> {
        let table = self.table();
        let Some(key) = table.keys().find(|key| !known.iter().any(|it| it == key.get_ref())) else {
            return Ok(());
        };
        let (name, known) = (key.get_ref(), known.join("`, `"));
        let cause = format!("unknown field `{name}`, expected one of `{known}`");
        Err(self.bad_at(Some(key.span()), &cause))
    }

    /// Whether the key has a text or a list that is not empty.
    pub(crate) fn has(&self, key: &str) -> bool {
        self.table().get(key).is_some_and(|value| match value.get_ref() {
            DeValue::String(text) => !text.is_empty(),
            DeValue::Array(list) => !list.is_empty(),
            _ => false,
        })
    }

    fn table(&self) -> DeTable<'_> {
        DeTable::parse(&self.text).map(|table| table.into_inner()).unwrap_or_default()
    }

    fn bad_at(&self, span: Option<Range<usize>>, cause: &str) -> Error {
        let before = span.and_then(|span| self.text.get(..span.start)).unwrap_or_default();
        self.bad(&format!("line {}: {cause}", before.matches('\n').count() + 1))
    }

    fn bad(&self, cause: &str) -> Error {
        Error::BadInput(format!("cannot use the config {:?}: {cause}", self.path))
    }
}

/// Serde tells the names of a struct's fields only to a deserializer. This one notes them, and fails.
struct FieldNames<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for FieldNames<'_> {
    type Error = de::value::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("there is nothing to read"))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// A value that is written as its flag's is, in quotes or as a bare number.
#[derive(Clone, Copy)]
pub struct Parsed<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        text.parse().map(Self).map_err(D::Error::custom)
    }
}

/// The key of a flag that repeats: one text, or a list of them. It may hold secrets, which serde's own
/// errors would quote.
#[derive(Default)]
pub struct Texts(pub Vec<String>);

impl<'de> Deserialize<'de> for Texts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let texts = match Value::deserialize(deserializer) {
            Ok(Value::String(text)) => Some(vec![text]),
            Ok(list) => list.try_into().ok(),
            Err(_) => None,
        };
        texts.map(Self).ok_or_else(|| {
            D::Error::custom("write a text in quotes, or a list of them in brackets")
        })
    }
}

/// A length of time that is not zero.
#[derive(Clone, Copy)]
pub struct Span(pub Duration);

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match humantime::parse_duration(text) {
            Ok(span) if (Duration::from_millis(1)..=MAX_SPAN).contains(&span) => Ok(Self(span)),
            Ok(_) => Err(format!("{text:?} is out of range: give between 1ms and a year")),
            Err(_) => Err(format!(
                "{text:?} is not a duration: write a number and a unit, such as 90s, 5m or 1h"
            )),
        }
    }
}

/// The flag's value if it was given, and otherwise the key's.
pub fn either<T>(flag: Option<T>, key: Option<Parsed<T>>) -> Option<T> {
    flag.or(key.map(|parsed| parsed.0))
}

/// The texts, and after them those of `more` that are not among them.
pub fn joined(mut texts: Vec<String>, more: &[String]) -> Vec<String> {
    for text in more {
        if !texts.contains(text) {
            texts.push(text.clone());
        }
    }
    texts
}

/// As [`either`], for a flag that repeats.
pub fn or_key<T>(flag: Vec<T>, key: Vec<T>) -> Vec<T> {
    if flag.is_empty() { key } else { flag }
}
