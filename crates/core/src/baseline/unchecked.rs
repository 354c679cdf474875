//! Why a transition of a run is not checked, and what would cure that.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Unsteady,
    OutOfReach,
    Nameless,
    Lasting,
    Broken,
    /// These do not count among the run's transitions that could be checked.
    Idle,
    /// The rest are a check's own.
    OnALaterPage,
    BehindAChange,
    Varying,
}

impl Reason {
    pub fn words(self) -> &'static str {
        match self {
            Self::Unsteady => "it, or the only way to it, did something else when it was repeated",
            Self::OutOfReach => "its screen or its control was not there again",
            Self::Nameless => "its element has no words to be found by",
            Self::Lasting => "it hides or shows a part of the app for good",
            Self::Broken => "it breaks the app, which is a finding",
            Self::Idle => "it was a guess that did nothing",
            Self::OnALaterPage => "what it saves would be on a later page of its list",
            Self::BehindAChange => "it lies behind a change",
            Self::Varying => "it differed in some tries, too few to tell a change from chance",
        }
    }

    pub fn cure(self) -> Option<&'static str> {
        Some(match self {
            Self::Unsteady => {
                "Give --mask or --mask-selector for what varies, or a --reset-command"
            }
            Self::OutOfReach => "If that is since the data has moved on, give a --reset-command",
            Self::Nameless => {
                "Give the element a role and a name, or leave it out with --exclude-selector"
            }
            Self::Lasting => "Give a --reset-command",
            Self::Broken => "Fix the finding",
            _ => return None,
        })
    }
}
