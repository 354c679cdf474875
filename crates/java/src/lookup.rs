//! From the name that the user gave to the classes that it means, or to the one that they meant.

use statewalk_core::Budget;

use crate::jvm::Launch;
use crate::wire::{Message, Note};
use crate::{Error, Jdk, Settings};

const MAX_SUGGESTIONS: usize = 3;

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
    let mut jvm = launch.start(&[format!("package={package}")])?;
    let listed = jvm.reply(launch)?.messages.pop();
    match listed {
        Some(Message::Note(note)) => match *note {
            Note::Classes(classes) if !classes.is_empty() => Ok(classes),
            _ => Err(Error::Unusable(format!(
                "{name} matches no public class. {}",
                classpath_advice(settings)
            ))),
        },
        _ => Err(Error::JvmFailed(jvm.complaint())),
    }
}

/// `candidates` is empty, or the name of a missing class and then the names of all that there are.
pub(crate) fn unusable(message: String, candidates: &[String], settings: &Settings) -> Error {
    let Some((missing, present)) = candidates.split_first() else {
        return Error::Unusable(message);
    };
    Error::Unusable(match near_names(missing, present).as_slice() {
        [] => format!("{message}. {}", classpath_advice(settings)),
        near => format!("{message}. Did you mean {}?", near.join(" or ")),
    })
}

fn near_names(missing: &str, present: &[String]) -> Vec<String> {
    let simple = |name: &str| name.rsplit(['.', '$']).next().unwrap_or(name).to_lowercase();
    let wanted = simple(missing.trim_end_matches(".class").trim_end_matches(".java"));
    let is_hidden = |name: &&String| name.starts_with("sun.") || name.starts_with("jdk.internal.");
    let mut near: Vec<_> = (present.iter().filter(|name| !is_hidden(name)))
        .map(|name| {
            (
                strsim::osa_distance(&wanted, &simple(name)),
                strsim::osa_distance(missing, name),
                name,
            )
        })
        .filter(|(distance, ..)| *distance <= wanted.len().div_ceil(4))
        .collect();
    near.sort_by_key(|(simple, whole, name)| (simple * 4 + whole.min(&8), *whole, *name));
    near.into_iter().take(MAX_SUGGESTIONS).map(|(.., name)| name.replace('$', ".")).collect()
}

fn classpath_advice(settings: &Settings) -> String {
    match settings.classpath.iter().find(|entry| !entry.exists()) {
        Some(absent) => format!("The entry {absent:?} of --classpath does not exist"),
        None => "Give --classpath the folder of compiled classes, or the jar".into(),
    }
}
