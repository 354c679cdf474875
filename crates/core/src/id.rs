//! Dense integer ids, which index the graph's tables.

use serde::{Deserialize, Serialize};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }

            pub(crate) fn at(index: usize) -> Self {
                Self(index as u32)
            }
        }
    };
}

id! {
    /// A node of the graph, numbered in the order of discovery.
    StateId
}
id! {
    /// One distinct screen. A state is a set of views that count as the same.
    ViewId
}
id! {
    /// A reset or an attempt at an action.
    MoveId
}
id! {
    /// An address at which the app can be opened.
    AddressId
}
id! {
    /// One gesture on one control of one route.
    ActionId
}
