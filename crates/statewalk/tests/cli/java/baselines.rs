//! Accepting what a class does, and checking other builds of it against that.

use serde_json::Value;

use super::{CLASSES, command, javac};
use crate::support::{Ran, Scratch};

pub(super) const STACK: &str = r#"public class Stack {
  private final String[] items = new String[5];
  private int count;
  public void push() { if (isFull()) throw new IllegalStateException("full"); items[count++] = "x"; }
  public String pop() { if (isEmpty()) throw new IllegalStateException("empty"); return items[--count]; }
  public String top() { if (isEmpty()) throw new IllegalStateException("empty"); return items[count - 1]; }
  public int size() { return count; }
  public boolean isEmpty() { return count == 0; }
  public boolean isFull() { return count == 5; }
}"#;

/// Compiles one class into `classes`, beside those that are there.
pub(super) fn build(scratch: &Scratch, name: &str, source: &str) {
    let file = format!("{name}.java");
    scratch.write(&file, source);
    javac(&[scratch.path(&file)], &scratch.path("classes"), &scratch.path("classes"));
}

fn walk(scratch: &Scratch, class: &str, flags: &[&str]) -> Ran {
    scratch.run(&command(class, &[&["--classpath", "classes"], flags].concat()))
}

pub(super) fn accept(scratch: &Scratch) -> Ran {
    scratch.run(&["accept", "statewalk-run", "--baseline", "kept"]).exits(0)
}

fn accepted_stack(flags: &[&str]) -> (Scratch, Ran) {
    let scratch = Scratch::new();
    build(&scratch, "Stack", STACK);
    walk(&scratch, "Stack", flags).exits(0);
    let accepted = accept(&scratch);
    (scratch, accepted)
}

