//! The five events that are predicted.

/// In the order in which StyleX tries them on one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Event {
    Click,
    MouseOver,
    MouseOut,
    MouseDown,
    TouchStart,
}

impl Event {
    pub const ALL: [Self; 5] =
        [Self::Click, Self::MouseOver, Self::MouseOut, Self::MouseDown, Self::TouchStart];

    /// As the DOM calls it.
    pub fn name(self) -> &'static str {
        ["click", "mouseover", "mouseout", "mousedown", "touchstart"][self as usize]
    }

    /// Its place in [`Sample::events`](crate::Sample::events).
    pub fn bit(self) -> u8 {
        1 << self as u8
    }
}
