//! A finding as a Playwright test in one file, for a reader who has only the report.

use statewalk_core::{Finding, Step, StepLog};

use super::access::Credentials;
use super::project::SECRET;
use super::recorder::TestStep;
use super::specs;
use super::text::literal;
use crate::{Access, WebApp, settings};

const SUPPORT: &str = include_str!("../../playwright/support.ts");
const NEWEST_WINDOW: &str = "async function newestWindow(count: number) {
  await expect.poll(() => latest.context().pages().length).toBe(count);
  return latest.context().pages()[count - 1];
}
";

/// `None` if Playwright cannot take one of the steps, or the test needs more than one file holds.
pub(crate) fn standalone_test(
    app: &WebApp,
    finding: &Finding,
    logs: &[&StepLog],
) -> Option<String> {
    let (settings, credentials) = (app.settings(), Credentials::of(app));
    let Access { basic, headers, session_storage, .. } = &settings.access;
    // A saved session holds none of these.
    let needs_more = basic.is_some() || !headers.is_empty() || !session_storage.is_empty();
    if finding.fault.kind == "hang" || settings.desktop_page().is_some() || needs_more {
        return None;
    }
    let start = credentials.address(&settings::start_path(&settings.subject));
    let test_step = |(step, log): (&Step, &&StepLog)| {
        let opening = Step::path_opened_by(&step.key)
            .map(|path| vec![format!("await page.goto({});", literal(path))]);
        Some(TestStep {
            label: step.label.clone(),
            actions: opening.or(log.code.clone())?,
            ..TestStep::default()
        })
    };
    let steps: Vec<_> = finding.steps.iter().zip(logs).map(test_step).collect::<Option<_>>()?;
    let mut body = vec![format!("await page.goto({start});"), "await settle();".into()];
    body.extend(specs::body_of(finding, &steps, settings));
    let body: String = body.iter().map(|line| format!("  {line}\n")).collect();

    let (address, needs) = match settings::is_served(&settings.subject) {
        true => ("secret(\"BASE_URL\")".into(), "Serve the app, and put its address in BASE_URL."),
        false => (
            format!("process.env.BASE_URL || {}", literal(&credentials.origin.0)),
            "Start the app, or put another address in BASE_URL.",
        ),
    };
    let session = match settings.access.has_credentials() {
        true => {
            "// Sign in with `npx playwright open --save-storage=session.json ADDRESS`, and put that file's path in SESSION.\n"
        }
        false => "",
    };
    let storage = if session.is_empty() { "" } else { ", storageState: secret(\"SESSION\")" };
    let insecure = if settings.insecure { ", ignoreHTTPSErrors: true" } else { "" };
    let crate::Viewport { width, height } = settings.viewport;
    let test = format!(
        "test.use({{ baseURL: {address}, viewport: {{ width: {width}, height: {height} }}{storage}{insecure} }});\n\n\
         test({}, async ({{ page }}) => {{\n  test.setTimeout(300_000);\n{body}}});\n",
        literal(&specs::title_of(finding))
    );
    let (imports, support) = include_str!("../../playwright/standalone.ts").split_once("\n\n")?;
    let keep_links_in_tab = &SUPPORT[SUPPORT.find("\nfunction keepLinksInTab")?..];
    let helpers = [
        (&["secret("][..], SECRET),
        (&["newestWindow("], NEWEST_WINDOW),
        (
            &["await blur(", "await drag(", "await touch("],
            include_str!("../../playwright/gestures.ts"),
        ),
        (&["shownText(", "retained(", "watchDialog("], include_str!("../../playwright/oracles.ts")),
    ];
    let used = helpers.iter().filter(|(calls, _)| calls.iter().any(|call| test.contains(call)));
    let lines = used.flat_map(|(_, text)| text.lines()).filter(|line| !line.starts_with("import "));
    let helpers: String =
        lines.map(|line| format!("{}\n", line.trim_start_matches("export "))).collect();
    Some(format!(
        "// Fails until the bug is fixed. Save it as bug.spec.ts, and run `npx playwright test bug.spec.ts`.\n\
         // {needs}\n{session}\n{imports}\n\n{test}\n{support}{keep_links_in_tab}{helpers}"
    ))
}
