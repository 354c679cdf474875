//! The config's keys that may hold secrets. Serde's own errors would quote them, and these do not.

use std::collections::BTreeMap;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use statewalk_web::SignInStep;
use toml::Value;

/// The key of a flag that repeats: one text, or a list of them.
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

/// `[values]`.
#[derive(Default)]
pub struct Values(pub BTreeMap<String, String>);

impl<'de> Deserialize<'de> for Values {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Ok(Value::Table(table)) = Value::deserialize(deserializer) else {
            return Err(D::Error::custom(
                "write [values], and under it lines such as \"Postal code\" = \"10115\"",
            ));
        };
        let values = table.into_iter().map(|(name, value)| match typed(&value) {
            Some(text) => Ok((name, text)),
            None => Err(D::Error::custom(format!(
                "the value of {name:?} must be a text, a number, true or false. Put a name with a dot in quotes"
            ))),
        });
        values.collect::<Result<_, _>>().map(Self)
    }
}

/// `[[sign-in]]`.
#[derive(Default)]
pub struct Steps(pub Vec<SignInStep>);

impl<'de> Deserialize<'de> for Steps {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Ok(Value::Array(tables)) = Value::deserialize(deserializer) else {
            return Err(D::Error::custom("start each step with [[sign-in]], in double brackets"));
        };
        let steps = tables.iter().zip(1..).map(|(table, number)| {
            step(table).ok_or_else(|| {
                D::Error::custom(format!(
                    "step {number} of [[sign-in]] must have exactly one of `open`, `click`, `press`, `wait-for`, or `fill` together with `with`, each with a text"
                ))
            })
        });
        steps.collect::<Result<_, _>>().map(Self)
    }
}

fn step(table: &Value) -> Option<SignInStep> {
    let mut table = table.as_table()?.clone();
    let with = table.remove("with");
    let (key, text) = table.iter().next().filter(|_| table.len() == 1)?;
    let text = text.as_str().filter(|text| !text.trim().is_empty())?.to_owned();
    match (key.as_str(), with) {
        ("open", None) => Some(SignInStep::Open(text)),
        ("fill", Some(with)) => Some(SignInStep::Fill { field: text, with: typed(&with)? }),
        ("click", None) => Some(SignInStep::Click(text)),
        ("press", None) => Some(SignInStep::Press(text)),
        ("wait-for", None) => Some(SignInStep::WaitFor(text)),
        _ => None,
    }
}

/// The value as a user would type it.
fn typed(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Datetime(moment) => Some(moment.to_string()),
        Value::Array(_) | Value::Table(_) => None,
        other => Some(other.to_string()),
    }
}
