//! Tries the JDK that a run would use.

use std::path::{Path, PathBuf};
use std::time::Duration;

use statewalk_core::Budget;
use statewalk_process::{Process, WorkDir};

use crate::jdk::{USER_OPTIONS, find_tool};
use crate::{Error, JavaClass, Jdk, Launch, Settings};

const VERSION_TIMEOUT: Duration = Duration::from_secs(20);
const MIN_RELEASE: u32 = 17;

/// Its `java` and its version, once the agent has opened a class in it.
pub fn probe_jdk(budget: &Budget) -> Result<(PathBuf, String), Error> {
    let java = find_tool("java")?;
    let version = version_of(&java)?;
    // Releases up to 8 call themselves 1.8 and so on.
    let release = version.split(|letter: char| !letter.is_ascii_digit()).next();
    if release.and_then(|number| number.parse().ok()).is_some_and(|it: u32| it < MIN_RELEASE) {
        return Err(Error::NoJdk(format!("{} is Java {version}", java.display())));
    }
    let (jdk, settings) = (Jdk::find(budget)?, Settings::default());
    JavaClass::open("java.util.BitSet", Launch::new(&jdk, &settings, budget))?;
    Ok((java, format!("Java {version}")))
}

fn version_of(java: &Path) -> Result<String, Error> {
    let work_dir = WorkDir::new("jvm")?;
    let mut command = work_dir.command(java);
    USER_OPTIONS.iter().fold(command.arg("-version"), |command, name| command.env_remove(name));
    let mut process = Process::start(command, work_dir)?;
    let succeeded = process.exit_within(VERSION_TIMEOUT).is_some_and(|status| status.success());
    let log = process.log();
    let version = log.split_once(" version \"").and_then(|(_, rest)| rest.split('"').next());
    version.filter(|_| succeeded).map(String::from).ok_or_else(|| {
        let error_output = log.lines().next().unwrap_or("it printed nothing");
        Error::NoJdk(format!("{} does not run ({error_output:.200})", java.display()))
    })
}
