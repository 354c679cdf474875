//! The phrases that are recognised, in all languages, by what they stand for.

mod account;
mod everyday;
mod jobs;
mod wiping;

use super::Topic;
pub(super) use everyday::{FILLERS, MARKUP};

/// Phrases by their tag. They are separated by commas, and folded before use like any other text.
type Table = &'static [(Tag, &'static str)];

pub(super) const PHRASES: [Table; 4] =
    [everyday::PHRASES, account::PHRASES, wiping::PHRASES, jobs::PHRASES];
/// A phrase that lies within one of these does not have its usual meaning.
pub(super) const EXCEPTIONS: [Table; 4] =
    [everyday::EXCEPTIONS, account::EXCEPTIONS, wiping::EXCEPTIONS, jobs::EXCEPTIONS];

/// What a phrase stands for: a topic, or a part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tag {
    Whole(Topic),
    Cancel,
    Change,
    Clear,
    Close,
    Enable,
    End,
    Erase,
    /// The passive, as in "will be deleted".
    Erased,
    /// It signs out if it stands alone, and otherwise leaves whatever it names.
    Exit,
    Leave,
    Reset,
    Transfer,
    Account,
    Data,
    Email,
    Everything,
    /// Sessions, tokens and devices.
    Keys,
    AllKeys,
    Ownership,
    Password,
    Subscription,
    System,
    TwoFactor,
    /// What holds all of an account's things, such as a workspace.
    Workspace,
    All,
    Current,
    /// After a noun, it makes the object something smaller, as in "team member".
    Part,
    /// Before a noun, it makes it a place and not the object, as in "aus Team entfernen".
    From,
    /// After "all data", it narrows that to the data of one thing.
    Within,
}
