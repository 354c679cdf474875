//! The requests to Exporter.java, across however many JVMs they take.

use serde::Deserialize;
use statewalk_core::Finding;
use statewalk_core::sequences::Walk;

use super::test_class::{Problems, Test};
use super::{findings, transitions};
use crate::class::MAX_DEATHS;
use crate::jvm::{Jvm, Launch};
use crate::wire::{Kind, Request};
use crate::{Error, statements};

/// The compiler runs too briefly to repay more.
const QUICK_START: &[&str] = &["-XX:TieredStopAtLevel=1"];

#[derive(Deserialize)]
pub(super) struct Draft {
    pub package: String,
    pub tests: Vec<Test>,
    /// For each finding, whether its steps write files.
    pub writing: Vec<bool>,
    /// Why the search was given up.
    pub obstacle: Option<String>,
}

pub(super) struct Exporter<'a> {
    launch: Launch<'a>,
    /// Kept, since its compiler is warm.
    validator: Option<Jvm<'a>>,
}

impl<'a> Exporter<'a> {
    pub fn new(launch: Launch<'a>) -> Self {
        Self { launch, validator: None }
    }

    /// Drafts have steady identity hashes and validations real ones, so none is ever asserted.
    pub fn draft(&self, walk: &Walk, found: &[&Finding]) -> Result<Draft, Error> {
        let (class, launch) = (&walk.name, Launch { steady_hashes: true, ..self.launch });
        let transitions =
            Vec::from_iter(transitions::of(&walk.diagram).iter().map(|calls| calls.join("\n")));
        // The operations that have cost a JVM.
        let mut avoided: Vec<String> = (found.iter())
            .filter(|it| matches!(it.fault.kind.as_str(), "hang" | "exit" | "out_of_memory"))
            .filter_map(|finding| findings::last_signature(finding).map(String::from))
            .collect();
        for _ in 0..MAX_DEATHS {
            let faulty_sites = found.iter().filter_map(|finding| {
                finding.fault.stack.iter().find(|frame| !frame.starts_with("java."))
            });
            let request = Request::new(Kind::Draft)
                .text(class)
                .texts(&avoided)
                .texts(&transitions)
                .texts(walk.search.iter().flat_map(|search| &search.corpus))
                .texts(faulty_sites)
                .texts(found.iter().map(|finding| statements::source(&finding.steps)));
            match launch.start(&[], None)?.ask(request)?.read()? {
                Ok(draft) => return Ok(draft),
                Err(death) => match death.avoid.unwrap_or(death.preparing) {
                    what if what.is_empty() || avoided.contains(&what) => break,
                    what => avoided.push(what),
                },
            }
        }
        let last = avoided.last().map(|what| format!(", last in {what}")).unwrap_or_default();
        let package = class.rsplit_once('.').filter(|_| !class.starts_with("java."));
        Ok(Draft {
            package: package.unwrap_or_default().0.into(),
            tests: Vec::new(),
            writing: Vec::new(),
            obstacle: Some(format!(
                "it keeps hanging or ending the JVM{last}. Walk it again with --skip for such methods"
            )),
        })
    }

    pub fn validate(&mut self, class: &str, source: &str, runs: bool) -> Result<Problems, Error> {
        let start = || self.launch.start(QUICK_START, None);
        let mut jvm = self.validator.take().map_or_else(start, Ok)?;
        let request = Request::new(Kind::Validate).text(class).text(source).number(runs);
        match jvm.ask(request)?.read()? {
            Ok(problems) => {
                self.validator = Some(jvm);
                Ok(problems)
            }
            Err(death) if death.preparing.is_empty() => Err(Error::JvmFailed(format!(
                "it ended with {} while trying {class}. {}",
                death.status,
                jvm.error_output()
            ))),
            Err(death) => Ok(Problems { broken: [death.preparing].into(), ..Problems::default() }),
        }
    }
}
