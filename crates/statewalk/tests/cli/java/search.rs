//! What the guided search reaches, and the contracts that it checks.

use super::baselines::{accept, build, changes};
use super::ordinary::assert_finds;
use super::{clean, command, findings_in, run, walk};
use crate::support::Scratch;

#[test]
fn comparisons_lead_to_the_values_that_they_ask_for() {
    let expected: [&[&str]; 4] = [
        &["Vault.number(10000);"],
        &["word(\"open sesame\")"],
        &["letters(\"kaa#\")"],
        &["amount("],
    ];
    assert_finds("searched.Vault", &expected);
}

#[test]
fn a_text_is_made_to_match_a_pattern() {
    assert_finds("searched.Sku", &[&["sku.variant();"]]);
}

#[test]
fn a_fault_beyond_the_depth_is_found_with_no_needless_step() {
    let steps = format!("new Shelf();{}", ", shelf.add();".repeat(13));
    let found = findings_in("searched.Shelf", &[]);
    assert!(found.len() == 1 && found[0].ends_with(&steps), "{found:#?}");
}

#[test]
fn stand_ins_serve_for_an_interface_and_an_abstract_class() {
    assert_finds("searched.Billing", &[&["new Billing.Customers() {", "new Billing.Tariff() {"]]);
}

#[test]
fn an_object_is_got_from_a_factory_in_another_class() {
    assert_finds("searched.Ticket", &[&["Tickets.issue();, ticket.seat();"]]);
}

#[test]
fn a_static_method_may_hang_or_exit_and_the_search_goes_on() {
    assert_eq!(
        findings_in("searched.Spinner", &["--hang-after", "5s"]),
        [
            "exit: quit() called System.exit, with status 7 <- Spinner.quit();",
            "hang: halvings(int) did not return within 5s <- Spinner.halvings(-1);"
        ]
    );
}

#[test]
fn a_class_of_which_no_object_could_be_made_is_inconclusive() {
    let ran = walk("searched.Picky", &[]).exits(3);
    let reason = ran.summary["reasons"][0].as_str().unwrap();
    assert!(reason.contains("no object") && reason.contains("wrong key"), "{reason}");
    assert!(run("mixed.Unmakeable", &[]).exits(3).stdout.contains("has no constructor"));
}

#[test]
fn a_static_initialiser_that_throws_is_a_finding() {
    assert_finds(
        "unusable.Doomed",
        &[&["static initialiser threw java.lang.NumberFormatException"]],
    );
}

#[test]
fn what_is_left_to_the_jdk_or_declared_is_a_refusal() {
    clean("innocent.Delegates", &[]);
}

#[test]
fn what_follows_a_misuse_is_no_finding() {
    clean("innocent.Handles", &[]);
    clean("innocent.Linked", &[]);
}

#[test]
fn an_exception_that_the_javadoc_declares_is_a_refusal() {
    let source = "public class Names {
        /** @throws IndexOutOfBoundsException if it is empty */
        public static char initial(String name) { return name.charAt(0); }
        public static char second(String name) { return name.charAt(1); }
    }";
    let scratch = Scratch::new();
    build(&scratch, "Names", source);
    scratch.write("classes/Names.java", source);
    let found = scratch.run(&command("Names", &["--classpath", "classes"])).exits(1).findings();
    assert!(found.len() == 1 && found[0].contains("second(String)"), "{found:#?}");
}

#[test]
fn the_jdks_everyday_types_are_made_and_printed() {
    let types = "java.nio.file.Path java.io.File java.net.URI java.util.UUID java.time.ZonedDateTime \
                 java.io.BufferedReader java.io.DataInput java.util.Calendar java.lang.reflect.Method";
    let method = |(number, name)| {
        format!("public static void take{number}({name} it) {{ assert it == null; }}")
    };
    let methods: String = types.split(' ').enumerate().map(method).collect();
    let scratch = Scratch::new();
    build(&scratch, "Takes", &format!("public class Takes {{ {methods} }}").replace("; }", ";\n}"));
    let ran = scratch.run(&command("Takes", &["--classpath", "classes/../classes"])).exits(1);
    assert_eq!(ran.findings().len(), 9);
    assert!(ran.stdout.contains("Takes.take0(java.nio.file.Path.of(\"a\"));"));
}

#[test]
fn an_argument_is_brought_into_the_state_that_a_constructor_asks_for() {
    assert_finds("searched.Receipt", &[&["order.pay();", "receipt.number();"]]);
}

#[test]
fn a_baseline_notices_another_rate_and_a_boundary_that_has_moved() {
    let source = "public final class Fees {
        private Fees() {}
        public static long tax(long cents) { return cents % 100_000 * 19 / 100; }
        public static boolean shipsFree(int cents) { return cents + 120 >= 5000; }
    }";
    let scratch = Scratch::new();
    build(&scratch, "Fees", source);
    scratch.run(&command("Fees", &["--classpath", "classes"])).exits(0);
    accept(&scratch);
    build(&scratch, "Fees", &source.replace("19", "16").replace(">=", ">"));
    assert_eq!(changes(&scratch.run(&["check", "kept"]).exits(1)).len(), 2);
}

