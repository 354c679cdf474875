//! What must reach no file, no terminal and no page.
