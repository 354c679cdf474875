//! Why a class could not be walked. Each message names the cause and the remedy.

use std::io;

use strsim::osa_distance;

use crate::Settings;

const MAX_SUGGESTIONS: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something about the class or its classpath.
    #[error("{0}")]
    Unusable(String),
    /// Nothing of the class can be called.
    #[error("{0}")]
    OutOfReach(String),
    #[error(
        "the project's classpath could not be found, since {0}\nMend that, or give --classpath"
    )]
    Build(String),
    #[error(
        "no JDK was found: {0}. Install JDK 17 or later (on Debian: apt install default-jdk-headless), or set JAVA_HOME to one"
    )]
    NoJdk(String),
    #[error(
        "the JDK could not compile statewalk's agent: {0}. It must be JDK 17 or later, which JAVA_HOME can choose"
    )]
    AgentNotCompiled(String),
    #[error(
        "the JVM failed: {0}. Check that it starts with the --heap given, or choose another with JAVA_HOME"
    )]
    JvmFailed(String),
    #[error("the run ended before the class had loaded. Give it more --time")]
    Halted,
    #[error("cannot prepare the JVM: {0}. Check the space and permissions of the temporary folder")]
    Io(#[from] io::Error),
}

pub(crate) fn no_such_class(name: &str, present: &[String], settings: &Settings) -> Error {
    let advice = match near_names(name, present).as_slice() {
        [] => classpath_advice(settings),
        near => format!("Did you mean {}?", near.join(" or ")),
    };
    Error::Unusable(format!("the class {name} is not on the classpath. {advice}"))
}

fn near_names(missing: &str, present: &[String]) -> Vec<String> {
    let simple = |name: &str| name.rsplit(['.', '$']).next().unwrap_or(name).to_lowercase();
    let wanted = simple(missing.trim_end_matches(".class").trim_end_matches(".java"));
    let is_hidden = |name: &&String| name.starts_with("sun.") || name.starts_with("jdk.internal.");
    let distances =
        |name| (osa_distance(&wanted, &simple(name)), osa_distance(missing, name), name);
    let visible = present.iter().filter(|name| !is_hidden(name));
    let mut near = Vec::from_iter(visible.map(String::as_str).map(distances));
    near.retain(|(distance, ..)| *distance <= wanted.len().div_ceil(4));
    near.sort_by_key(|(simple, whole, name)| (simple * 4 + whole.min(&8), *whole, *name));
    near.into_iter().take(MAX_SUGGESTIONS).map(|(.., name)| name.replace('$', ".")).collect()
}

pub(crate) fn classpath_advice(settings: &Settings) -> String {
    match settings.classpath.iter().find(|entry| !entry.exists()) {
        Some(absent) => format!("The entry {absent:?} of --classpath does not exist"),
        None => "Give --classpath the folder of compiled classes, or the jar".into(),
    }
}
