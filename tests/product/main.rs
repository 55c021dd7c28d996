//! The product as its users meet it. One test crate, so that it is linked once.

mod conformance;
mod limits;
mod saved_forms;
mod support;
