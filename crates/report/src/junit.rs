//! Writes JUnit XML, which most CI services can show.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use statewalk_core::baseline::Change;
use statewalk_core::{Finding, Record, Verdict};

use crate::presentation::Presentation;
use crate::text::{self, evidence, visible};

/// One case for each change and finding. One more stands for a run that passed, or is inconclusive in any part.
pub fn junit(record: &Record, presentation: Presentation) -> String {
    let judgement = record.judge();
    let skipped = |findings: &[&Finding], why: &str| -> Vec<TestCase> {
        let case =
            |finding: &&Finding| of_finding(presentation, finding, TestCaseStatus::skipped(), why);
        findings.iter().map(case).collect()
    };
    let mut cases: Vec<_> = judgement.changes.iter().map(of_change).collect();
    cases.extend(
        (judgement.failures.iter())
            .map(|finding| of_finding(presentation, finding, failure(&finding.fault.kind), "")),
    );
    cases.extend(skipped(&judgement.undecided, "Undecided: "));
    cases.extend(skipped(&judgement.excused, "Excused: "));
    cases.extend(skipped(&judgement.known, &format!("Known from {}: ", record.reference())));
    if !judgement.gaps.is_empty() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_type("inconclusive").set_message(visible(&judgement.gaps.join(" ")));
        cases.push(TestCase::new("run", status));
    } else if judgement.verdict == Verdict::Passed {
        let mut case = TestCase::new("run", TestCaseStatus::success());
        case.set_system_out(judgement.reasons.join(" "));
        cases.push(case);
    }

    let subject = visible(&record.info.subject);
    cases.iter_mut().for_each(|case| _ = case.set_classname(subject.as_str()));
    let time = Duration::try_from_secs_f64(record.seconds).unwrap_or_default();
    let mut suite = TestSuite::new(subject);
    suite.set_time(time).add_test_cases(cases);
    let mut report = Report::new("statewalk");
    report.set_time(time).add_test_suite(suite);
    // Writing into a string has no way to fail.
    report.to_string().unwrap_or_default()
}

fn failure(kind: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type(visible(kind));
    status
}

fn of_change(change: &Change) -> TestCase {
    let behind = change.behind.iter().map(|state| format!("  {}", visible(state)));
    let extent = [text::extent(change)].into_iter().chain(behind).collect();
    let mut status = failure(if change.is_rejected { "rejected" } else { "change" });
    status.set_message(visible(&text::title_of(change)));
    let (steps, diff) = (text::numbered(&change.steps), text::diff(change).concat());
    status.set_description(paragraphs([steps, diff, extent]));
    TestCase::new(format!("change {}", change.id), status)
}

fn of_finding(
    presentation: Presentation,
    finding: &Finding,
    mut status: TestCaseStatus,
    prefix: &str,
) -> TestCase {
    let message = finding.fault.message.lines().map(visible).collect();
    let stack = finding.fault.stack.iter().map(|frame| format!("at {}", visible(frame))).collect();
    status.set_message(format!("{prefix}{}", visible(text::first_line(finding))));
    let (steps, evidence) = (text::numbered(&finding.steps), vec![evidence(finding, presentation)]);
    status.set_description(paragraphs([message, steps, stack, evidence]));
    TestCase::new(format!("{} {}", visible(&finding.fault.kind), finding.id), status)
}

fn paragraphs<const N: usize>(parts: [Vec<String>; N]) -> String {
    let filled = parts.iter().filter(|lines| !lines.is_empty());
    filled.map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
}
