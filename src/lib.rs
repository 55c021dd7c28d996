//! An engine for tabletop games whose rules are data.

mod bots;
mod cli;
mod diagnostic;
mod game;
mod lab;
mod notation;
mod record;
mod repl;
mod report;
mod screen;
mod script;
mod spec;
mod state;
mod vocabulary;

#[doc(hidden)]
pub use cli::main as run_command_line;
