//! `statewalk init`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::atomic::resolved;
use crate::config::{Config, DEFAULT_FILE};
use crate::exit::{Error, Exit};
use crate::output::terminal::say;
use crate::targets::Registry;
use crate::targets::profile::Profile;
use crate::targets::project::Detected;
use crate::targets::start::DEFAULT_OUT;

const GITIGNORE: &str = ".gitignore";
const FOR_ALL: &str = r#"
# How long a run may take.
# time = "5m"

# The behaviour that `statewalk accept` records, and that each run then checks.
# baseline = "app.baseline"
"#;

pub fn init(registry: &Registry) -> Result<Exit, Error> {
    let apps = if Path::new(DEFAULT_FILE).symlink_metadata().is_ok() {
        say(&format!("{DEFAULT_FILE} is there already, and stays as it is."));
        None
    } else {
        let apps = registry.detect()?;
        create(&config_for(&apps, registry)).map_err(|error| {
            Error::CouldNotRun(format!(
                "cannot write {DEFAULT_FILE}: {error}. Check the disk's space and permissions"
            ))
        })?;
        say(&format!("Wrote {DEFAULT_FILE}."));
        Some(apps)
    };
    ignore_runs(&registry.load_config(None)?, registry)?;
    apps.inspect(|apps| say_what_is_next(apps, registry));
    Ok(Exit::Clean)
}

fn config_for(apps: &[(Profile, Detected)], registry: &Registry) -> String {
    let mut text = format!(
        "# Options for statewalk. Each flag in `statewalk {} --help` is a key.\n",
        listed(registry, " --help`, `", " --help` and `")
    );
    for (Profile { name: target, .. }, app) in apps {
        let Detected { description, subject, serve_command, advice, .. } = app;
        text += &format!("\n# What `statewalk {target}` explores: {description}.\n");
        text.extend(advice.map(|advice| format!("# {advice}\n")));
        text += &format!("{target} = {}\n", toml::Value::from(subject.as_str()));
        if let Some(command) = serve_command {
            text += "# Starts the app, unless it is running. statewalk really clicks, so use data that you can lose.\n";
            text += &format!("serve-command = {}\n", toml::Value::from(command.as_str()));
        }
    }
    if apps.is_empty() {
        let commands = listed(registry, "`, `statewalk ", "` and `statewalk ");
        text += &format!("\n# What `statewalk {commands}` explore.\n");
        let profiles = registry.drivers().map(|driver| driver.profile());
        text.extend(profiles.map(|it| format!("# {} = {:?}\n", it.name, it.example_subject)));
    }
    text.extend(apps.iter().map(|(profile, _)| profile.config_hints));
    text + FOR_ALL
}

/// The names of the targets.
fn listed(registry: &Registry, between: &str, before_the_last: &str) -> String {
    let mut names = Vec::from_iter(registry.names());
    let last = names.pop().unwrap_or_default();
    [&names.join(between), last].join(before_the_last)
}

fn create(text: &str) -> io::Result<()> {
    let written = File::create_new(DEFAULT_FILE)?.write_all(text.as_bytes());
    // The next `init` would keep half a file.
    written.inspect_err(|_| _ = fs::remove_file(DEFAULT_FILE))
}

/// The files in which targets keep secrets are ignored too.
fn ignore_runs(config: &Config, registry: &Registry) -> Result<(), Error> {
    let runs = match &config.out {
        None => Some(format!("{DEFAULT_OUT}/")),
        Some(out) => (resolved(out).strip_prefix(resolved(Path::new("."))).ok())
            .and_then(Path::to_str)
            .filter(|path| !path.is_empty() && !path.contains(char::is_control))
            .map(rule_for_folder),
    };
    let secrets = registry.drivers().flat_map(|driver| driver.profile().secret_files);
    let rules = Vec::from_iter(runs.into_iter().chain(secrets.map(|file| file.to_string())));
    let added = add_rules(&rules).map_err(|error| {
        let rules = rules.join(" and ");
        Error::CouldNotRun(format!("cannot add to {GITIGNORE}: {error}. Have git ignore {rules}"))
    })?;
    match added.join(" and ").as_str() {
        "" => say(&format!("{GITIGNORE} has its rules already.")),
        added => say(&format!("Added {added} to {GITIGNORE}.")),
    }
    Ok(())
}

fn say_what_is_next(apps: &[(Profile, Detected)], registry: &Registry) {
    if let ([], Some(first)) = (apps, registry.drivers().next()) {
        let Profile { name, example_subject, .. } = first.profile();
        // On the command line, a scheme can be left out.
        let subject = example_subject.trim_start_matches("http://");
        say(&format!(
            "\nNo app was recognised in this folder. Name yours in {DEFAULT_FILE}, or as in\n  statewalk {name} {subject}"
        ));
    }
    for (Profile { name: target, .. }, app) in apps {
        let Detected { description, subject, serve_command, advice, .. } = app;
        say(&format!("\nFound {description}: {subject}"));
        serve_command.iter().for_each(|command| say(&format!("A run starts it with `{command}`.")));
        advice.iter().for_each(|advice| say(advice));
        say(&format!("Next: statewalk {target}"));
    }
}

/// Appends the rules that .gitignore does not have, and returns them. Nothing else in it changes.
fn add_rules(rules: &[String]) -> io::Result<Vec<&str>> {
    if Path::new(GITIGNORE).is_symlink() {
        return Err(io::Error::other("it is a link, which git does not follow"));
    }
    let old = match fs::read(GITIGNORE) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        other => other?,
    };
    if old.contains(&0) {
        return Err(io::Error::other("it is UTF-16 or binary, which git cannot read"));
    }
    let old = String::from_utf8_lossy(&old);
    let lines = Vec::from_iter(old.trim_start_matches('\u{feff}').lines().map(path_in));
    let rules = rules.iter().map(String::as_str);
    let missing = Vec::from_iter(rules.filter(|rule| !lines.contains(&path_in(rule))));
    if !missing.is_empty() {
        let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
        let start = if old.is_empty() || old.ends_with('\n') { "" } else { newline };
        let addition = format!("{start}{}{newline}", missing.join(newline));
        File::options()
            .create(true)
            .append(true)
            .open(GITIGNORE)?
            .write_all(addition.as_bytes())?;
    }
    Ok(missing)
}

/// The rule for exactly this folder, whatever its name holds.
fn rule_for_folder(path: &str) -> String {
    let is_special = |letter| r"\*?[".contains(letter);
    let escaped =
        path.chars().flat_map(|it| is_special(it).then_some('\\').into_iter().chain([it]));
    format!("/{}/", String::from_iter(escaped))
}

/// What the spellings of a rule share. A rule with `!` counts too, since it is the user's choice.
fn path_in(rule: &str) -> &str {
    let rule = rule.trim_end().trim_start_matches('!').trim_start_matches("**/");
    rule.trim_end_matches("/**").trim_end_matches("/*").trim_matches('/')
}
