//! What the engine needs from an app with a screen.

use crate::screen::Screen;
use crate::{Fault, FileCoverage, Fingerprint};

/// An app that can be opened and acted on.
///
/// Whatever the app does wrong is an [`Outcome`] or a [`Fault`]. `Err` means that statewalk's own
/// tooling failed, or that a wait was cut short because the [`Budget`](crate::Budget) halted.
pub trait Target {
    type Error;

    /// Opens the app afresh, recovering from whatever came before.
    fn reset(&mut self) -> Result<Outcome, Self::Error>;

    /// Performs the offer at this index in the latest observation, and waits for its effects.
    fn act(&mut self, offer: usize) -> Result<Outcome, Self::Error>;

    /// The faults seen since the last call.
    fn take_faults(&mut self) -> Vec<Fault>;

    /// Gives slow effects of earlier actions time to go wrong.
    fn linger(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }

    /// A JPEG of the screen, if one can be had.
    fn picture(&mut self, _size: PictureSize) -> Option<Vec<u8>> {
        None
    }

    /// All that has been covered so far, if the target can measure it.
    fn coverage(&mut self) -> Option<Vec<FileCoverage>> {
        None
    }
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Arrived(Observation),
    /// The action leads out of the app, to this place.
    Left(String),
    /// The app hung, crashed or showed an error page. Only a reset brings it back.
    Lost,
    /// The action could not be performed, for this reason. The latest observation still holds.
    Refused(String),
}

#[derive(Clone, Debug)]
pub struct Observation {
    pub screen: Screen,
    pub offers: Vec<Offer>,
    /// Whether the action did anything at all, visible or not.
    pub reacted: bool,
}

/// An action that the screen allows.
#[derive(Clone, Debug)]
pub struct Offer {
    /// Unique on its screen, and the same for the same action after a reload.
    pub key: String,
    /// For people: `click button "Save"`.
    pub label: String,
    /// Equal for controls that look alike, and so probably behave alike.
    pub look: Fingerprint,
    /// How promising the action is before anything was tried. 1 is ordinary.
    pub prior: f32,
    /// Why it must not be performed, if it must not.
    pub withheld: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureSize {
    Thumbnail,
    Full,
}
