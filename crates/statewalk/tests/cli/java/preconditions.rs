//! An exception that needs a doubtful use is a warning, and one that a valid use meets is a failure.

use serde_json::Value;

use super::baselines::build;
use super::{command, findings_in, walk};
use crate::support::{Ran, Scratch};

const KIND: &str = "unchecked_precondition";

/// Each failure and each warning of this kind holds one of the phrases, in this order.
#[track_caller]
fn assert_sorted(ran: &Ran, failures: &[&str], warnings: &[&str]) {
    let warned = ran.warnings().into_iter().filter(|warning| warning.starts_with(KIND)).collect();
    for (found, expected) in [(ran.findings(), failures), (warned, warnings)] {
        let mut pairs = found.iter().zip(expected);
        let is_as_expected = pairs.all(|(finding, phrase)| finding.contains(phrase));
        assert!(found.len() == expected.len() && is_as_expected, "{expected:?} in {found:#?}");
    }
}

fn walk_source(class: &str, source: &str) -> Ran {
    let scratch = Scratch::new();
    build(&scratch, class.rsplit('.').next().unwrap(), source);
    scratch.run(&command(class, &["--classpath", "classes"]))
}

/// Moves these files of `classes` into a jar.
fn pack(scratch: &Scratch, jar: &str, files: &[&str]) {
    let mut tool = crate::tools::of_the_jdk("jar");
    tool.arg("cf").arg(scratch.path(jar)).args(files).current_dir(scratch.path("classes"));
    assert!(tool.status().unwrap().success());
}

#[test]
fn an_object_that_is_given_itself_is_a_warning_unless_asked() {
    let use_of_it = "with an object given to itself, absorb(Account) threw";
    assert_sorted(&walk("searched.Account", &[]).exits(0), &[], &[use_of_it]);
    let found = findings_in("searched.Account", &["--fail-on", KIND]);
    assert!(found.len() == 1 && found[0].ends_with("account.absorb(account);"), "{found:#?}");
}

#[test]
fn what_any_other_object_would_do_too_is_a_failure() {
    let source = "public class Sum {
        private int terms;
        private Sum() {}
        public static class Builder { public Sum build() { return new Sum(); } }
        public void plus(Sum other) { terms = 1 / (other.terms - terms); }
    }";
    assert_sorted(&walk_source("Sum", source).exits(1), &["plus(Sum)"], &[]);
}

#[test]
fn a_short_table_is_a_warning_and_a_small_case_of_the_data_is_a_failure() {
    let source = "public final class Digits {
        private final int[] table;
        public Digits(int[] table) { this.table = table.clone(); }
        public int first() { return table[0]; }
        public int last() { return table[15]; }
        public int weigh(String code) { return table[code.length() % table.length]; }
        public int slope(boolean rises) { return table.length == 0 ? 0 : table[1]; }
    }";
    let ran = walk_source("Digits", source).exits(1);
    assert_sorted(&ran, &["first()", "slope("], &["earlier, last()", "earlier, weigh("]);
}

#[test]
fn so_it_is_with_a_property_that_is_set_to_an_empty_text() {
    let source = r#"public class Label {
        private String name = "a";
        public void setName(String name) { this.name = name; }
        public char initial() { return name.charAt(0); }
        public String mark(boolean isOn) { return name.substring(0, 1) + isOn; }
    }"#;
    let ran = walk_source("Label", source).exits(1);
    assert_sorted(&ran, &["initial()"], &[r#"with a property set to "", mark("#]);
}

#[test]
fn parallel_arrays_may_be_assumed_to_have_one_length() {
    let source = "public class Vectors {
        public static int dot(int[] a, int[] b) { return a.length == 0 ? 0 : a[0] * b[0]; }
        public static int cross(int[] a, int[] b) { return a.length == 0 ? 0 : a[0] * b[b.length]; }
        public static int merge(int[] a, int[] b) { return a.length == 0 ? 0 : a[0] + b[0]; }
        public static int joint(int[] a, int[] b) { return a.length == 0 ? 0 : a[0] - b[0]; }
    }";
    let ran = walk_source("Vectors", source).exits(1);
    assert_sorted(
        &ran,
        &["cross(", "merge("],
        &["with arrays of different lengths, dot(", "joint("],
    );
}

