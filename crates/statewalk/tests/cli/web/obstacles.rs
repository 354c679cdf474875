//! Screens that only some ways of using a page get to.
