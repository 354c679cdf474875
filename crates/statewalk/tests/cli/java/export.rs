//! The tests that `statewalk export` writes, compiled and run under JUnit 5.

use std::path::PathBuf;
use std::{env, fs};

use super::{entries, javac};
use crate::report::Report;
use crate::support::Scratch;
use crate::tools::{fetched, of_the_jdk};

/// As `need_junit` leaves it.
const JUNIT: &str = "junit-platform-console-standalone-1.11.4.jar";

/// A class `shop.Till`, and the tests that were exported for it.
struct Project(Scratch);

impl Project {
    fn exported(members: &str, flags: &[&str]) -> Self {
        let project = Self(Scratch::new());
        project.build(members);
        let walk = ["java", "shop.Till", "--classpath", "classes", "--time", "120s"];
        let ran = project.0.run(&[&walk, flags].concat());
        assert!(matches!(ran.code, Some(0 | 1)), "{}", ran.stderr);
        project.0.run(&["export", "statewalk-run", "--to", "tests"]).exits(0);
        let sources: Vec<_> = entries(project.0.path("tests/shop")).collect();
        sources.iter().for_each(|source| println!("{}", fs::read_to_string(source).unwrap()));
        javac(&sources, &project.classpath(), &project.0.path("classes"));
        project
    }

    fn build(&self, members: &str) {
        self.0.write("Till.java", &format!("package shop; public class Till {{ {members} }}"));
        let classes = self.0.path("classes");
        javac(&[self.0.path("Till.java")], &classes, &classes);
    }

    fn classpath(&self) -> PathBuf {
        env::join_paths([fetched(JUNIT), self.0.path("classes")]).unwrap().into()
    }

    /// How many tests passed, and how many failed.
    fn run(&self, class: &str) -> (u32, u32) {
        let output = of_the_jdk("java")
            .args(["-ea", "-cp"])
            .arg(self.classpath())
            .args([
                "org.junit.platform.console.ConsoleLauncher",
                "execute",
                "--select-class",
                class,
            ])
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        println!("{report}");
        let count = |what: &str| {
            let (before, _) = report.rsplit_once(what).expect("JUnit lived to sum up");
            before.rsplit(' ').next().unwrap().parse().unwrap()
        };
        (count(" tests successful"), count(" tests failed"))
    }

    #[track_caller]
    fn assert_suite_passes(&self) {
        assert!(matches!(self.run("shop.TillTest"), (1.., 0)));
    }
}

#[test]
fn the_suite_passes_and_notices_a_change_that_lies_deeper_than_the_walk() {
    let members = "private int items;
        public void scan() { items++; }
        public int price() { return switch (items) { case 0 -> 0; case 7 -> 60; default -> items * 10; }; }";
    let project = Project::exported(members, &["--hang-after", "30s"]);
    project.assert_suite_passes();
    project.build(&members.replace("60", "65"));
    assert!(matches!(project.run("shop.TillTest"), (1.., 1..)));
}

#[test]
fn a_test_checks_one_behaviour_and_is_named_for_it() {
    let members = "private int items;
        public void add() { if (items == 1) throw new IllegalStateException(); items++; }
        public int size() { return items; }";
    let project = Project::exported(members, &["--hang-after", "30s"]);
    project.assert_suite_passes();
    let suite = project.0.read("tests/shop/TillTest.java");
    let assertions_of = |name: &str| {
        let body = suite.split_once(&format!("void {name}()")).unwrap().1.split("@Test").next();
        Vec::from_iter(body.unwrap().lines().map(str::trim).filter(|it| it.starts_with("assert")))
    };
    assert_eq!(assertions_of("addChangesSize"), ["assertEquals(1, till.size());"]);
    assert_eq!(
        assertions_of("addThrowsIllegalStateAfterAdd"),
        ["assertThrows(IllegalStateException.class, () -> till.add());"]
    );
}

#[test]
fn the_report_has_a_command_and_a_test_for_a_finding() {
    let members = "private int[] prices = {}; public int first() throws java.io.IOException { return prices[0]; }";
    let project = Project(Scratch::new());
    project.build(members);
    project.0.run(&["java", "shop.Till", "--classpath", "classes", "--hang-after", "30s"]).exits(1);
    let report = Report::of(&project.0, "statewalk-run");
    let [_ticket, command, test] = &report.cards[0].copied[..] else { panic!("{report:?}") };
    project.0.paste(command).exits(1);
    project.0.write("TillFindingsTest.java", test);
    javac(
        &[project.0.path("TillFindingsTest.java")],
        &project.classpath(),
        &project.0.path("classes"),
    );
    assert_eq!(project.run("shop.TillFindingsTest"), (0, 1));
    project.build(&members.replace("prices[0]", "0"));
    assert_eq!(project.run("shop.TillFindingsTest"), (1, 0));
}

