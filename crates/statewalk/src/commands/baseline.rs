//! The commands for baselines: `check`, and `accept` and `review`, which differ only in who answers.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::{ArgMatches, Args};
use statewalk_core::baseline::{
    AfterCheck, Answer, Baseline, Change, Decision, LeftOut, Proposal, Question, Reason, Topic,
};
use statewalk_core::{Record, Severity};
use statewalk_heuristics::secrets::MARK;

use super::{BaselineFlags, review};
use crate::baseline_file::{BaselineFile, hide_secrets, outcomes};
use crate::config::Span;
use crate::exit::{Error, Exit};
use crate::output::ci_files::CiFiles;
use crate::output::results::counts;
use crate::output::run_folder::RunFolder;
use crate::output::terminal::{count, first_line, say};
use crate::targets::Registry;
use crate::targets::profile::{Operation, Options};
use crate::targets::start::{Check, Start, unlimited};

const MAX_CAUSES_SHOWN: usize = 3;
const ACCEPTED: &str = "\nAccepted:";
const UNSHOWN: &str =
    "\nNot accepted, since the check did not show it. Check again, or use `review`:";
const UNNAMED: &str =
    "\nNot accepted, since --only does not name it. The next check will report it:";
const UNCHOSEN: &str = "\nNot accepted, since it is part of a change that --only does not name:";

#[derive(Args)]
pub struct CheckFlags {
    /// The baseline [default: the config's]
    file: Option<PathBuf>,
    /// After checking, explore for this long [default: only check, however long that takes]
    #[arg(long, value_name = "DURATION")]
    time: Option<Span>,
    /// Repeat an earlier run's choices in exploring [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The folder for the run and its report [default: statewalk-run, unless that holds another app's run]
    #[arg(long, value_name = "RUN")]
    out: Option<PathBuf>,
    #[command(flatten)]
    ci: CiFiles,
    #[command(flatten)]
    shared: BaselineFlags,
}

pub fn check(flags: CheckFlags, registry: &Registry, matches: &ArgMatches) -> Result<Exit, Error> {
    let config = registry.load_config(flags.shared.config.as_deref())?;
    let path = flags.file.or(config.baseline.clone()).ok_or_else(|| no_baseline_named("FILE"))?;
    let file = BaselineFile::read(&path, None)?;
    let target = &file.baseline.target;
    let driver = registry.find(target).ok_or_else(|| {
        let cause = format!("this statewalk cannot check the target {target:?}. Upgrade it");
        file.bad_line("target ", cause)
    })?;
    let options = Options::new(driver.profile(), Operation::Check, matches, &config);
    let start = Start::new(&options, unlimited(), flags.seed, flags.out, flags.ci)?;
    start.folder.refuse_to_overwrite(&path)?;
    // The config's `time` is for the exploring commands, and must not make each check explore.
    let after_check = flags.time.map_or(AfterCheck::Stop, |span| AfterCheck::ExploreFor(span.0));
    let check = Check { file: file.scrubbed(options.profile.scrubbing), after_check };
    driver.runner().check(&options, start, &check)
}

#[derive(Args)]
pub struct RecordFlags {
    /// The folder of a run
    run: PathBuf,
    /// The file to write, or to bring up to date
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    shared: BaselineFlags,
}

#[derive(Args)]
pub struct AcceptFlags {
    #[command(flatten)]
    record: RecordFlags,
    /// Accept only the change or finding with this id, of those that the run has reported
    #[arg(long, value_name = "ID")]
    only: Vec<String>,
}

