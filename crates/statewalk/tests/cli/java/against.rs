//! `--against`: comparing a class or a package with an old build of it.

use serde_json::{Value, json};

use super::baselines::{STACK, changes};
use super::{command, each, javac};
use crate::support::{Ran, Scratch};

/// Compiles the sources, each of one public class, into `old` and `new`.
fn builds(old: &[&str], new: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for (build, sources) in [("old", old), ("new", new)] {
        let write = |source: &&str| {
            let name = source.split("public class ").nth(1).unwrap().split(' ').next().unwrap();
            let file = format!("{build}-sources/{name}.java");
            scratch.write(&file, source);
            scratch.path(&file)
        };
        javac(
            &Vec::from_iter(sources.iter().map(write)),
            &scratch.path(build),
            &scratch.path(build),
        );
    }
    scratch
}

fn compare(scratch: &Scratch, subject: &str, flags: &[&str]) -> Ran {
    scratch.run(&command(subject, &[&["--classpath", "new", "--against", "old"], flags].concat()))
}

fn sightings(ran: &Ran, list: &str) -> Vec<String> {
    each(&ran.summary["against"][list]).map(|it| it["what"].as_str().unwrap().into()).collect()
}

/// The changed methods that have run, or those that have not.
fn changed_code(ran: &Ran, has_run: bool) -> Vec<&str> {
    let methods = each(&ran.summary["against"]["changed_code"]);
    let wanted = methods.filter(|method| method["has_run"] == has_run);
    let mut names = Vec::from_iter(wanted.map(|method| method["name"].as_str().unwrap()));
    names.sort_unstable();
    names
}

#[test]
fn another_representation_and_a_new_method_pass_and_the_run_serves_the_other_commands() {
    let listed = r#"public class Stack {
      private final java.util.ArrayDeque<String> all = new java.util.ArrayDeque<>();
      public void push() { if (isFull()) throw new IllegalStateException(); all.push("x"); }
      public String pop() { top(); return all.pop(); }
      public String top() { if (isEmpty()) throw new IllegalStateException(); return all.peek(); }
      public int size() { return all.size(); }
      public boolean isEmpty() { return all.isEmpty(); }
      public boolean isFull() { return all.size() == 5; }
      public void clear() { all.clear(); }
    }"#;
    let scratch = builds(&[STACK], &[listed]);
    let ran = compare(&scratch, "Stack", &[]).exits(0);
    assert_eq!(ran.summary["against"]["subject"], "old");
    assert_eq!(sightings(&ran, "additions"), ["Stack.clear()"]);
    assert_eq!(changed_code(&ran, true).len(), 8);

    scratch.run(&["export", "statewalk-run", "--to", "tests"]).exits(0);
    scratch.run(&["accept", "statewalk-run", "--baseline", "kept"]).exits(0);
    assert!(scratch.read("kept").contains("clear()") && !scratch.read("kept").contains("old"));
}