#[test]
fn an_unset_property_is_a_warning_unless_the_class_knows_that_it_may_be_null() {
    let source = "public class Order {
        @Deprecated private Runnable injected;
        private String name, note, coupon, hidden;
        public void setName(String name) { this.name = name; }
        public void setNote(String note) { this.note = note; }
        public void setCoupon(String coupon) { this.coupon = coupon; }
        public boolean hasNote() { return note != null; }
        public void dropCoupon() { coupon = null; }
        public int couponLength() { return coupon.length(); }
        public int hiddenLength() { return hidden.length(); }
        public int nameLength() { return name.length(); }
        public int noteLength() { return note.length(); }
        public void place() { injected.run(); }
    }";
    assert_sorted(
        &walk_source("Order", source).exits(1),
        &["couponLength()", "hiddenLength()", "noteLength()"],
        &["with injected never set", "with name never set"],
    );
}

#[test]
fn a_setter_that_sets_nothing_is_a_failure() {
    let source = "public class Badge {
        private String name;
        public void setName(String name) { name = name; }
        public int width() { return name.length(); }
    }";
    assert_sorted(&walk_source("Badge", source).exits(1), &["even with name set, width()"], &[]);
}

#[test]
fn a_sound_setter_is_not_blamed_for_another_objects_property() {
    let source = "public class Person {
        private String name;
        public void setName(String name) { this.name = name; }
        public String getName() { return name; }
        private int width() { return name.length(); }
        public boolean isLike(Person other) { return other.getName().equals(name); }
        public int widthOf(Person other) { return other.width(); }
    }";
    let unset = "with name never set";
    assert_sorted(&walk_source("Person", source).exits(0), &[], &[unset, unset]);
}

#[test]
fn changing_an_object_that_was_frozen_is_a_warning() {
    let source = "public class Draft {
        private java.util.List<Integer> lines = new java.util.ArrayList<>();
        public void freeze() { lines = java.util.List.copyOf(lines); }
        public void clear() { lines.clear(); }
    }";
    assert_sorted(&walk_source("Draft", source).exits(0), &[], &["made read-only, clear()"]);
}

#[test]
fn an_internal_package_may_trust_its_arguments_but_not_its_state() {
    let source = "package shop.internal; public class Texts {
        public static char initial(String name) { return name.charAt(0); }
        public int share() { return 1 / new int[0].length; }
        public void push(int item) { (new int[0])[0] = item; }
        public int version(byte[] header) { return header[70]; }
    }";
    let ran = walk_source("shop.internal.Texts", source).exits(1);
    assert_sorted(&ran, &["push(", "share()"], &["in an internal package, initial(", "version("]);
}

#[test]
fn a_refusal_by_the_jdk_is_a_failure_only_if_the_sources_show_that_it_is_undeclared() {
    let source = r#"public class Port {
        public int fallback() { return Integer.parseInt("unset"); }
        public int number(boolean isSecure) { return Integer.parseInt("none"); }
    }"#;
    let scratch = Scratch::new();
    build(&scratch, "Port", source);
    scratch.write("classes/Port.java", source);
    pack(&scratch, "port.jar", &["Port.class"]);
    let walk = command("Port", &["--classpath", "port.jar"]);
    assert_sorted(&scratch.run(&walk).exits(1), &["fallback()"], &["with no sources"]);
    let summary: Value = serde_json::from_str(&scratch.read("statewalk-run/summary.json")).unwrap();
    pack(&scratch, "port-sources.jar", &["Port.java"]);
    // It comes back, though it is of another kind now.
    let id = summary["warnings"][0]["id"].as_str().unwrap();
    scratch.run(&["replay", "statewalk-run", id]).exits(1);
    assert_sorted(&scratch.run(&walk).exits(1), &["fallback()", "number("], &[]);
}

