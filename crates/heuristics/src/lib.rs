//! What a person brings to any app with a screen: what words mean, what to type, and what to keep
//! secret.

pub mod auth;
pub mod forms;
pub mod secrets;
mod sign_in;
pub mod wildcards;
pub mod words;

pub use secrets::Secrets;
pub use sign_in::SignInStep;
