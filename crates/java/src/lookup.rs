//! Finds the classes that a name or a pattern on the command line stands for.

use crate::error::classpath_advice;
use crate::wire::{Kind, Request};
use crate::{Error, Launch};

/// The class itself, or for `com.acme.*` the public classes of that package.
pub fn classes_named(name: &str, launch: Launch) -> Result<Vec<String>, Error> {
    let package = name.strip_suffix(".*").or((name == "*").then_some(""));
    if name.is_empty() || package.unwrap_or(name).contains(['*', '/']) {
        return Err(Error::Unusable(format!(
            "{name:?} is not the name of a class. Write com.acme.Stack or 'com.acme.*', and give its folder or jar with --classpath"
        )));
    }
    let Some(package) = package else { return Ok(vec![name.into()]) };
    let mut jvm = launch.start(&[], None)?;
    let reply = jvm.ask(Request::new(Kind::ListClasses).text(package))?;
    let Ok(classes) = reply.read::<Vec<String>>()? else {
        return Err(Error::JvmFailed(jvm.error_output()));
    };
    if classes.is_empty() {
        let advice = classpath_advice(launch.settings);
        return Err(Error::Unusable(format!("{name} matches no public class. {advice}")));
    }
    Ok(classes)
}
