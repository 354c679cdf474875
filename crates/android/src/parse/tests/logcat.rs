//! Crashes, errors and ANRs in logs.

use statewalk_core::Fault;
use statewalk_heuristics::Secrets;

use crate::parse::{Processes, faults_in, scrubbed};

const APP: &str = "com.acme.shopping";

/// With a line of another process after each.
fn logged(process: u32, tag: &str, text: &str) -> String {
    let entry = |line| {
        format!(
            "01-13 01:51:43.694 {process:5} {process:5} E {tag:8}: {line}\r\n\
             01-13 01:51:43.695    77    78 E {tag:8}: \tat other.Noise.run(Noise.java:1)\r\n"
        )
    };
    text.lines().map(entry).collect()
}

fn java_crash(process: u32, name: &str, trace: &str) -> String {
    let text = format!("FATAL EXCEPTION: main\nProcess: {name}, PID: {process}\n{trace}");
    logged(process, "AndroidRuntime", &text)
}

fn signal(process: u32, name: &str) -> String {
    let text = format!(
        "Fatal signal 6 (SIGABRT), code -1 (SI_QUEUE) in tid 9 (Render), pid {process} ({name})"
    );
    logged(process, "libc", &text)
}

fn tombstone(process: u32, name: &str) -> String {
    let text = format!(
        "*** *** ***
pid: {process}, tid: 9, name: Render  >>> {name} <<<
signal 6 (SIGABRT), code -1 (SI_QUEUE), fault addr --------
Abort message: 'bad index {process}'

backtrace:
      #00 pc 000610bc  /apex/com.android.runtime/lib/bionic/libc.so (abort+172) (BuildId: 316c)
      #01 pc 0000{process}  /data/app/~~{process}==/base.apk!libcart.so (offset 0x1000) (Cart::at(int) const+{process}) (BuildId: ab)
      #02 pc 00000010  <anonymous:7f3a{process}>
      #00 pc 00000020  /data/app/lib/libother.so (wait+1)"
    );
    logged(process + 1, "DEBUG", &text)
}

fn faults_of(log: &str) -> Vec<Fault> {
    let mut app = Processes::of(APP);
    app.learn(log);
    faults_in(log, &app)
}

/// What the app's process logs under a tag, after Android has started it.
fn printed(tag: &str, text: &str) -> String {
    let start = format!("Start proc 500:{APP}/u0a142 for top-activity {{{APP}/{APP}.Main}}");
    logged(600, "ActivityManager", &start) + &logged(500, tag, text)
}

#[track_caller]
fn only_fault(log: &str) -> Fault {
    let [fault] = faults_of(log).try_into().unwrap();
    fault
}

#[test]
fn a_java_crash_is_known_by_its_root_cause_and_the_first_frame_of_the_app() {
    let trace = "java.lang.RuntimeException: Unable to start activity
\tat android.app.ActivityThread.main(ActivityThread.java:10)
Caused by: java.lang.NumberFormatException: For input 17
in two lines
\tat java.lang.Integer.parseInt(Integer.java:5)
\tat okhttp3.Headers.get(Headers.kt:8)
\tat com.acme.cart.Cart.total(Cart.kt:42)
\t... 11 more
\tSuppressed: java.io.IOException: closed
\t\tat com.acme.shopping.Log.close(Log.kt:1)
\tCaused by: java.lang.Error";
    let fault = only_fault(&java_crash(500, APP, trace));
    assert_eq!(fault.kind, "crash");
    assert_eq!(fault.message, "java.lang.NumberFormatException: For input 17\nin two lines");
    assert_eq!(fault.cause, "java.lang.NumberFormatException com.acme.cart.Cart.total");
    assert_eq!(fault.stack.len(), 5);
    assert_eq!(fault.stack[3], "wrapped in java.lang.RuntimeException: Unable to start activity");
    let again = java_crash(600, "com.acme.shopping:sync", &trace.replace("17", "abc"));
    assert_eq!(only_fault(&again).id(), fault.id());
}

#[test]
fn an_endless_recursion_is_one_bug_wherever_the_stack_ends() {
    let [one, other] = [["a", "b"], ["b", "a"]].map(|methods| {
        let frames = methods.map(|method| format!("\n\tat com.acme.Tree.{method}(Tree.kt:1)"));
        only_fault(&java_crash(
            500,
            APP,
            &format!("java.lang.StackOverflowError{}", frames.concat()),
        ))
    });
    assert_eq!(one.id(), other.id());
}

