//! The product as its users meet it. One test crate, so that it is linked once.

mod advice;
mod boards;
mod bots;
mod broken;
mod command_line;
mod conformance;
mod faults;
mod frozen;
mod hidden;
mod lab;
mod layers;
mod learning;
mod library;
mod limits;
mod pages;
mod play;
mod printing;
mod published;
mod replay;
mod saved_forms;
mod scenarios;
mod seat_records;
mod sheets;
mod support;
#[cfg(feature = "serve")]
mod table;
#[cfg(unix)]
mod terminal;
mod tutorial;
mod twins;
mod workbench;
