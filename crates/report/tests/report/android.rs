//! The report of a run whose target has terms of its own, as an Android app has.

use statewalk_core::{Event, Reproduction, Severity};
use statewalk_report::{Presentation, ScreenTerms};

use crate::run::{Run, fault};

const TERMS: ScreenTerms = ScreenTerms {
    route: "Activity",
    routes: "activities",
    levels: ["Package", "and activity", "Activity and set of controls"],
    is_portrait: true,
    has_coverage: false,
    ..ScreenTerms::DEFAULT
};

#[test]
fn the_report_speaks_of_activities_and_has_nothing_of_the_web() {
    let mut run = Run::of("com.acme");
    run.presentation = Some(Presentation::Screens(&TERMS));
    let save = run.action("com.acme.Main", "tap \"Save\"");
    let main = run.state("Notes", "com.acme.Main", &[save]);
    run.open(main);
    run.go(main, save, main);
    run.emit(Event::RouteCapped("com.acme.Main".into()));
    run.find(fault(Severity::Failure, "anr", "stuck"), Some(main), &[], Reproduction::Minimal);
    run.pictures.clear();
    let html = run.html();
    let body = html.split_once("<body class=\"portrait\">").unwrap().1;
    let body = body.split_once("id=\"map-data\"").unwrap();
    let rest = body.1.split_once("</script>").unwrap().1.split_once("</main>").unwrap().0;
    let shown = [body.0, rest].concat();
    for words in ["<th>Activity</th>", "Capped activities", "Package", "statewalk replay"] {
        assert!(shown.contains(words), "{words}");
    }
    for word in ["Coverage", "Route", " route ", " routes ", "Origin", " page", "URL", "browser"] {
        assert!(!shown.contains(word), "{word}");
    }
}
