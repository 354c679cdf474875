//! Has Maven or Gradle compile a project, and say what its classpath is.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use statewalk_core::Budget;
use statewalk_process::{Process, WorkDir};

use crate::Error;

const POM: &str = "pom.xml";
const GRADLE_FILES: [&str; 4] =
    ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
const MAVEN_GOAL: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath";
/// Maven writes one in each module.
const MAVEN_LIST: &str = "target/statewalk.classpath";
const GRADLE_SCRIPT: &str = include_str!("classpath.gradle");
const MAX_MODULE_DEPTH: usize = 5;
const MAX_ERROR_LINES: usize = 6;

/// The nearest folder with a build file, from this one upwards.
pub fn project_at(folder: &Path) -> Option<PathBuf> {
    let has_build_file = |folder: &&Path| is_gradle(folder) || folder.join(POM).is_file();
    Some(std::path::absolute(folder).ok()?.ancestors().find(has_build_file)?.into())
}

/// The project's own classes, and then its dependencies. The budget is the build's deadline.
pub fn classpath_of(
    project: &Path,
    with_tests: bool,
    budget: &Budget,
) -> Result<Vec<PathBuf>, Error> {
    let work_dir = WorkDir::new("build")?;
    let list = work_dir.folder().join("classpath");
    let lists = if project.join(POM).is_file() {
        let mut maven = work_dir.command(tool(project, "mvnw", "mvn")?);
        let phase = if with_tests { "test-compile" } else { "compile" };
        maven.args(["-B", "-q", phase, MAVEN_GOAL, &format!("-Dmdep.outputFile={MAVEN_LIST}")]);
        build(maven, work_dir, project, budget)?;
        maven_modules(project, with_tests, MAX_MODULE_DEPTH)
    } else {
        let script = work_dir.folder().join("classpath.gradle");
        fs::write(&script, GRADLE_SCRIPT)?;
        let mut gradle = work_dir.command(tool(project, "gradlew", "gradle")?);
        gradle.args(["-q", "--no-daemon", "statewalkClasspath", "--init-script"]).arg(script);
        gradle.env("STATEWALK_CLASSPATH_FILE", &list);
        gradle.env("STATEWALK_SOURCE_SET", if with_tests { "test" } else { "main" });
        let _with_its_folder = build(gradle, work_dir, project, budget)?;
        fs::read_to_string(list).unwrap_or_default().lines().map(String::from).collect()
    };
    let mut entries = Vec::<PathBuf>::new();
    for entry in lists.iter().flat_map(env::split_paths).filter(|entry| entry.exists()) {
        entries.extend((!entries.contains(&entry)).then_some(entry));
    }
    // One module's jar may be an old build of another's classes.
    entries.sort_by_key(|entry| !entry.is_dir());
    Ok(entries)
}

fn is_gradle(folder: &Path) -> bool {
    GRADLE_FILES.iter().any(|file| folder.join(file).is_file())
}

/// The project's wrapper, or else the one on the `PATH`.
fn tool(project: &Path, wrapper: &str, name: &str) -> Result<PathBuf, Error> {
    let own = project.ancestors().find_map(|folder| which::which(folder.join(wrapper)).ok());
    own.or_else(|| which::which(name).ok()).ok_or_else(|| {
        Error::Build(format!(
            "{} has no {wrapper}, and {name} is not on the PATH",
            project.display()
        ))
    })
}

fn build(
    mut command: Command,
    work_dir: WorkDir,
    project: &Path,
    budget: &Budget,
) -> Result<Process, Error> {
    command.current_dir(project);
    let mut process = Process::start(command, work_dir)?;
    while budget.halt().is_none() {
        match process.exit_within(Duration::from_millis(50)) {
            Some(status) if status.success() => return Ok(process),
            Some(_) => {
                let log = process.log();
                let lines = log.lines().map(str::trim).filter(|line| !line.is_empty());
                let error_output = Vec::from_iter(lines.take(MAX_ERROR_LINES)).join("\n  ");
                return Err(Error::Build(format!("its build failed:\n  {error_output}")));
            }
            None => {}
        }
    }
    Err(Error::Build("its build did not finish".into()))
}

/// For each module that was just built: its classes, and its dependencies.
fn maven_modules(folder: &Path, with_tests: bool, depth: usize) -> Vec<String> {
    let mut lists = Vec::new();
    if let Ok(dependencies) = fs::read_to_string(folder.join(MAVEN_LIST)) {
        _ = fs::remove_file(folder.join(MAVEN_LIST));
        let own = ["target/classes"].into_iter().chain(with_tests.then_some("target/test-classes"));
        lists.extend(own.map(|it| folder.join(it).display().to_string()).chain([dependencies]));
    }
    let children = fs::read_dir(folder).into_iter().flatten().flatten().filter(|child| {
        let name = child.file_name().to_string_lossy().into_owned();
        let is_passed =
            name.starts_with('.') || ["src", "target", "node_modules"].contains(&&*name);
        depth > 0 && !is_passed && child.file_type().is_ok_and(|kind| kind.is_dir())
    });
    let mut children = Vec::from_iter(children.map(|child| child.path()));
    children.sort();
    lists.extend(children.iter().flat_map(|child| maven_modules(child, with_tests, depth - 1)));
    lists
}
