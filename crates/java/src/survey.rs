//! What differs between the class files of two builds.

use serde::Deserialize;
use statewalk_core::baseline::ChangedCode;

use crate::wire::{Kind, Request};
use crate::{Error, Launch};

#[derive(Deserialize)]
pub struct Survey {
    /// The public classes of the new build.
    pub classes: Vec<SurveyedClass>,
    /// The public classes and members that only the new build has.
    pub added: Vec<String>,
    pub gone: Vec<String>,
    /// The new build's methods that those classes may call, and whose bytecode is new or differs.
    pub changed: Vec<ChangedCode>,
    /// Both classpaths hold the same classes and resources.
    pub is_identical: bool,
}

#[derive(Deserialize)]
pub struct SurveyedClass {
    pub name: String,
    pub is_in_both: bool,
    /// In one of the builds, it may call code that the other has otherwise or not at all.
    pub is_changed: bool,
}

impl Survey {
    /// Of a class or a package. The launch is the new build's, and knows the old one.
    pub fn of(subject: &str, launch: Launch) -> Result<Self, Error> {
        let mut jvm = launch.start(&[], None)?;
        let reply = jvm.ask(Request::new(Kind::Survey).text(subject))?;
        reply.read()?.map_err(|_| Error::JvmFailed(jvm.error_output()))
    }
}