#[test]
fn each_finding_has_a_test_that_fails_until_it_is_fixed() {
    let members = r#"static final boolean BUGS = true;
        private int[] prices = {};
        private boolean begun;
        public int first() { return BUGS ? prices[0] : 0; }
        public void check() { assert !BUGS : "a \"b\" \\u000a */\n c"; }
        public int deep() { return BUGS ? deep() : 0; }
        public void quit() { if (BUGS) System.exit(0); }
        public void stall() { while (BUGS && prices != null) java.util.concurrent.locks.LockSupport.park(); }
        public int hoard() { return new long[BUGS ? 100_000_000 : 1].length; }
        public boolean toss() { return BUGS && Math.random() < 0.5; }
        public void begin() { begun = BUGS; throw new IllegalStateException(); }
        public boolean equals(Object other) { return other instanceof Till; }
        public int hashCode() { return BUGS ? super.hashCode() : 1; }"#;
    let flags = ["--depth", "1", "--hang-after", "5s", "--fail-on", "changed_then_threw,random"];
    let project = Project::exported(members, &flags);
    assert_eq!(project.run("shop.TillFindingsTest"), (0, 9));
    project.build(&members.replace("BUGS = true", "BUGS = false"));
    assert_eq!(project.run("shop.TillFindingsTest"), (9, 0));
}

#[test]
fn no_failure_is_exported_as_expected_and_static_methods_get_tests() {
    let members = "private final java.util.List<Integer> all = new java.util.ArrayList<>();
        public void add() { all.add(7); }
        public int mean() { return 7 / all.size(); }
        public int best() { return all.stream().max(Integer::compare).get(); }
        public static int fee(String code) { return code.equals(\"VIP-7\") ? 0 : 5; }
        public static void blank(int[] row) { java.util.Arrays.fill(row, 9); }";
    let project = Project::exported(members, &["--hang-after", "30s"]);
    project.assert_suite_passes();
    assert_eq!(project.run("shop.TillFindingsTest"), (0, 2));
    let suite = project.0.read("tests/shop/TillTest.java");
    assert!(!suite.contains("ArithmeticException") && !suite.contains("NoSuchElement"));
    assert!(suite.contains("assertEquals(0, Till.fee(\"VIP-7\"));"));
}

#[test]
fn awkward_text_stays_text_and_awkward_signatures_compile() {
    let members = r#"private static class Refusal extends RuntimeException {}
        public enum Mode { OPEN }
        public String label() { return "\"a\" \\ \\u000a */ \r\n\0 \u00e9\ud800 java.util.List"; }
        public char mark() { return '\''; }
        public Mode mode() { return Mode.OPEN; }
        public int take(String text) throws java.io.IOException { return text == null ? 0 : 1; }
        public int take(java.util.List<String> texts) { return texts == null ? 0 : 2; }
        public int take(Runnable task) { return task == null ? 0 : 3; }
        public <T> T echo(T value) { return value; }
        public byte[] bytes() { return new byte[] {-1}; }
        public void refuse() { throw new Refusal(); }"#;
    let project = Project::exported(members, &["--hang-after", "30s"]);
    project.assert_suite_passes();
    let suite = project.0.read("tests/shop/TillTest.java");
    for expected in [
        r#"assertEquals("\"a\" \\ \\u000a */ \r\n\u0000 \u00e9\ud800 java.util.List", till.label());"#,
        r"assertEquals('\'', till.mark());",
        "assertEquals(Till.Mode.OPEN, till.mode());",
        "assertEquals(0, till.take((String) null));",
        "assertEquals(3, till.take((Runnable) () -> {}));",
        "assertArrayEquals(new byte[] {(byte) -1}, till.bytes());",
        "assertThrows(RuntimeException.class, () -> till.refuse());",
    ] {
        assert!(suite.contains(expected), "{expected}");
    }
}

#[test]
fn nothing_that_varies_is_asserted() {
    let members = "private static int made;
        private final int serial = ++made;
        public int serial() { return serial; }
        public int identity() { return System.identityHashCode(this); }
        public long millis() { return System.currentTimeMillis(); }
        public int day() { return java.time.LocalDate.now().getDayOfMonth(); }
        public int month() { return java.time.LocalDate.now().getMonthValue(); }
        public int year() { return java.time.LocalDate.now().getYear(); }
        public boolean isOpen() { return true; }";
    let project = Project::exported(members, &["--hang-after", "30s"]);
    project.assert_suite_passes();
    let suite = project.0.read("tests/shop/TillTest.java");
    let mut assertions = suite.lines().map(str::trim).filter(|line| line.starts_with("assert"));
    assert!(assertions.all(|line| line == "assertTrue(till.isOpen());"));
}