#[test]
fn what_listeners_are_told_and_futures_and_long_lists_hold_is_compared() {
    let source = r#"import java.util.*;
    public class Feed {
      public static void greet(java.util.function.Consumer<String> listener) { listener.accept("hello"); }
      public static java.util.concurrent.Future<Integer> answer() { return java.util.concurrent.CompletableFuture.completedFuture(42); }
      public static int[] squares() { int[] all = new int[200]; all[199] = 7; return all; }
      public static boolean asks(java.util.function.IntPredicate test) { return test.test(1); }
    }"#;
    let changed = source.replace("hello", "bye").replace("42", "43").replace("= 7", "= 8");
    let changed = changed.replace("test.test(1)", "test.test(1) && test.test(1)");
    let found = changes(&compare(&builds(&[source], &[&changed]), "Feed", &[]).exits(1));
    let has = |part: &str| found.iter().any(|change| change.contains(part));
    assert!(has(r#"calls back accept("bye")"#) && has("a future of 43"), "{found:?}");
    assert!(has("squares") && found.len() == 3, "{found:?}");
}

#[test]
fn a_wrong_state_is_one_change_with_the_old_outcome_as_the_expected_one() {
    let scratch = builds(&[STACK], &[&STACK.replace("items[--count]", "items[count - 1]")]);
    let ran = compare(&scratch, "Stack", &[]).exits(1);
    assert_eq!(
        changes(&ran),
        ["var stack = new Stack(); stack.push(); stack.pop(); stack.size(); => returns 1"]
    );
    assert_eq!(ran.summary["changes"][0]["expected"], "returns 0");
    let pop = json!([{"name": "Stack.pop()", "file": "Stack.java", "line": 5, "has_run": true}]);
    assert_eq!(ran.summary["against"]["changed_code"], pop);
}

#[test]
fn a_changed_helper_is_one_shrunk_change_and_only_other_bytecode_counts_as_changed() {
    let till = r#"public class Till {
      public static int gross(int cents) { return cents + Tax.on(cents); }
      public static String label(int cents) { return "tax " + Tax.on(cents); }
      public static Runnable task() { return () -> System.out.println("done"); }
      public static int grade(String code) {
        try { return switch (code) { case "a" -> 1; case "b" -> 2; default -> code.length(); }; }
        catch (NullPointerException none) { return -1; }
      }
      static int unused() { return 1; }
    }"#;
    let tax =
        "public class Tax { public static int on(int cents) { return cents == 7301 ? 1 : 0; } }";
    // This moves the lines, the constants and the number of the lambda.
    let first =
        "public class Till {\n\n  private static Runnable spare() { return () -> \"z\".trim(); }";
    let moved = till.replace("public class Till {", first).replace("return 1; }", "return 2; }");
    let scratch = builds(&[till, tax], &[&moved, &tax.replace("cents == 7301 ? 1 : 0", "0")]);
    let ran = compare(&scratch, "Till", &[]).exits(1);
    assert_eq!(changes(&ran), ["Till.gross(7301); => returns 7301"]);
    assert_eq!(changed_code(&ran, true), ["Tax.on(int)"]);
    assert_eq!(
        changed_code(&ran, false),
        ["Till.lambda$spare$0()", "Till.spare()", "Till.unused()"]
    );
}

#[test]
fn an_old_failure_and_a_fixed_one_pass_and_a_new_one_fails() {
    let shelf = r#"public class Shelf {
      private final int[] slots = new int[1];
      private String label;
      public int width() { return slots.length; }
      public int beyond() { return slots[1]; }
      public int letters() { return label.length(); }
    }"#;
    let mended = format!("\n\n{}", shelf.replace("label.length()", "0"));
    let scratch = builds(&[shelf], &[&mended]);
    let ran = compare(&scratch, "Shelf", &[]).exits(0);
    let old =
        Vec::from_iter(each(&ran.summary["against"]["old_findings"]).filter_map(Value::as_str));
    let fixed = sightings(&ran, "fixed");
    assert!(fixed.len() == 1 && fixed[0].starts_with("letters() threw"), "{fixed:?}");
    assert_eq!(old.len(), 1);
    assert!(scratch.run(&["replay", "statewalk-run", old[0]]).exits(1).stdout.contains("beyond()"));

    let reversed = scratch.run(&command("Shelf", &["--classpath", "old", "--against", "new"]));
    let findings = reversed.exits(1).findings();
    assert!(findings.iter().any(|finding| finding.contains("letters() threw")), "{findings:?}");
}

#[test]
fn what_varies_in_one_build_is_no_change_and_a_mask_hides_the_rest() {
    let ticket = r#"import java.util.*;
    public class Ticket {
      enum Colour { RED, GREEN, BLUE }
      public int price(int seats) { return seats > 3 ? 10 : 12; }
      public String code() { return "Ticket " + new Random().nextLong() + " is valid"; }
      public long now() { return new Date().getTime(); }
      public int identity() { return System.identityHashCode(this); }
      public String colours() { return new HashSet<>(List.of(Colour.values())).toString(); }
      public String printer() { return "printed by v1"; }
    }"#;
    let scratch = builds(&[ticket], &[&ticket.replace("v1", "v2")]);
    let printed = r#"var ticket = new Ticket(); ticket.printer(); => returns "printed by v2""#;
    assert_eq!(changes(&compare(&scratch, "Ticket", &[]).exits(1)), [printed]);
    let masked = compare(&scratch, "Ticket", &["--mask", r"v\d"]).exits(0);
    assert!(sightings(&masked, "noise").iter().any(|what| what.starts_with("code()")));
    assert!(compare(&scratch, "Ticket", &["--mask", ".+"]).exits(3).stdout.contains("are masked"));
}

#[test]
fn in_a_package_what_has_gone_is_a_change_and_what_is_added_is_explored() {
    let class = |name: &str, body: &str| format!("package shop; public class {name} {{ {body} }}");
    let (open, count) =
        ("public int open() { return 1; }", "public static int count() { return 2; }");
    let scratch = builds(
        &[&class("Kept", &format!("{open} {count}")), &class("Lost", open), &class("Same", open)],
        &[
            &class("Kept", open),
            &class("Fresh", "public int first() { return (new int[0])[0]; }"),
            &class("Same", open),
        ],
    );
    let ran = compare(&scratch, "shop.*", &[]).exits(1);
    assert_eq!(
        changes(&ran),
        ["// shop.Kept.count() => shop.Kept.count() is gone", "// shop.Lost => shop.Lost is gone"]
    );
    assert_eq!(sightings(&ran, "additions"), ["shop.Fresh"]);
    assert_eq!(changed_code(&ran, true), ["new shop.Fresh()", "shop.Fresh.first()"]);
    assert!(ran.findings().iter().any(|finding| finding.contains("first() threw")));
}

