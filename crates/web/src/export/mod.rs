//! Writes Playwright tests from a run's findings, and from journeys through its graph. `recorder`
//! takes the steps again in the live app, `assertions` chooses what to check, and the other modules
//! word that as TypeScript.

mod access;
mod actions;
mod assertions;
mod oracles;
mod project;
mod recorder;
mod specs;
mod standalone;
mod text;

use std::collections::BTreeMap;
use std::path::Path;

use statewalk_core::Finding;
use statewalk_core::baseline::{Journey, Stop};

use crate::{Error, WebApp, settings};
use assertions::AssertionFilter;
use recorder::Recorder;
pub(crate) use recorder::take_statements;
use specs::Spec;
pub(crate) use standalone::standalone_test;

pub struct Export {
    /// Each file's name and text.
    pub files: Vec<(String, String)>,
    pub finding_tests: usize,
    pub regression_tests: usize,
}

/// Takes each step again, to find locators and assertions that hold in the live page.
/// `subject` is the path of a served app from the tests' folder, so that they work in any checkout.
/// `progress` is told how many tests are done, and of how many.
pub fn export(
    app: &mut WebApp,
    tours: &[Vec<Stop>],
    journeys: &[Journey],
    findings: &[Finding],
    subject: &Path,
    progress: &mut dyn FnMut(u64, u64),
) -> Result<Export, Error> {
    if app.settings().desktop_page().is_some() {
        let reason = "exported tests start a browser of their own, which cannot show this window's page. Give --url the address of the app on the web, or its folder";
        return Err(Error::BadRemote { flag: "--connect", reason });
    }
    let findings = Vec::from_iter(findings.iter().filter(|finding| finding.reproduced()));
    let total = (findings.len() + journeys.len()) as u64;
    let mut recorder = Recorder::new(app, tours);
    let sign_in = recorder.sign_in()?;
    let has_challenged = recorder.app.page.as_ref().is_some_and(|page| page.has_authenticated());

    let (mut areas, mut failing) = (BTreeMap::<&str, Spec>::new(), Spec::default());
    let mut filter = AssertionFilter::default();
    for (done, journey) in journeys.iter().enumerate() {
        progress(done as u64, total);
        let stops = Vec::from_iter(journey.steps.iter().map(|step| step.stop));
        let mut test_steps = recorder.tour(&stops)?;
        for (test_step, step) in test_steps.iter_mut().zip(&journey.steps) {
            test_step.assertions = filter.choose(&test_step.assertions, step);
        }
        areas.entry(&journey.area).or_default().add_journey(journey, &test_steps);
    }
    areas.retain(|_, spec| spec.len() > 0);
    for (done, finding) in findings.iter().enumerate() {
        progress((journeys.len() + done) as u64, total);
        let keys = Vec::from_iter(finding.steps.iter().map(|step| step.key.as_str()));
        let test_steps = recorder.steps(&keys)?;
        failing.add_finding(finding, &test_steps, recorder.app.settings());
    }
    progress(total, total);

    let settings = recorder.app.settings();
    let regression = areas.iter().map(|(area, spec)| {
        let text = spec.text("What the app did when these tests were written.");
        (format!("{area}.regression.spec.ts"), text)
    });
    let others = [
        ("findings.spec.ts", failing.text("Each test fails until its bug is fixed.")),
        ("app.ts", project::app(settings, &recorder.credentials(), &sign_in, has_challenged)),
        ("playwright.config.ts", project::config(settings, subject)),
        ("support.ts", include_str!("../../playwright/support.ts").into()),
        ("hangs.ts", include_str!("../../playwright/hangs.ts").into()),
    ];
    let mut files =
        Vec::from_iter(regression.chain(others.map(|(name, text)| (name.into(), text))));
    if files.iter().any(|(_, text)| text.contains("\"./access\"")) {
        files.push(("access.ts".into(), include_str!("../../playwright/access.ts").into()));
    }
    if files.iter().any(|(_, text)| text.contains("\"./gestures\"")) {
        files.push(("gestures.ts".into(), include_str!("../../playwright/gestures.ts").into()));
    }
    if files.iter().any(|(_, text)| text.contains("\"./oracles\"")) {
        files.push(("oracles.ts".into(), include_str!("../../playwright/oracles.ts").into()));
    }
    if settings::is_served(&settings.subject) {
        files.push(("serve.mjs".into(), include_str!("../../playwright/serve.mjs").into()));
    }
    Ok(Export {
        files,
        finding_tests: failing.len(),
        regression_tests: areas.values().map(Spec::len).sum(),
    })
}