#[test]
fn a_callback_of_a_framework_may_rely_on_being_set_up() {
    let base = "public abstract class Plugin {
        protected StringBuilder log;
        public abstract void start();
    }";
    let own = "public class Greeting extends Plugin {
        public void start() { log.append(1); }
        public void greet() { log.append(2); }
    }";
    let scratch = Scratch::new();
    build(&scratch, "Plugin", base);
    build(&scratch, "Greeting", own);
    pack(&scratch, "framework.jar", &["Plugin.class"]);
    let ran = scratch.run(&command("Greeting", &["--classpath", "framework.jar:classes"])).exits(1);
    assert_sorted(&ran, &["greet()"], &["without the framework that calls it, start()"]);
}

#[test]
fn a_library_may_refuse_a_text_that_is_passed_on_but_not_one_that_the_class_made() {
    let library = "public class Words {
        public static char initial(String word) { return word.charAt(0); }
        public static char ending(String word) { return word.charAt(word.length() - 1); }
    }";
    let own = r#"public class Names {
        public static char first(String name) { return Words.initial(name); }
        public static char last(String name) { return Words.ending(name.substring(name.length())); }
    }"#;
    let scratch = Scratch::new();
    build(&scratch, "Words", library);
    build(&scratch, "Names", own);
    pack(&scratch, "words.jar", &["Words.class"]);
    let ran = scratch.run(&command("Names", &["--classpath", "words.jar:classes"])).exits(1);
    assert_sorted(&ran, &["last("], &["another library refuses, first("]);
}

#[test]
fn a_list_that_a_class_made_read_only_is_a_failure_unless_the_class_is_a_collection() {
    let source = |ancestor| {
        format!(
            "public class Tags {ancestor} {{
                private final java.util.List<String> tags = java.util.List.of();
                public void clear() {{ tags.clear(); }}
                public java.util.Iterator<String> iterator() {{ return tags.iterator(); }}
            }}"
        )
    };
    assert_sorted(&walk_source("Tags", &source("")).exits(1), &["clear()"], &[]);
    assert_sorted(&walk_source("Tags", &source("implements Iterable<String>")).exits(0), &[], &[]);
}

#[test]
fn an_index_that_passed_the_classs_own_check_is_not_the_callers_fault() {
    let source = r#"public class Sales {
        private final long[] months = new long[12];
        private static int checked(int month) {
            if (month < 1 || month > 12) throw new IllegalArgumentException("month");
            return month;
        }
        public long of(int month) { return months[checked(month)]; }
        public long sound(int month) { return months[checked(month) - 1]; }
        public long trusting(int index) { return months[index]; }
        public long first(int from, int to) {
            if (from > to) throw new IllegalArgumentException("range");
            return months[from];
        }
    }"#;
    assert_sorted(&walk_source("Sales", source).exits(1), &["of(int)"], &[]);
}

#[test]
fn nor_is_an_impossible_day_that_the_class_made_from_a_valid_date() {
    let source = "import java.time.LocalDate; public class Terms {
        public LocalDate renewal(LocalDate day) {
            return LocalDate.of(2001, day.getMonth(), day.getDayOfMonth());
        }
        public LocalDate sound(LocalDate day) { return day.withYear(2001); }
        public LocalDate trusting(int day) { return LocalDate.of(2001, 2, day); }
    }";
    assert_sorted(&walk_source("Terms", source).exits(1), &["renewal("], &[]);
}

#[test]
fn a_warning_is_replayed() {
    let scratch = Scratch::new();
    let ran = scratch.run(&command("searched.Account", &[])).exits(0);
    let id = ran.summary["warnings"][0]["id"].as_str().unwrap();
    assert!(scratch.run(&["replay", "statewalk-run", id]).stdout.contains("It came back"));
}