#[test]
fn the_faults_of_others_are_not_the_apps() {
    let dumper =
        "FATAL EXCEPTION: main\nPID: 7\njava.lang.IllegalStateException: com.acme.shopping";
    let log = [
        java_crash(500, "com.acme.shopping.other", "java.lang.Error"),
        logged(7, "AndroidRuntime", dumper),
        signal(600, "surfaceflinger"),
        signal(700, "m.acme.shopping"),
        tombstone(700, "forum.acme.shopping"),
        logged(800, "ActivityManager", "ANR in com.acme.shopping2\nReason: slow"),
        logged(900, "Chat", "ANR in com.acme.shopping"),
        "--------- beginning of crash\n".into(),
    ];
    assert_eq!(faults_of(&log.concat()), []);
}

#[test]
fn a_signal_and_its_tombstone_are_one_fault_without_ids_or_addresses() {
    let [one, other] = [500, 600].map(|process| {
        only_fault(&(signal(process, "m.acme.shopping") + &tombstone(process, APP)))
    });
    assert_eq!(one.kind, "native-crash");
    assert_eq!(one.message, "SIGABRT in libcart.so (Cart::at(int) const): bad index 500");
    let stack =
        ["abort (libc.so+0x610bc)", "Cart::at(int) const (libcart.so+0x500)", "? (memory+0x10)"];
    assert_eq!(one.stack, stack);
    assert_eq!(one.id(), other.id());
}

#[test]
fn a_signal_without_a_tombstone_is_a_fault_too() {
    for name in [APP, "m.acme.shopping", "e.shopping:sync"] {
        assert_eq!(only_fault(&signal(500, name)).cause, "SIGABRT");
    }
}

#[test]
fn an_anr_is_known_by_its_place_and_its_reason_without_numbers() {
    let anr = |reason: &str| {
        let text = format!("ANR in {APP} ({APP}/.Main)\nPID: 5\nReason: {reason}\nLoad: 0.8");
        only_fault(&logged(1666, "ActivityManager", &text))
    };
    let input = anr("Input dispatching timed out (5e1f is not responding. Waited 5003ms)");
    assert_eq!(input.kind, "anr");
    assert_eq!(input.id(), anr("Input dispatching timed out (Wait queue length: 2.)").id());
    let service = anr("executing service com.acme.shopping/.Sync, waited 20001ms");
    assert_eq!(service.id(), anr("executing service com.acme.shopping/.Sync, waited 20017ms").id());
    assert_ne!(service.id(), input.id());
}

#[test]
fn a_log_may_end_anywhere_and_faults_keep_their_order() {
    let log =
        [tombstone(500, APP), java_crash(600, APP, "java.lang.Error: é\n\tat a.b(c:1)")].concat();
    let kinds = Vec::from_iter(faults_of(&log).into_iter().map(|fault| fault.kind));
    assert_eq!(kinds, ["native-crash", "crash"]);
    for (end, _) in log.char_indices() {
        assert!(faults_of(&log[..end]).len() <= 2);
    }
}

#[test]
fn two_null_pointers_in_one_method_are_two_bugs_on_whatever_lines() {
    let id = |method: &str, line: u32| {
        let trace = format!(
            "java.lang.NullPointerException: Attempt to invoke virtual method '{method}' on a null object reference\n\tat com.acme.Cart.show(Cart.java:{line})"
        );
        only_fault(&java_crash(500, APP, &trace)).id()
    };
    assert_eq!(id("int Item.price()", 7), id("int Item.price()", 19));
    assert_ne!(id("int Item.price()", 7), id("int User.age()", 7));
}

#[test]
fn a_process_is_the_apps_by_each_form_of_its_start_until_its_id_is_used_again() {
    let error = logged(500, "flutter", "[ERROR:vm.cc(40)] Unhandled Exception: Bad state: closed");
    let start = |text: &str| logged(600, "ActivityManager", &format!("Start proc {text}"));
    for own in [
        "org.engine for service com.acme.shopping/.Sync: pid=500 uid=10142 gids={50142}",
        "500:org.engine/u0a142 for content provider com.acme.shopping/.Files",
        "500:org.engine/u10a142 for service {com.acme.shopping/org.engine.Sync} caller=android",
    ] {
        assert_eq!(faults_of(&(start(own) + &error + &tombstone(500, "org.engine"))).len(), 2);
        let other = start("500:com.other/u0a7 for activity {com.other/com.other.Main}");
        assert_eq!(faults_of(&(start(own) + &other + &error)), []);
    }
}