#[test]
fn an_old_build_that_is_wrong_or_incomplete_never_passes() {
    let user = "public class User { public int age() { return Helper.age(); } }";
    let helper = "public class Helper { public static int age() { return 3; } }";
    let scratch = builds(&[user, helper], &[user, helper]);
    let with =
        |flags: &[&str]| scratch.run(&command("User", &[&["--classpath", "new"], flags].concat()));
    scratch.write("statewalk.toml", "against = \"old\"");
    assert_eq!(with(&["--actions", "1"]).exits(0).summary["against"]["changed_code"], json!([]));
    scratch.run(&["resume", "statewalk-run"]).fails_saying(2, &["cannot be resumed"]);

    with(&["--against", "older"]).fails_saying(2, &["older", "--against does not exist"]);
    with(&["--against", ""]).fails_saying(2, &["--against is empty"]);
    with(&["--against", "old", "--baseline", "kept"]).fails_saying(2, &["only one of --against"]);
    assert!(with(&["--against", "old-sources"]).exits(3).stdout.contains("none of these classes"));
    std::fs::remove_file(scratch.path("old/Helper.class")).unwrap();
    assert!(with(&[]).exits(3).stdout.contains("Add its dependencies to --against"));
}

#[test]
fn a_member_that_old_callers_cannot_link_to_is_a_change_but_a_narrower_override_is_not() {
    let base = "public class Base { public Object name() { return \"a\"; } }";
    let old = "public class Meter extends Base { public int limit;
      public static int zero() { return 0; } public int read() { return 1; } }";
    let new = "public class Meter extends Base { public long limit;
      public int zero() { return 0; } public long read() { return 1; }
      public String name() { return \"a\"; } }";
    let found = changes(&compare(&builds(&[base, old], &[base, new]), "Meter", &[]).exits(1));
    for member in ["int Meter.limit", "int Meter.read()", "static int Meter.zero()"] {
        assert!(found.contains(&format!("// {member} => {member} is gone")), "{found:?}");
    }
    assert!(!found.iter().any(|change| change.contains("name()")), "{found:?}");
}

#[test]
fn a_result_that_has_begun_to_vary_and_a_call_that_is_now_refused_are_changes() {
    let old = r#"import java.time.*;
    public class Stamp {
      public static int hour() { return Instant.EPOCH.atZone(ZoneOffset.UTC).getHour(); }
      public static int save() throws Exception { return 1; }
    }"#;
    // The folder does not exist, so nothing would be written without the sandbox either.
    let scratch = Scratch::new();
    let write = format!(
        "new java.io.FileOutputStream({:?}).close(); return 1;",
        scratch.path("absent/file")
    );
    let new = old.replace("ZoneOffset.UTC", "ZoneId.systemDefault()").replace("return 1;", &write);
    let mut found = changes(&compare(&builds(&[old], &[&new]), "Stamp", &[]).exits(1));
    found.sort();
    assert_eq!(
        found,
        ["Stamp.hour(); => returns 12", "Stamp.save(); => is refused by the sandbox"]
    );
}

#[test]
fn identical_builds_pass_although_a_failure_and_a_result_are_flaky() {
    let dice = r#"public class Dice {
      public static int sides() { return 6; }
      public static int sum(int one, int other) { return one + other; }
      public static boolean lucky() { return new java.util.Random().nextInt(16) == 0; }
      public static int roll() { return (new int[3])[new java.util.Random().nextInt(4)]; }
    }"#;
    let ran = compare(&builds(&[dice], &[dice]), "Dice", &[]).exits(0);
    assert_eq!(sightings(&ran, "fixed"), [""; 0]);
}

#[test]
fn a_jvm_that_fails_in_one_build_is_not_excused_by_the_other_classes() {
    let class = |name: &str, body: &str| format!("package shop; public class {name} {{ {body} }}");
    let one = "public int one() { return 1; }";
    let (before, after) = (class("Kept", one), class("Kept", &one.replace('1', "Math.abs(1)")));
    let first = "public int first() { return (new int[0])[0]; }";
    let sound = class("Till", &format!("{one} {first}"));
    let halting = class("Till", &format!("static {{ Runtime.getRuntime().halt(9); }} {one}"));
    let scratch = builds(&[&before, &halting], &[&after, &sound]);
    let ran = compare(&scratch, "shop.*", &[]).exits(3);
    assert!(ran.stdout.contains("in the old build, the JVM failed"), "{}", ran.stdout);
    assert!(ran.stdout.contains("could not be replayed on the old build"), "{}", ran.stdout);

    let scratch = builds(&[&before, &class("Till", one)], &[&after, &halting]);
    let ran = compare(&scratch, "shop.*", &[]).exits(3);
    assert!(ran.stdout.contains("in the new build, the JVM failed"), "{}", ran.stdout);
}
