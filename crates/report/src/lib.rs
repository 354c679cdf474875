//! Turns a run into HTML, JSON and DOT.
