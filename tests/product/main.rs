//! The product as its users meet it. One test crate, so that it is linked once.

mod command_line;
mod broken;
mod conformance;
mod frozen;
mod library;
mod limits;
mod play;
mod replay;
mod saved_forms;
mod scenarios;
mod support;
#[cfg(unix)]
mod terminal;
mod twins;
mod tutorial;
mod workbench;
