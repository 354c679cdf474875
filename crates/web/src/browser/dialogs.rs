//! Answers alerts, confirms and prompts, which stop the page until they are answered.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use statewalk_heuristics::forms::{Field, Values};
use statewalk_heuristics::words::{Topics, message_topics};

/// Past this many in one action, dialogs are accepted and cancelled in turn, to end a loop.
const MAX_ACCEPTED: u32 = 10;
/// Only the first few of an action's dialogs are also tried cancelled.
const MAX_CANCELLED: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum OtherAnswer {
    /// Cancels this confirm or prompt, counting from 1.
    Cancel(u32),
    /// Gives a text file to each input that does not say what it accepts.
    TextFile,
}

pub(super) struct Dialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub kind: String,
    pub message: String,
}

pub(super) struct Answer {
    pub accept: bool,
    /// For a prompt.
    pub text: String,
}

#[derive(Default)]
pub(super) struct Dialogs {
    pub values: Values,
    /// What each confirm and prompt of the current action got: whether it was accepted, or the text
    /// for a prompt.
    pub answers: Vec<Value>,
    /// An input that takes any file has got one of another type than text.
    pub has_guessed_a_file_type: bool,
    pub other_answer: Option<OtherAnswer>,
    /// The route and the key of the control that the current action is on.
    pub acting: Option<(String, String)>,
    /// See [`PageModel::harmless`].
    pub harmless: Topics,
    /// The controls whose dialogs were cancelled as harmful, by route and then by key.
    pub harmful: FxHashMap<String, FxHashMap<String, &'static str>>,
}

impl Dialogs {
    pub fn begin_action(&mut self, other_answer: Option<OtherAnswer>) {
        (self.other_answer, self.has_guessed_a_file_type) = (other_answer, false);
        self.answers.clear();
    }

    pub fn other_answers(&self) -> Vec<OtherAnswer> {
        let cancels = (1..=MAX_CANCELLED).take(self.answers.len()).map(OtherAnswer::Cancel);
        cancels.chain(self.has_guessed_a_file_type.then_some(OtherAnswer::TextFile)).collect()
    }

    pub fn answer(&mut self, Dialog { kind, message }: &Dialog) -> Answer {
        let is_question = kind == "confirm" || kind == "prompt";
        let nth = self.answers.len() as u32 + 1;
        let is_loop = nth > MAX_ACCEPTED && nth % 2 == 1;
        let harm = message_topics(message).without(self.harmless).harm().filter(|_| is_question);
        if let (Some(why), Some((route, key))) = (harm, self.acting.clone()) {
            self.harmful.entry(route).or_default().insert(key, why);
        }
        let is_cancelled = self.other_answer == Some(OtherAnswer::Cancel(nth));
        let accept = !is_question || !(is_loop || harm.is_some() || is_cancelled);
        let reply = self.reply_to(message);
        let answer = if accept && kind == "prompt" { json!(reply) } else { json!(accept) };
        self.answers.extend(is_question.then_some(answer));
        Answer { accept, text: reply }
    }

    fn reply_to(&self, message: &str) -> String {
        let field = Field { kind: "text".into(), label: message.into(), ..Field::default() };
        let demanded = demanded_word(message).filter(|_| !self.values.is_given(&field));
        demanded.map_or_else(|| self.values.text_for(&field), str::to_owned)
    }
}

/// The word in `Type DELETE to confirm`, or in `Enter "yes" to go on`.
fn demanded_word(message: &str) -> Option<&str> {
    let words: Vec<&str> = message.split_whitespace().collect();
    words.windows(3).find_map(|three| {
        let word = three[1].trim_matches(['"', '\'', '“', '”']);
        let stands_out = word != three[1] || !word.contains(char::is_lowercase);
        let is_demand = ["type", "enter"].contains(&three[0].to_lowercase().as_str());
        (is_demand && stands_out && three[2] == "to").then_some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_that_demands_a_word_gets_it() {
        assert_eq!(demanded_word("Please type DELETE to confirm"), Some("DELETE"));
        assert_eq!(demanded_word("Enter \"yes\" to go on"), Some("yes"));
        assert_eq!(demanded_word("Enter text to search for"), None);
    }
}
