//! `${NAME}`, by which secrets stay out of the config and the command line.

use std::env;

use crate::exit::Error;

/// Empty counts as unset, since that is what CI makes of a secret that it does not have.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// Remembers what it has filled in.
#[derive(Default)]
pub struct Environment(Vec<String>);

impl Environment {
    /// `option` names the text in errors, which must not quote it.
    pub fn expand(&mut self, option: &str, text: &str) -> Result<String, Error> {
        let (mut expanded, mut rest) = (String::new(), text);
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
            self.0.push(value);
            rest = after;
        }
        Ok(expanded + rest)
    }

    pub fn into_secrets(self) -> Vec<String> {
        self.0
    }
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
        let expanded = environment.expand("--header", "$5 $${PATH} <${PATH}> $").unwrap();
        assert_eq!(expanded, format!("$5 ${{PATH}} <{path}> $"));
        assert_eq!(environment.into_secrets(), [path]);
    }
}