#[test]
fn cpp_exceptions_in_a_library_without_symbols_differ_by_their_types() {
    let cause = |thrown: &str| {
        let text = format!(
            "pid: 500, tid: 9, name: Render  >>> {APP} <<<
signal 6 (SIGABRT), code -1 (SI_QUEUE), fault addr --------
Abort message: 'terminating with uncaught exception of type {thrown}'
      #00 pc 000610bc  /apex/com.android.runtime/lib/bionic/libc.so (abort+172)
      #01 pc 00000010  /data/app/base.apk!libmaps.so
      #02 pc 00000020  /data/app/base.apk!libmaps.so (__cxa_throw+112)
      #03 pc 00000030  /data/app/base.apk!libtiles.so"
        );
        only_fault(&logged(501, "DEBUG", &text)).cause
    };
    assert_eq!(cause("std::out_of_range: at 17"), "SIGABRT in libtiles.so std::out_of_range");
    assert_eq!(cause("jni::Pending"), "SIGABRT in libtiles.so jni::Pending");
}

#[test]
fn a_react_native_crash_is_known_by_its_error_and_its_first_named_function() {
    let crash = |error: &str, frames: &str| {
        let trace = format!(
            "com.facebook.react.common.JavascriptException: {error}

This error is located at:
    at Cart (address at index.android.bundle:1:487060)
    in RCTView, js engine: hermes, stack:
{frames}

\tat com.facebook.react.modules.core.ExceptionsManagerModule.reportException(Unknown Source:65)"
        );
        only_fault(&java_crash(500, APP, &trace))
    };
    let fault = crash("TypeError: x is null", "apply@-1\nfn@1:20\nanonymous@1:30\ntotal@1:40");
    assert_eq!(fault.cause, "TypeError: x is null total");
    assert_eq!(fault.stack, ["apply@-1", "fn@1:20", "anonymous@1:30", "total@1:40"]);
    let violated = |rule| crash(&format!("Invariant Violation: {rule}"), "invariant@1:9").id();
    assert_eq!(violated("row 12 is out of range"), violated("row 7 is out of range"));
    assert_ne!(violated("row 12 is out of range"), violated("no such view"));
}

#[test]
fn javascripts_errors_differ_under_a_class_that_r8_renamed_and_when_cpp_reports_them() {
    for (class, stack) in [("k2.a", ", stack:\npay@1:20"), ("com.facebook.jni.CppException", "")] {
        let [one, other] = ["cart is null", "user is null"].map(|what| {
            let frame = "com.facebook.jni.NativeRunnable.run(Native Method)";
            let trace = format!("{class}: TypeError: {what}{stack}\n\tat {frame}");
            only_fault(&java_crash(500, APP, &trace)).id()
        });
        assert_ne!(one, other, "{class}");
    }
}

#[test]
fn crashes_in_a_method_that_r8_merged_differ_by_their_lines() {
    let id = |source: &str| {
        let trace = format!("java.lang.IllegalStateException\n\tat k2.a.onClick({source})");
        only_fault(&java_crash(500, APP, &trace)).id()
    };
    for file in ["SourceFile", "Unknown Source", "r8-map-id-5e1f", ""] {
        assert_ne!(id(&format!("{file}:17")), id(&format!("{file}:90")), "{file}");
    }
    assert_eq!(id("r8-map-id-5e1f:17"), id("r8-map-id-77c0:17"));
    assert_eq!(id("Cart.kt:17"), id("Cart.kt:90"));
}

#[test]
fn a_react_native_debug_build_fails_by_the_engines_errors_and_warns_of_others() {
    for (line, kind) in [
        ("TypeError: Cannot read property 'id' of null, js engine: hermes", Some("exception")),
        ("Warning: TypeError: Cannot read property 'id' of null", Some("exception")),
        ("TypeError: Network request failed", Some("logged_error")),
        ("[TypeError: caught and logged]", Some("logged_error")),
        ("Warning: Each child in a list should have a key", None),
    ] {
        let faults = faults_of(&printed("ReactNativeJS", line));
        assert_eq!(faults.first().map(|fault| &*fault.kind), kind, "{line}");
    }
}