/// Each as `steps => actual`.
pub(super) fn changes(ran: &Ran) -> Vec<String> {
    let joined = |texts: &Value| {
        super::each(texts).map(|text| text.as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    super::each(&ran.summary["changes"])
        .map(|change| {
            format!("{} => {}", joined(&change["steps"]), change["actual"].as_str().unwrap())
        })
        .collect()
}

#[test]
fn a_stack_needs_few_answers_and_none_the_second_time() {
    let (scratch, first) = accepted_stack(&["--strategy", "protocol", "--depth", "5"]);
    assert!(first.stdout.contains("0 confirmed") && first.stdout.contains(" 36 asked"));
    assert!(!first.stdout.contains(" 0 predicted"));
    let again = accept(&scratch).stdout;
    assert!(again.contains("36 confirmed") && again.contains(" 0 asked"));
    assert!(again.contains("is unchanged"));
}

#[test]
fn other_fields_other_messages_and_a_new_method_are_no_change() {
    let (scratch, _) = accepted_stack(&[]);
    let rewritten = (STACK.replace("count", "height").replace("\"empty\"", "\"nothing here\""))
        .replace("public int size", "long uses; public void use() { uses++; } public int size");
    build(&scratch, "Stack", &rewritten);
    let said = scratch.run(&["check", "kept"]).exits(0).stdout;
    assert!(said.contains(" 0 asked") && said.contains(" outcomes of Stack."));
    assert!(!said.contains("0 states"));
    let walked_on = scratch.run(&["check", "kept", "--time", "120s"]).exits(0);
    assert!(walked_on.stdout.contains(" 3 asked"));
}

#[test]
fn a_pop_that_leaves_the_element_is_one_change_until_it_is_accepted() {
    let (scratch, _) = accepted_stack(&[]);
    build(&scratch, "Stack", &STACK.replace("items[--count]", "items[count - 1]"));
    assert_eq!(
        changes(&scratch.run(&["check", "kept"]).exits(1)),
        ["var stack = new Stack(); stack.push(); stack.pop(); stack.size(); => returns 1"]
    );
    accept(&scratch);
    scratch.run(&["check", "kept"]).exits(0);
}

#[test]
fn an_exit_and_a_removed_method_are_a_change_each() {
    let (scratch, _) = accepted_stack(&[]);
    let broken = STACK.replace("return count;", "System.exit(3); return 0;");
    build(&scratch, "Stack", &broken.replace("public String top", "String top"));
    assert_eq!(
        changes(&scratch.run(&["check", "kept"]).exits(1)),
        [
            "var stack = new Stack(); stack.size(); => ends the JVM",
            "var stack = new Stack(); // top() => top() is gone"
        ]
    );
}

#[test]
fn a_subclass_is_asked_only_about_what_it_adds() {
    let (scratch, _) = accepted_stack(&[]);
    let source = "public class Roomy extends Stack { public int room() { return 5 - size(); } }";
    build(&scratch, "Roomy", source);
    let walked = walk(&scratch, "Roomy", &["--baseline", "kept"]).exits(0).stdout;
    assert!(walked.contains("23 confirmed") && walked.contains(" 4 asked"));
}

#[test]
fn what_varies_is_masked_and_the_text_around_it_is_kept() {
    let scratch = Scratch::new();
    let source = r#"import java.util.*;
    public class Ticket {
      enum Colour { RED, GREEN, BLUE }
      public String code() { return "Ticket " + UUID.randomUUID() + " is valid"; }
      public boolean coin() { return Math.random() < 0.5; }
      public int day() { return java.time.LocalDate.now().getDayOfMonth(); }
      public long now() { return System.currentTimeMillis(); }
      public int identity() { return System.identityHashCode(Colour.RED); }
      public Set<Colour> colours() { return new HashSet<>(List.of(Colour.values())); }
      public Runnable task() { return () -> {}; }
    }"#;
    build(&scratch, "Ticket", source);
    walk(&scratch, "Ticket", &["--depth", "1"]);
    accept(&scratch);
    let kept = scratch.read("kept");
    // A result that varies looks new to the search, which may so keep its call more than once.
    let gives: std::collections::BTreeSet<&str> =
        kept.lines().filter_map(|line| line.trim().strip_prefix("gives returns ")).collect();
    let code = "\"Ticket <*> is valid\"";
    let colours = "[BLUE, GREEN, RED]";
    assert_eq!(gives, ["this", code, "<*>", colours, "some Runnable"].into());
    scratch.run(&["check", "kept"]).exits(0);
}

#[test]
fn a_map_that_is_given_has_the_same_order_in_every_jvm() {
    let scratch = Scratch::new();
    let source = r#"public class Keys {
      public static String of(java.util.Map<String, String> map) {
        return map.size() < 3 ? "" : String.join(" and ", map.keySet());
      }
    }"#;
    build(&scratch, "Keys", source);
    walk(&scratch, "Keys", &[]).exits(0);
    accept(&scratch);
    let kept = scratch.read("kept");
    assert!(kept.contains(" and ") && !kept.contains("<*>"), "{kept}");
    scratch.run(&["check", "kept"]).exits(0);
}

#[test]
fn a_class_that_leaves_its_package_is_one_change() {
    let scratch = Scratch::new();
    for name in ["One", "Two"] {
        let source = format!("package shop; public class {name} {{ public void open() {{}} }}");
        build(&scratch, name, &source);
    }
    walk(&scratch, "shop.*", &[]).exits(0);
    accept(&scratch);
    assert!(scratch.run(&["check", "kept"]).exits(0).stdout.contains("4 confirmed"));
    std::fs::remove_file(scratch.path("classes/shop/Two.class")).unwrap();
    assert_eq!(changes(&scratch.run(&["check", "kept"]).exits(1)).len(), 1);
    (scratch.run(&["check", "kept", "--classpath", &CLASSES]))
        .fails_saying(2, &["matches no public class"]);
}

/// See tests/format-1.
#[test]
fn a_file_of_the_first_release_keeps_checking_and_the_next_accept_upgrades_it() {
    let (scratch, released) = (Scratch::new(), include_str!("../../format-1/turnstile.baseline"));
    let source = include_str!("../../format-1/Turnstile.java");
    scratch.write("kept", released);
    let fails_only_while_changed = || {
        build(&scratch, "Turnstile", &source.replace("welcome", "go away"));
        let found = changes(&scratch.run(&["check", "kept"]).exits(1));
        assert!(found.len() == 1 && found[0].contains("go away"), "{found:#?}");
        build(&scratch, "Turnstile", source);
        scratch.run(&["check", "kept"]).exits(0);
    };

    fails_only_while_changed();
    assert_eq!(scratch.read("kept"), released);
    accept(&scratch);
    assert_eq!(scratch.read("kept").lines().next(), Some("statewalk baseline 2"));
    fails_only_while_changed();
}