#[test]
fn a_baseline_notices_what_the_simplest_arguments_hide() {
    let source = r#"public final class Texts {
        private Texts() {}
        public static String spell(String word) {
            return word.replaceAll("ough", "of").replaceAll("mb$", "m").replace("ph", "f");
        }
        public static String head(String text, int width) {
            if (text.length() < 3 || width < 0) return text;
            return text.substring(0, (int) Math.min(width + 1L, 3));
        }
    }"#;
    let scratch = Scratch::new();
    build(&scratch, "Texts", source);
    scratch.run(&command("Texts", &["--classpath", "classes"])).exits(0);
    accept(&scratch);
    assert!(accept(&scratch).stdout.contains(" 0 asked"));
    build(&scratch, "Texts", &source.replace("mb$", "^mb").replace("1L", "1"));
    assert_eq!(changes(&scratch.run(&["check", "kept"]).exits(1)).len(), 2);
}

#[test]
fn a_width_is_no_excuse_if_a_larger_one_passes() {
    let source = "public final class Pad {
        private Pad() {}
        public static char[] right(String text, int width) {
            char[] line = new char[32];
            if (width > 0 && width < text.length()) text.getChars(0, text.length(), line, 0);
            return line;
        }
    }";
    let scratch = Scratch::new();
    build(&scratch, "Pad", source);
    scratch.run(&command("Pad", &["--classpath", "classes"])).exits(1);
}

#[test]
fn a_known_breach_of_a_contract_hides_none_by_another_method() {
    let source = r#"import java.util.*;
    public class Bag extends AbstractCollection<String> {
        private List<String> items = List.of();
        public void one() { items = List.of("z"); }
        public boolean contains(Object item) { return false; }
        public int size() { return items.size(); }
        public Iterator<String> iterator() { return items.iterator(); }
    }"#;
    let scratch = Scratch::new();
    let walk = command("Bag", &["--classpath", "classes", "--baseline", "kept"]);
    build(&scratch, "Bag", source);
    scratch.run(&command("Bag", &["--classpath", "classes"])).exits(1);
    accept(&scratch);
    scratch.run(&walk).exits(0);
    let other = r#"public void other() { items = List.of("y"); } public int size"#;
    build(&scratch, "Bag", &source.replace("public int size", other));
    assert!(scratch.run(&walk).exits(1).stdout.contains("misses an element after other()"));
}

#[test]
fn a_char_sequence_is_not_always_a_string() {
    let source = "public final class Same {
        private Same() {}
        public static boolean start(CharSequence text) {
            return text instanceof String own ? own.startsWith(\"a\") : text.charAt(0) == 'a';
        }
    }";
    let scratch = Scratch::new();
    build(&scratch, "Same", source);
    let ran = scratch.run(&command("Same", &["--classpath", "classes"])).exits(1);
    assert!(ran.stdout.contains("StringBuilder"));
}

#[test]
fn a_name_excuses_only_what_it_stands_for() {
    let source = "public class Pool {
        private final java.util.Deque<String> idle = new java.util.ArrayDeque<>();
        private int[] slots = {1};
        public int remainingPerSlot() { return 1 / idle.size(); }
        public String populate() { return idle.getFirst(); }
        public void release() { slots = new int[0]; }
        public int acquire() { return slots[0]; }
        public static int pick() { return (new int[3])[new java.util.Random().nextInt(4)]; }
    }";
    let scratch = Scratch::new();
    build(&scratch, "Pool", source);
    let found = scratch.run(&command("Pool", &["--classpath", "classes"])).exits(1).findings();
    assert_eq!(found.len(), 4, "{found:#?}");
}

#[test]
fn a_limit_on_actions_leaves_some_for_the_static_methods() {
    let source = "public class Counter {
        private long count;
        public void add(int amount) { count = count * 3 + amount; }
        public static char initial(String name) { return name.charAt(0); }
    }";
    let scratch = Scratch::new();
    build(&scratch, "Counter", source);
    let flags = ["--classpath", "classes", "--depth", "9", "--actions", "3000"];
    assert!(scratch.run(&command("Counter", &flags)).exits(1).findings()[0].contains("initial"));
}

#[test]
fn the_contracts_of_javas_interfaces_are_checked() {
    for (class, law) in [
        ("Shallow", "a change to a clone shows in its original"),
        ("Forgetful", "a method throws once the object is serialised and read back"),
        ("Nameless", "toString returns null"),
        ("Overruns", "next returns although hasNext is false"),
        ("Repeats", "a set holds an element twice"),
        ("Subtracts", "compare is not"),
    ] {
        let found = super::failing_as_printed(&format!("contracts.{class}"), &[]);
        assert!(found.iter().any(|finding| finding.contains(law)), "{found:#?}");
    }
}

#[test]
fn the_jdks_own_collections_keep_them() {
    for class in ["java.util.ArrayDeque", "java.util.TreeMap"] {
        assert_eq!(
            run(class, &["--depth", "1", "--actions", "40000"]).exits(0).findings(),
            [""; 0]
        );
    }
}

#[test]
fn a_finding_of_the_search_is_replayed() {
    for class in ["ordinary.Pizza", "contracts.Shallow"] {
        let scratch = Scratch::new();
        let finding = &scratch.run(&command(class, &[])).exits(1).summary["findings"][0];
        let id = finding["id"].as_str().unwrap();
        assert!(
            scratch.run(&["replay", "statewalk-run", id]).exits(1).stdout.contains("came back")
        );
    }
}
