//! `statewalk accept` and `statewalk review`, which differ only in who answers.

use std::io::{self, IsTerminal};

use statewalk_core::baseline::{Answer, Baseline, Proposal, Question, Standing, Topic};
use statewalk_knowledge::secrets::MARK;

use super::{android_baseline, java_baseline, no_baseline_named, unsupported, web_baseline};
use crate::args::AcceptArguments;
use crate::baseline_file::{BaselineFile, outcomes};
use crate::changes::counts;
use crate::config::Config;
use crate::exit::{Error, Exit};
use crate::run_folder::RunFolder;
use crate::terminal::{count, say};
use crate::{baseline_secrets, interrupt, interview};

pub fn accept(flags: AcceptArguments) -> Result<Exit, Error> {
    record(flags, |questions| Ok(vec![Answer::Accept; questions.len()]))
}

pub fn review(flags: AcceptArguments) -> Result<Exit, Error> {
    if !io::stdin().is_terminal() {
        return Err(Error::BadInput(
            "review asks questions, and standard input is not a terminal. To accept everything, use `statewalk accept`".into(),
        ));
    }
    record(flags, interview::ask)
}

fn record(
    flags: AcceptArguments,
    answer: impl FnOnce(&[Question]) -> Result<Vec<Answer>, Error>,
) -> Result<Exit, Error> {
    let config = Config::load(flags.subject.config.as_deref())?;
    let path = flags.baseline.or(config.baseline.clone());
    let path = path.ok_or_else(|| no_baseline_named("--baseline FILE"))?;
    let folder = RunFolder::at(&flags.run);
    folder.spare(&path)?;
    let record = folder.load()?.record;
    let target = Some(record.info.target.as_str()).filter(|target| !target.is_empty());
    let file = BaselineFile::read_if_there(&path, target)?;
    // Screens that were seen signed out, or without the server, must not take the place of good ones.
    if let Some(reason) = record.inconclusive.first().filter(|_| file.is_there()) {
        return Err(Error::CouldNotRun(format!(
            "{} is left as it is, since the run is inconclusive. {reason}",
            path.display()
        )));
    }
    let proposal = match record.info.target.as_str() {
        "web" => web_baseline::propose(record, &file, flags.subject, &config)?.0,
        "android" => android_baseline::propose(record, &file, flags.subject, &config)?.0,
        "java" => java_baseline::propose(&record, &file, flags.subject, &config)?,
        other => return Err(unsupported("record", other)),
    };

    let answers = answer(&proposal.questions)?;
    let account = [stability(&proposal), verdicts(&proposal.questions, &answers)];
    let tally = proposal.tally;
    let mut new = proposal.settle(&answers);
    baseline_secrets::hide(&mut new);
    if interrupt::has_happened() {
        return Err(Error::Interrupted);
    }
    file.replace(&new)?;

    say(&format!("\n{}", contents(&new)));
    account.iter().flatten().for_each(|line| say(line));
    say(&counts(tally));
    let fate = match (file.is_there(), file.says_the_same_as(&new)) {
        (false, _) => "is new",
        (true, false) => "is updated",
        (true, true) => "is unchanged",
    };
    say(&format!("{} {fate}.", path.display()));
    if new.subject.contains(MARK) {
        say("It does not hold the token of the start URL, so give each check --url.");
    }
    Ok(Exit::Clean)
}

fn contents(new: &Baseline) -> String {
    let mut parts = vec![format!("Kept {}", count(outcomes(new, Standing::Accepted), "outcome"))];
    for (standing, word) in [(Standing::Rejected, "rejected"), (Standing::Unreviewed, "unreviewed")]
    {
        let number = outcomes(new, standing);
        parts.extend((number > 0).then(|| format!("{number} more {word}")));
    }
    let known = new.findings.iter().filter(|known| known.standing == Standing::Accepted).count();
    parts.extend((known > 0).then(|| count(known, "known finding")));
    format!("{}.", parts.join(", "))
}

pub(super) fn stability(proposal: &Proposal) -> Option<String> {
    let (all, stable) = (proposal.transitions, proposal.transitions - proposal.unstable);
    // Rounded down, so that 100% means all.
    let share = (100 * stable).checked_div(all)?;
    Some(format!("Stable: {stable} of {} ({share}%).", count(all, "transition")))
}

/// What the answers have changed against the old file.
fn verdicts(questions: &[Question], answers: &[Answer]) -> Option<String> {
    let noun = |question: &Question| match question.topic {
        Topic::New(_) => "new outcome",
        Topic::Finding(_) => "finding",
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
