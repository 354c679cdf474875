//! A Java class as a [`Subject`](statewalk_core::sequences::Subject), called by an agent in a JVM.
//!
//! Start at [`JavaClass`], which turns the engine's requests into messages (`wire`) to a JVM
//! (`jvm`). The other end is `agent/Agent.java`. Its sources are embedded in the binary, and the
//! user's JDK compiles them on the first run (`jdk`).

mod class;
mod error;
mod export;
mod faults;
mod jdk;
mod jvm;
mod probe;
mod project;
mod settings;
mod statements;
mod survey;
mod wire;

pub use class::{JavaClass, Sample, classes_named};
pub use error::Error;
pub use export::{Exported, export, test_of_finding};
pub use faults::{WARNING_KINDS, are_alike};
pub use jdk::Jdk;
pub use jvm::Launch;
pub use probe::probe_jdk;
pub use project::{classpath_of, project_at};
pub use settings::{Heap, Settings};
pub use statements::class_of;
pub use survey::Survey;
