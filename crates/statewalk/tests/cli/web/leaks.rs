//! What must reach no file, no terminal and no page.

mod ci_output;
mod served_files;
mod tokens;
