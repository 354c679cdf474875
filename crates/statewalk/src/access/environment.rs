//! `${NAME}`, by which secrets stay out of the config and the command line.

use std::collections::BTreeMap;
use std::env;
use std::ops::Range;

use statewalk_web::{Purpose, SignInStep, Template};

use crate::config::Config;
use crate::exit::Error;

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

    pub fn values(&mut self, config: &Config) -> Result<BTreeMap<String, String>, Error> {
        let mut values = config.values.0.clone();
        for (name, text) in &mut values {
            *text = self.expand(Purpose::Value(name.clone()), text)?;
        }
        Ok(values)
    }

    pub fn steps(&mut self, config: &Config) -> Result<Vec<SignInStep>, Error> {
        let mut steps = config.sign_in.0.clone();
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
type Places = Vec<(String, Range<usize>)>;

/// Errors name the option, and must not quote the text.
pub fn fill(option: &str, text: &str) -> Result<(String, Places), Error> {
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
