//! A walked class as JUnit 5 tests: one for each finding, and a regression suite. The agent
//! drafts the suite, and then compiles and runs it until no line fails. Start at [`export`].

mod exporter;
mod findings;
mod imports;
mod test_class;
mod transitions;

use std::time::Duration;

use statewalk_core::{Finding, Record, Severity};

use self::exporter::{Draft, Exporter};
use self::test_class::{Problems, THROWS, Test, TestClass};
use crate::{Error, Launch, Settings, class_of};

/// Each round takes out what failed in the one before, which may make a later line fail.
const MAX_VALIDATIONS: usize = 8;
/// Drafting makes calls that the run did not, and each that hangs costs this much.
const MAX_CALL_TIME: Duration = Duration::from_secs(3);

#[derive(Debug, Default)]
pub struct Exported {
    /// The paths are relative, as in a folder of sources.
    pub files: Vec<(String, String)>,
    pub tests: usize,
    pub finding_tests: usize,
    /// What was left out, and why.
    pub notes: Vec<String>,
}

/// Runs each class of the record again, as it is now on the classpath.
pub fn export(record: &Record, launch: Launch) -> Result<Exported, Error> {
    let settings = launch.settings;
    let hang_after_millis = settings.hang_after_millis.min(MAX_CALL_TIME.as_millis() as u64);
    let impatient = Settings { hang_after_millis, ..settings.clone() };
    let mut exporter = Exporter::new(Launch { settings: &impatient, ..launch });
    let mut exported = Exported::default();
    for walk in &record.walks {
        let mut found: Vec<&Finding> = record
            .findings_of(Severity::Failure)
            .filter(|finding| finding.reproduced() && class_of(&finding.steps) == Some(&walk.name))
            .collect();
        let Draft { package, tests, writing, obstacle } = exporter.draft(walk, &found)?;
        let mut writing = writing.into_iter();
        found.retain(|finding| {
            let writes = writing.next().unwrap_or_default();
            let note = "has no test, since its steps would write files in the project";
            exported.notes.extend(writes.then(|| format!("The finding {} {note}", finding.id)));
            !writes
        });
        let name = walk.name.rsplit('.').next().unwrap_or_default().replace('$', "");
        let suite = TestClass::new(&package, format!("{name}Test"), SUITE_HEADER, tests);
        let tests = found.iter().map(|finding| findings::test_of(finding, settings)).collect();
        let failing =
            TestClass::new(&package, format!("{name}FindingsTest"), findings::HEADER, tests);

        let kept = exported.add(validated(suite, true, &mut exporter)?);
        exported.tests += kept;
        if kept == 0 {
            let why = obstacle.as_deref().unwrap_or("nothing that it does could be asserted");
            exported.notes.push(format!("{} has no regression suite, since {why}", walk.name));
        }
        let kept = exported.add(validated(failing, false, &mut exporter)?);
        exported.finding_tests += kept;
        if kept < found.len() {
            exported.notes.push(format!(
                "{} of the findings in {} have no test, since their steps do not compile",
                found.len() - kept,
                walk.name
            ));
        }
    }
    Ok(exported)
}

/// The finding as a class of its own, which has not been compiled. `None` if it has no steps.
pub fn test_of_finding(finding: &Finding, settings: &Settings) -> Option<String> {
    let class = class_of(&finding.steps)?;
    let (package, name) = class.rsplit_once('.').unwrap_or(("", class));
    // Nothing says which of its calls throw checked exceptions.
    let test = Test { throws: THROWS.len() - 1, ..findings::test_of(finding, settings) };
    let name = format!("{}FindingsTest", name.replace('$', ""));
    Some(TestClass::new(package, name, findings::HEADER, vec![test]).render().text)
}

const SUITE_HEADER: &str =
    "What the class did when these tests were recorded. A failure means that it has changed.";

impl Exported {
    /// Returns how many tests it has.
    fn add(&mut self, class: TestClass) -> usize {
        if !class.tests.is_empty() {
            self.files.push((class.path(), class.render().text));
        }
        class.tests.len()
    }
}

/// What is left of the class once all of it compiles and, if it `runs`, passes every time.
fn validated(
    mut class: TestClass,
    runs: bool,
    exporter: &mut Exporter,
) -> Result<TestClass, Error> {
    for _ in 0..MAX_VALIDATIONS {
        class.tests.retain(|test| !runs || test.asserts());
        if class.tests.is_empty() {
            break;
        }
        let rendered = class.render();
        let problems = exporter.validate(&class.full_name(), &rendered.text, runs)?;
        if problems == Problems::default() {
            return Ok(class);
        }
        class.remove_problems(&rendered, &problems);
    }
    class.tests.clear();
    Ok(class)
}
