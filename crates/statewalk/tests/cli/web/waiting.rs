//! What an action is waited for, and what it is not.
