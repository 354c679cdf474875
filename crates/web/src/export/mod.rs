//! Writes Playwright tests from a run's findings, and from tours that cover its graph. `recorder`
//! takes the steps again in the live app, and the other modules word what it saw as TypeScript.

mod access;
mod actions;
mod oracles;
mod project;
mod recorder;
mod specs;
mod standalone;
mod text;

use std::path::Path;

use statewalk_core::Finding;
use statewalk_core::baseline::{Stop, pieces};

use crate::{Error, WebApp, settings};
use recorder::Recorder;
use specs::Spec;
pub(crate) use standalone::{standalone_test, take_statements};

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
    findings: &[Finding],
    subject: &Path,
    progress: &mut dyn FnMut(u64, u64),
) -> Result<Export, Error> {
    if app.settings().desktop_page().is_some() {
        let reason = "exported tests start a browser of their own, which cannot show this window's page. Give --url the address of the app on the web, or its folder";
        return Err(Error::BadRemote { flag: "--connect", reason });
    }
    let findings = Vec::from_iter(findings.iter().filter(|finding| finding.reproduced()));
    let pieces = pieces(tours);
    let total = (findings.len() + pieces.len()) as u64;
    let mut recorder = Recorder::new(app, tours);
    let sign_in = recorder.sign_in()?;
    let has_challenged = recorder.app.page.as_ref().is_some_and(|page| page.has_authenticated());

    let (mut regression, mut failing) = (Spec::default(), Spec::default());
    for (done, piece) in pieces.iter().enumerate() {
        progress(done as u64, total);
        let test_steps = recorder.tour(&piece.stops)?;
        if let (0, Some(opening)) = (done, test_steps.first()) {
            regression.add_opening(opening);
        }
        regression.add_tour(&test_steps, piece.lead_in);
    }
    for (done, finding) in findings.iter().enumerate() {
        progress((pieces.len() + done) as u64, total);
        let keys = Vec::from_iter(finding.steps.iter().map(|step| step.key.as_str()));
        let test_steps = recorder.steps(&keys)?;
        failing.add_finding(finding, &test_steps, recorder.app.settings());
    }
    progress(total, total);

    let settings = recorder.app.settings();
    let mut files = vec![
        ("regression.spec.ts", regression.text("What the app did when these tests were written.")),
        ("findings.spec.ts", failing.text("Each test fails until its bug is fixed.")),
        ("app.ts", project::app(settings, &recorder.credentials(), &sign_in, has_challenged)),
        ("playwright.config.ts", project::config(settings, subject)),
        ("support.ts", include_str!("../../playwright/support.ts").into()),
        ("hangs.ts", include_str!("../../playwright/hangs.ts").into()),
    ];
    if files.iter().any(|(_, text)| text.contains("\"./access\"")) {
        files.push(("access.ts", include_str!("../../playwright/access.ts").into()));
    }
    if files.iter().any(|(_, text)| text.contains("\"./gestures\"")) {
        files.push(("gestures.ts", include_str!("../../playwright/gestures.ts").into()));
    }
    if files.iter().any(|(_, text)| text.contains("\"./oracles\"")) {
        files.push(("oracles.ts", include_str!("../../playwright/oracles.ts").into()));
    }
    if settings::is_served(&settings.subject) {
        files.push(("serve.mjs", include_str!("../../playwright/serve.mjs").into()));
    }
    Ok(Export {
        files: files.into_iter().map(|(name, text)| (name.into(), text)).collect(),
        finding_tests: failing.len(),
        regression_tests: regression.len(),
    })
}
