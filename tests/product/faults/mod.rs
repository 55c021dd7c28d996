//! Kinds of fault that the product has had, each held to its right value.

mod bots;
mod files;
mod play;
mod screen;
mod scripts;
mod yaml;
