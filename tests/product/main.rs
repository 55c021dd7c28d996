//! The product as its users meet it. One test crate, so that it is linked once.

mod command_line;
mod conformance;
mod frozen;
mod library;
mod limits;
mod saved_forms;
mod support;
mod twins;
