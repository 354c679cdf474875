//! What gets an app with screens signed in: the keys `[values]` and `[[sign-in]]`, and `${NAME}`,
//! by which secrets stay out of the config and the command line. No error quotes a value.

use std::collections::BTreeMap;
use std::env;
use std::ops::Range;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use statewalk_web::{Purpose, SignInStep, Template};
use toml::Value;

use crate::exit::Error;
use crate::output::terminal::remark;

/// A stored run can be opened without these, though it may go differently.
const OPTIONAL: [&str; 3] = ["--serve-command", "--reset-command", "[values]"];

/// Fails unless what a run or a baseline, the `source`, has `needed` is `given` again.
pub fn require_options(source: &str, needed: &[String], given: &[String]) -> Result<(), Error> {
    let missing = needed.iter().filter(|option| !given.contains(option)).map(String::as_str);
    let (optional, required): (Vec<&str>, Vec<&str>) =
        missing.partition(|option| OPTIONAL.contains(option));
    if !required.is_empty() {
        return Err(Error::BadInput(format!(
            "the {source} was made with credentials, which it does not store. Give {} again",
            required.join(" and ")
        )));
    }
    for option in optional {
        remark(&format!(
            "The {source} was made with {option}, which it does not store. Going on without."
        ));
    }
    Ok(())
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

/// Empty counts as unset, since that is what CI makes of a secret that it does not have.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// Remembers what it has filled in.
#[derive(Default)]
pub struct Environment(Vec<Template>);

impl Environment {
    pub fn expand(&mut self, purpose: Purpose, text: &str) -> Result<String, Error> {
        let option = match purpose {
            Purpose::Cookies => "--cookie",
            Purpose::Header => "--header",
            Purpose::SessionItem => "--session-storage",
            Purpose::Value(_) => "[values]",
            Purpose::Step(_) => "[[sign-in]]",
            Purpose::StartUrl => "--url",
        };
        let (expanded, variables) = fill(option, text)?;
        if !variables.is_empty() {
            self.0.push(Template { purpose, text: expanded.clone(), variables });
        }
        Ok(expanded)
    }

    pub fn values(
        &mut self,
        Values(mut values): Values,
    ) -> Result<BTreeMap<String, String>, Error> {
        for (name, text) in &mut values {
            *text = self.expand(Purpose::Value(name.clone()), text)?;
        }
        Ok(values)
    }

    pub fn steps(&mut self, Steps(mut steps): Steps) -> Result<Vec<SignInStep>, Error> {
        for (index, step) in steps.iter_mut().enumerate() {
            if let SignInStep::Fill { with, .. } = step {
                *with = self.expand(Purpose::Step(index), with)?;
            }
        }
        Ok(steps)
    }

    pub fn into_templates(self) -> Vec<Template> {
        self.0
    }
}

/// The name of each variable, and where its value is.
type Variables = Vec<(String, Range<usize>)>;

/// Errors name the option, and must not quote the text.
pub fn fill(option: &str, text: &str) -> Result<(String, Variables), Error> {
    let (mut expanded, mut variables, mut rest) = (String::new(), Vec::new(), text);
    while let Some((before, after)) = rest.split_once("${") {
        if let Some(before) = before.strip_suffix('$') {
            expanded.extend([before, "${"]);
            rest = after;
            continue;
        }
        let (name, after) = after.split_once('}').filter(|(name, _)| is_name(name)).ok_or_else(|| {
                Error::BadInput(format!(
                    "{option} has a ${{ that names no variable. Write ${{NAME}}, or $${{ for the characters themselves"
                ))
            })?;
        let value = variable(name).ok_or_else(|| {
                Error::BadInput(format!(
                    "{option} uses the environment variable {name}, which is not set or is empty. Set it"
                ))
            })?;
        expanded.extend([before, &value]);
        variables.push((name.into(), expanded.len() - value.len()..expanded.len()));
        rest = after;
    }
    expanded.push_str(rest);
    Ok((expanded, variables))
}

fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_are_filled_in_and_remembered_unless_escaped() {
        let (mut environment, path) = (Environment::default(), env::var("PATH").unwrap());
        let expanded = environment.expand(Purpose::Header, "$5 $${PATH} <${PATH}> $").unwrap();
        assert_eq!(expanded, format!("$5 ${{PATH}} <{path}> $"));
        assert!(environment.into_templates()[0].values().eq([("PATH", path.as_str())]));
    }
}
