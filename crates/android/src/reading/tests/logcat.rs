//! Crashes and ANRs in logs.

use statewalk_core::Fault;

use crate::reading::faults_in;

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

#[track_caller]
fn only_fault(log: &str) -> Fault {
    let [fault] = faults_in(log, APP).try_into().unwrap();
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
    assert_eq!(fault.cause, "java.lang.NumberFormatException com.acme.cart.Cart.total(Cart.kt:42)");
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
    assert_eq!(faults_in(&log.concat(), APP), []);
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
    let kinds = Vec::from_iter(faults_in(&log, APP).into_iter().map(|fault| fault.kind));
    assert_eq!(kinds, ["native-crash", "crash"]);
    for (end, _) in log.char_indices() {
        assert!(faults_in(&log[..end], APP).len() <= 2);
    }
}