#[test]
fn a_dart_error_is_known_by_its_type_and_the_apps_function_and_not_by_lines_or_input() {
    let [one, other] = [("abc", 42), ("xyz", 57)].map(|(input, line)| {
        let text = format!(
            "[ERROR:flutter/runtime/dart_vm_initializer.cc(40)] Unhandled Exception: FormatException: {input}
{input}
^

#0      int.parse (dart:core-patch/integers_patch.dart:65:14)
#1      Money.parse (package:money/src/money.dart:3:1)
<asynchronous suspension>
#2      Cart.total (package:shopping/src/cart.dart:{line}:7)
"
        );
        only_fault(&printed("flutter", &text))
    });
    assert_eq!((&*one.kind, &*one.cause), ("exception", "FormatException Cart.total"));
    // A baseline goes by the first frame, so that must not be the library's.
    let thrower = "thrown in int.parse (dart:core-patch/integers_patch.dart:65:14)";
    assert_eq!(one.stack, ["Cart.total (package:shopping/src/cart.dart:42:7)", thrower]);
    assert_eq!(one.id(), other.id());
}

fn kinds_and_causes(log: &str) -> Vec<String> {
    Vec::from_iter(faults_of(log).iter().map(|fault| format!("{} {}", fault.kind, fault.cause)))
}

#[test]
fn a_dart_error_without_a_frame_of_the_app_is_blamed_on_its_first() {
    let text = "Null check operator used on a null value
#0      RenderStack.layoutChild (package:flutter/src/rendering/stack.dart:5)
#1      _drawFrame (dart:ui/hooks.dart:9)";
    assert!(only_fault(&printed("flutter", text)).cause.ends_with(" RenderStack.layoutChild"));
}

#[test]
fn a_dart_error_without_a_stack_does_not_take_the_next_ones() {
    let unhandled = printed("flutter", "[ERROR:vm.cc(40)] Unhandled Exception: offline\n\n");
    let prints = "Bad state: handled
Sync failed
#0      Cart.sync (package:shopping/cart.dart:5)
Bad state: No element
#0      Cart.pay (package:shopping/cart.dart:9)";
    let log = unhandled + &logged(500, "flutter", prints).replace(" E ", " I ");
    let expected = [
        "exception offline",
        "logged_error Sync failed Cart.sync",
        "caught_exception Bad state Cart.pay",
    ];
    assert_eq!(kinds_and_causes(&log), expected);
}

#[test]
fn what_flutter_catches_in_a_build_without_symbols_is_known_by_its_message() {
    let text = "Null check operator used on a null value
*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***
pid: 500, tid: 520, name 1.ui
isolate_dso_base: 7a10000000, vm_dso_base: 7a10000000
    #00 abs 0000007a10200010 virt 0000000000200010 _kDartIsolateSnapshotInstructions+0x10";
    let expected = ["caught_exception Null check operator used on a null value"];
    assert_eq!(kinds_and_causes(&printed("flutter", text)), expected);
}

#[test]
fn what_flutters_framework_catches_counts_unless_it_is_an_overflow_or_has_no_stack() {
    let text = "══╡ EXCEPTION CAUGHT BY RENDERING LIBRARY ╞═════
The following assertion was thrown during layout:
A RenderFlex overflowed by 12 pixels on the right.
════════════
NoSuchMethodError: The getter 'id' was called on null.
Receiver: null
Tried calling: id
#0      Cart.show (package:shopping/cart.dart:9)
Bad state: printed without a stack
══╡ EXCEPTION CAUGHT BY GESTURE ╞═════
The following StateError was thrown while handling a
gesture:
Bad state: No element

When the exception was thrown, this was the stack:
#0      List.first (dart:core-patch/growable_array.dart:343:5)
#1      Cart.pay (package:shopping/cart.dart:20:3)

Handler: \"onTap\"
════════════
Another exception was thrown: Bad state: No element";
    let log = printed("flutter", text);
    let expected = [
        "logged_error A RenderFlex overflowed by pixel on the right.",
        "caught_exception NoSuchMethodError Cart.show",
        "caught_exception Bad state Cart.pay",
        "logged_error Another exception was thrown: Bad state: No element",
    ];
    assert_eq!(kinds_and_causes(&log), expected);
    for (end, _) in log.char_indices().step_by(7) {
        assert!(faults_of(&log[..end]).len() <= expected.len());
    }
}

#[test]
fn no_part_of_a_secret_is_left_in_a_cause() {
    let mut secrets = Secrets::default();
    secrets.add(&["tulip&Quartz 7319".to_owned(), APP.to_owned()]);
    let log = java_crash(500, APP, "java.lang.NullPointerException: no tulip&Quartz 7319 here");
    assert!(only_fault(&log).cause.contains("Quartz"));
    assert!(!only_fault(&scrubbed(&log, &secrets)).cause.contains("Quartz"));
}
