//! Finds the classes that a name or a pattern on the command line stands for.

use statewalk_core::Budget;

use crate::error::classpath_advice;
use crate::jvm::Launch;
use crate::wire::{Message, Note};
use crate::{Error, Jdk, Settings};

/// The class itself, or for `com.acme.*` the public classes of that package.
pub fn classes_named(
    name: &str,
    jdk: &Jdk,
    settings: &Settings,
    budget: &Budget,
) -> Result<Vec<String>, Error> {
    let package = name.strip_suffix(".*").or((name == "*").then_some(""));
    if name.is_empty() || package.unwrap_or(name).contains(['*', '/']) {
        return Err(Error::Unusable(format!(
            "{name:?} is not the name of a class. Write com.acme.Stack or 'com.acme.*', and give its folder or jar with --classpath"
        )));
    }
    let Some(package) = package else { return Ok(vec![name.into()]) };
    let launch = Launch { jdk, settings, budget, steady_hashes: false };
    let mut jvm = launch.start(&[], &[format!("package={package}")])?;
    let listed = jvm.reply(launch)?.messages.pop();
    match listed {
        Some(Message::Note(note)) => match *note {
            Note::Classes(classes) if !classes.is_empty() => Ok(classes),
            _ => Err(Error::Unusable(format!(
                "{name} matches no public class. {}",
                classpath_advice(settings)
            ))),
        },
        _ => Err(Error::JvmFailed(jvm.error_output())),
    }
}