/// If the run was a check, only the changes that it reported are accepted.
pub fn accept(
    AcceptFlags { record: flags, only }: AcceptFlags,
    registry: &Registry,
    matches: &ArgMatches,
) -> Result<Exit, Error> {
    if !only.is_empty() {
        refuse_unknown_ids(&only, &RunFolder::at(&flags.run).load()?.record)?;
    }
    record(flags, registry, matches, |questions, check| {
        let is_chosen = |id: &String| only.is_empty() || only.contains(id);
        let answer = |question: &Question| {
            let changes = check.into_iter().flatten();
            let mut shown = changes.filter(|it| it.accounts_for(&question.difference)).peekable();
            let (is_accepted, remark) = match &question.topic {
                Topic::New(_) => (only.is_empty(), None),
                Topic::Finding(found) => (is_chosen(&found.id), None),
                Topic::NewFinding(_) if only.is_empty() => (true, Some(ACCEPTED)),
                Topic::NewFinding(_) => (false, Some(UNNAMED)),
                _ if check.is_none() => (only.is_empty(), only.is_empty().then_some(ACCEPTED)),
                _ if shown.peek().is_none() => (false, Some(UNSHOWN)),
                // A line that two changes share must not take the other one along.
                _ if shown.all(|change| is_chosen(&change.id)) => (true, Some(ACCEPTED)),
                _ => (false, Some(UNCHOSEN)),
            };
            if let Some(remark) = remark {
                say(remark);
                review::show(question, review::MAX_LINES_SHOWN);
            }
            if is_accepted { Answer::Accept } else { Answer::Skip }
        };
        Ok(questions.iter().map(answer).collect())
    })
}

fn refuse_unknown_ids(ids: &[String], record: &Record) -> Result<(), Error> {
    let changes =
        record.checked.iter().filter(|it| it.against.is_none()).flat_map(|it| &it.changes);
    let failures = record.findings_of(Severity::Failure).map(|finding| finding.id.as_str());
    let known = Vec::from_iter(changes.map(|change| change.id.as_str()).chain(failures));
    let Some(unknown) = ids.iter().find(|id| !known.contains(&id.as_str())) else { return Ok(()) };
    let remedy = match known.join(", ") {
        none if none.is_empty() => "Leave out --only".into(),
        known => format!("Give --only one of: {known}"),
    };
    Err(Error::BadInput(format!(
        "the run has no change or finding with the id {unknown:?}. {remedy}"
    )))
}

pub fn review(
    flags: RecordFlags,
    registry: &Registry,
    matches: &ArgMatches,
) -> Result<Exit, Error> {
    if !io::stdin().is_terminal() {
        return Err(Error::BadInput(
            "review asks questions, and standard input is not a terminal. To accept everything, use `statewalk accept`".into(),
        ));
    }
    record(flags, registry, matches, |questions, _| review::ask(questions))
}

/// `answer` is also given the changes that the run has shown, if it was a check.
fn record(
    flags: RecordFlags,
    registry: &Registry,
    matches: &ArgMatches,
    answer: impl FnOnce(&[Question], Option<&[Change]>) -> Result<Vec<Answer>, Error>,
) -> Result<Exit, Error> {
    let config = registry.load_config(flags.shared.config.as_deref())?;
    let path = flags.baseline.or(config.baseline.clone());
    let path = path.ok_or_else(|| no_baseline_named("--baseline FILE"))?;
    let folder = RunFolder::at(&flags.run);
    folder.refuse_to_overwrite(&path)?;
    let record = folder.load()?.record;
    let driver = registry.driver_of(&record, "record")?;
    let profile = driver.profile();
    let file = BaselineFile::read_if_there(&path, Some(profile.name))?.scrubbed(profile.scrubbing);
    // Screens that were seen signed out, or without the server, must not take the place of good ones.
    if let Some(reason) = record.inconclusive.first().filter(|_| file.is_there()) {
        return Err(Error::CouldNotRun(format!(
            "{} is left as it is, since the run is inconclusive. {reason}",
            path.display()
        )));
    }
    let options = Options::new(profile, Operation::Accept, matches, &config);
    let checked = record.checked.clone().filter(|checked| checked.against.is_none());
    let mut proposal = driver.runner().propose(&options, record, &file)?;
    proposal.new.target = profile.name.into();

    let answers = answer(&proposal.questions, checked.as_ref().map(|it| &it.changes[..]))?;
    let summary = [share_checked(&proposal), answers_given(&proposal.questions, &answers)];
    let tally = proposal.tally;
    let mut new = proposal.settle(&answers);
    hide_secrets(&mut new, profile.scrubbing);
    Error::if_interrupted()?;
    file.replace(&new)?;

    say(&format!("\n{}", contents(&new)));
    summary.iter().flatten().for_each(|line| say(line));
    lost_states(&file.baseline, &new).iter().for_each(|line| say(line));
    say(&counts(tally));
    let status = match (file.is_there(), file.says_the_same_as(&new)) {
        (false, _) => "is new",
        (true, false) => "is updated",
        (true, true) => "is unchanged",
    };
    say(&format!("{} {status}.", path.display()));
    if new.subject.contains(MARK) {
        say("It does not hold the token of the start URL, so give each check --url.");
    }
    Ok(Exit::Clean)
}

