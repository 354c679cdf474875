//! Classifies a control's name or a message by [`Topic`], in the widely used languages, so that a
//! driver can avoid signing out or wiping data. Start at [`topics_in`].

mod fold;
mod lexicon;
mod phrases;
#[cfg(test)]
mod tests;

use std::ops::BitOr;

pub(crate) use fold::{fold, is_unspaced, needle};
use lexicon::Sentence;
use percent_encoding::percent_decode_str;
use phrases::Tag;

pub const IN_A_DANGER_ZONE: &str = "it is in a danger zone";
/// A `data:` link can be megabytes long.
const MAX_CHARACTERS: usize = 1000;
const MAX_SENTENCES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    SignOut,
    /// Set beside `SignOut` if that rests on an ambiguous word, such as "Salir", which also leaves a
    /// game or a dialog.
    Exit,
    DeleteAccount,
    /// Deleting, resetting or giving up a workspace or the like, or all data.
    Wipe,
    CancelSubscription,
    /// Revoking all sessions or tokens.
    EndSessions,
    ChangeEmail,
    /// It names two-factor authentication, whatever it does with it.
    TwoFactor,
    ChangeTwoFactor,
    DangerZone,
    ChangePassword,
    SignIn,
    Delete,
    /// Any verb that takes something away, such as "Reset", "Leave" or "Transfer".
    Destructive,
    Enable,
    Account,
    Rights,
    CurrentPassword,
    UserName,
    Proceed,
    Retreat,
    Yes,
    No,
    SignUp,
    /// The answer to a banner about cookies.
    Consent,
    Create,
    Edit,
    /// It makes an edit last, as "Save" and "Deploy" do.
    Commit,
    Choose,
    /// It puts much of the app out of reach, as archiving a project or switching the language does.
    Disrupt,
    /// A message about what is wrong with a form.
    Complaint,
    /// A complaint that a name is in use.
    Taken,
    /// A complaint that nothing has this name.
    Unknown,
}

const HARMS: [(Topic, &str); 7] = [
    (Topic::SignOut, "it signs out"),
    (Topic::DeleteAccount, "it deletes the account"),
    (Topic::Wipe, "it wipes out or gives up the account's data"),
    (Topic::CancelSubscription, "it ends the subscription"),
    (Topic::EndSessions, "it revokes all sessions or tokens"),
    (Topic::ChangeEmail, "it changes how the account signs in"),
    (Topic::ChangeTwoFactor, "it changes how the account signs in"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Topics(u64);

impl Topics {
    pub fn has(self, topic: Topic) -> bool {
        self.0 & Self::from(topic).0 != 0
    }

    pub fn has_any(self, topics: &[Topic]) -> bool {
        topics.iter().any(|topic| self.has(*topic))
    }

    pub fn only(self, topics: &[Topic]) -> Self {
        Self(self.0 & Self::all_of(topics).0)
    }

    /// Removing `Exit` also removes the `SignOut` that was inferred from it.
    pub fn without(self, others: Self) -> Self {
        let is_mere_exit = self.has(Topic::Exit) && others.has(Topic::Exit);
        let sign_out = if is_mere_exit { Self::from(Topic::SignOut).0 } else { 0 };
        Self(self.0 & !(others.0 | sign_out))
    }

    /// The reason not to use a control with these topics, if there is one.
    pub fn harm(self) -> Option<&'static str> {
        HARMS.into_iter().find(|(topic, _)| self.has(*topic)).map(|(_, why)| why)
    }

    fn all_of(topics: &[Topic]) -> Self {
        Self(topics.iter().fold(0, |bits, topic| bits | Self::from(*topic).0))
    }

    fn surely_signs_out(self) -> bool {
        self.has(Topic::SignOut) && !self.has(Topic::Exit)
    }
}

impl From<Topic> for Topics {
    fn from(topic: Topic) -> Self {
        Self(1 << topic as u32)
    }
}

/// The union. If either side signs out unambiguously, the result has no `Exit`.
impl BitOr for Topics {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let is_sure = self.surely_signs_out() || other.surely_signs_out();
        Self((self.0 | other.0) & !(if is_sure { Self::from(Topic::Exit).0 } else { 0 }))
    }
}

impl<T: Into<Self>> FromIterator<T> for Topics {
    fn from_iter<I: IntoIterator<Item = T>>(all: I) -> Self {
        all.into_iter().map(T::into).fold(Self::default(), BitOr::bitor)
    }
}

/// The topics of a name, a URL path, an id or a class.
pub fn topics_in(text: &str) -> Topics {
    let end = text.char_indices().nth(MAX_CHARACTERS).map_or(text.len(), |(end, _)| end);
    let text = percent_decode_str(&text[..end]).decode_utf8_lossy();
    let sentence = Sentence::of(&text);
    let is_exit = sentence.has(Tag::Exit) && lexicon::is_bare_exit(&text);
    sentence.topics() | Topics::all_of(if is_exit { &[Topic::SignOut, Topic::Exit] } else { &[] })
}

/// The topics of a message. Each sentence counts by itself, and the names that it quotes do not, as
/// in `Delete the "Acme" workspace?` or `Delete "Team"?`.
pub fn message_topics(message: &str) -> Topics {
    let unquoted = without_quotations(message);
    sentences(&unquoted).map(topics_in).collect()
}

/// Whether a button answers a question by leaving things as they are. "Cancel" does not, if the
/// question is whether to cancel something.
pub fn declines(button: &str, question: &str) -> bool {
    let (topics, words) = (topics_in(button), fold(button));
    let echoes = || {
        sentences(question)
            .any(|one| fold(one).contains(&needle(button)) && topics_in(one).harm().is_some())
    };
    let agrees = topics.has_any(&[Topic::Yes, Topic::Destructive]);
    let is_cross = words == " x " || matches!(button, "×" | "✕" | "✖");
    is_cross || (!agrees && (topics.has(Topic::No) || (topics.has(Topic::Retreat) && !echoes())))
}

/// Whether a button's name leaves it to the text around it to say what it acts on, as "Delete" and
/// "Yes, continue" do.
pub fn lacks_an_object(button: &str) -> bool {
    let acts = [Topic::Destructive, Topic::Enable, Topic::Yes, Topic::Proceed];
    let sentence = Sentence::of(button);
    sentence.topics().has_any(&acts) && sentence.is_all_verbs()
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let all = text.split_inclusive(['.', '?', '!', '\n', '。', '？', '！', '؟']);
    all.filter(|sentence| !sentence.trim().is_empty()).take(MAX_SENTENCES)
}

fn without_quotations(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some((before, inside)) = rest.split_once(['"', '“', '„', '«', '「', '『', '‘'])
    {
        let Some((_, after)) = inside.split_once(['"', '”', '“', '»', '」', '』', '’'])
        else {
            break;
        };
        kept += before;
        rest = after;
    }
    kept + rest
}
