//! `statewalk java` in a real JVM, on the classes in tests/classes.

mod against;
mod arguments;
mod bad_input;
mod baselines;
#[cfg(target_os = "linux")]
mod endings;
mod export;
mod findings;
mod innocent;
mod ordinary;
mod preconditions;
mod projects;
#[cfg(target_os = "linux")]
mod resuming;
mod sandbox;
mod search;
mod state;
mod walks;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Ran, Scratch, once};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/classes");

/// The compiled fixtures. The folder is named after their text, so runs can share it.
static CLASSES: LazyLock<String> = LazyLock::new(|| {
    let mut sources: Vec<_> = entries(SOURCES).flat_map(entries).collect();
    sources.sort();
    let mut version = DefaultHasher::new();
    sources.iter().for_each(|source| fs::read(source).unwrap().hash(&mut version));
    let name = format!("classes-{:x}", version.finish());
    once(&name, || {
        let classes = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
        if !Path::new(&classes).exists() {
            let draft = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
            javac(&sources, draft.path(), draft.path());
            fs::rename(draft.path(), &classes).unwrap();
        }
        // Otherwise each of the first tests would compile the agent, and on its own --time.
        let walk = ["java", "mixed.Good", "--classpath", &classes, "--time", "120s"];
        Scratch::new().run(&walk).exits(0);
        classes
    })
});

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

#[track_caller]
fn javac(sources: &[PathBuf], classpath: &Path, destination: &Path) {
    let output = crate::tools::of_the_jdk("javac")
        .args(["--release", "17", "-cp"])
        .args([classpath, Path::new("-d"), destination])
        .args(sources)
        .output()
        .expect("these tests need a JDK, which scripts/test installs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// A busy machine must not pass for a hang.
fn command<'a>(class: &'a str, flags: &[&'a str]) -> Vec<&'a str> {
    let mut arguments = [&["java", class], flags].concat();
    for default in [["--classpath", &CLASSES], ["--time", "120s"], ["--hang-after", "30s"]] {
        if !flags.contains(&default[0]) {
            arguments.extend(default);
        }
    }
    arguments
}

fn run(class: &str, flags: &[&str]) -> Ran {
    Scratch::new().run(&command(class, flags))
}

/// Walks until nothing is left.
#[track_caller]
fn walk(class: &str, flags: &[&str]) -> Ran {
    let ran = run(class, flags);
    assert_eq!(ran.summary["stop_reason"], "exhausted", "{}{}", ran.stderr, ran.stdout);
    ran
}

/// The summary of a walk that has neither findings nor warnings.
#[track_caller]
fn clean(class: &str, flags: &[&str]) -> Value {
    let ran = walk(class, flags).exits(0);
    assert_eq!([ran.findings(), ran.warnings()].concat(), [""; 0]);
    ran.summary
}

#[track_caller]
fn findings_in(class: &str, flags: &[&str]) -> Vec<String> {
    let ran = walk(class, flags).exits(1);
    assert!(each(&ran.summary["findings"]).all(|finding| finding["reproduced"] == true));
    ran.findings()
}

/// The findings, once the steps of each have been compiled in the class's package, and have failed.
#[track_caller]
fn failing_as_printed(class: &str, flags: &[&str]) -> Vec<String> {
    let (ran, package) = (walk(class, flags).exits(1), class.split('.').next().unwrap());
    let mut body = String::new();
    for finding in each(&ran.summary["findings"]) {
        assert_eq!(finding["reproduced"], true);
        let steps: String = each(&finding["steps"]).map(|step| step.as_str().unwrap()).collect();
        body += &format!("try {{ {steps} }} catch (Throwable any) {{ System.out.print('F'); }}\n");
    }
    let scratch = Scratch::new();
    let main = format!("class Steps {{ public static void main(String[] none) {{ {body} }} }}");
    scratch.write("Steps.java", &format!("package {package};\n{main}"));
    javac(&[scratch.path("Steps.java")], Path::new(&*CLASSES), &scratch.path("out"));
    let classpath = env::join_paths([Path::new(&*CLASSES), &scratch.path("out")]).unwrap();
    let mut java = crate::tools::of_the_jdk("java");
    java.args(["-ea", "-cp"]).arg(classpath).arg(format!("{package}.Steps"));
    let failures = String::from_utf8(java.output().unwrap().stdout).unwrap();
    assert_eq!(failures, "F".repeat(ran.findings().len()), "{body}");
    ran.findings()
}

fn each(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().unwrap().iter()
}