fn no_baseline_named(argument: &str) -> Error {
    Error::BadInput(format!("no baseline is named. Give {argument}, or `baseline` in the config"))
}

fn contents(new: &Baseline) -> String {
    let mut parts = vec![format!("Kept {}", count(outcomes(new, Decision::Accepted), "outcome"))];
    for (decision, word) in [(Decision::Rejected, "rejected"), (Decision::Unreviewed, "unreviewed")]
    {
        let number = outcomes(new, decision);
        parts.extend((number > 0).then(|| format!("{number} more {word}")));
    }
    let known = new.findings.iter().filter(|known| known.decision == Decision::Accepted).count();
    parts.extend((known > 0).then(|| count(known, "known finding")));
    format!("{}.", parts.join(", "))
}

/// With the largest causes of what is unchecked, and their remedies.
fn share_checked(proposal: &Proposal) -> Option<String> {
    let (all, checked) = (proposal.transitions, proposal.transitions - proposal.unstable);
    // Rounded down, so that 100% means all.
    let share = (100 * checked).checked_div(all)?;
    let mut text = format!("Checked {checked} of {} ({share}%).", count(all, "transition"));
    let mut causes = Vec::from_iter(
        proposal.left_out.iter().filter_map(|(reason, it)| Some((reason, it, reason.advice()?))),
    );
    causes.sort_by_key(|(_, left_out, _)| std::cmp::Reverse(left_out.count));
    for (reason, LeftOut { count, example }, advice) in causes.into_iter().take(MAX_CAUSES_SHOWN) {
        let example = example.as_ref().map(|line| format!(", as in: {}", first_line(line)));
        text += &format!(
            "\n  {count} unchecked, since {}{}\n    {advice}.",
            reason.words(),
            example.unwrap_or_default()
        );
    }
    if let Some(idle) = proposal.left_out.get(&Reason::Idle) {
        text +=
            &format!("\n  Guesses that did nothing are only listed in the file: {}.", idle.count);
    }
    Some(text)
}

/// The states of the old file that nothing checks any more.
fn lost_states(old: &Baseline, new: &Baseline) -> Vec<String> {
    let lost = Vec::from_iter(old.states.keys().filter(|name| !new.states.contains_key(*name)));
    let head =
        format!("No longer in the baseline, or under another name: {}", count(lost.len(), "state"));
    let names = lost.iter().map(|name| format!("  {}", first_line(name)));
    (!lost.is_empty()).then_some(head).into_iter().chain(names).collect()
}

/// What the answers have changed against the old file.
fn answers_given(questions: &[Question], answers: &[Answer]) -> Option<String> {
    let noun = |question: &Question| match question.topic {
        Topic::New(_) => "new outcome",
        Topic::Finding(_) | Topic::NewFinding(_) | Topic::Regression(_) => "finding",
        _ => "change",
    };
    let words =
        [(Answer::Accept, "Accepted"), (Answer::Reject, "Rejected"), (Answer::Skip, "Skipped")];
    let sentences = words.into_iter().filter_map(|(wanted, word)| {
        let given = answers.iter().chain(std::iter::repeat(&Answer::Skip));
        let answered = questions.iter().zip(given).filter(|(_, answer)| **answer == wanted);
        let nouns: Vec<&str> = answered.map(|(question, _)| noun(question)).collect();
        let parts = ["change", "new outcome", "finding"].into_iter().filter_map(|kind| {
            let number = nouns.iter().filter(|noun| **noun == kind).count();
            (number > 0).then(|| count(number, kind))
        });
        (!nouns.is_empty()).then(|| format!("{word} {}.", parts.collect::<Vec<_>>().join(", ")))
    });
    (!questions.is_empty()).then(|| sentences.collect::<Vec<_>>().join(" "))
}
