//! Rules of thumb that the web and Android drivers share, and that need no browser or device: what
//! to type into a field ([`forms`]), what a control's name means ([`words`], [`auth`]), what no
//! screen should show ([`junk`]), and what to redact ([`secrets`]).
//! The modules are independent, so start with the one that you need.

pub mod auth;
pub mod forms;
pub mod junk;
pub mod secrets;
pub mod wildcards;
pub mod words;

pub use auth::SignInStep;
pub use secrets::Secrets;
