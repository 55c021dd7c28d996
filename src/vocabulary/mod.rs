//! The functions that scripts may call: one typed table, in plain Rust.

mod agenda;
mod attributes;
mod builtin;
mod cells;
mod code;
mod context;
mod flow;
mod geometry;
mod lists;
mod numbers;
mod offering;
mod preconditions;
mod reports;
mod resolve;
mod sets;
mod tiles;
mod values;
mod vars;
mod zones;

pub use agenda::Acting;
pub use builtin::{Builtin, Mark, Vocabulary};
pub use code::{Operand, REGISTERS, Signal, Stop};
pub use context::{Context, Role};
pub use offering::Struck;
pub use reports::Ranking;
pub use resolve::Coercion;
pub use values::Range;
pub use vars::assign;

impl Vocabulary {
    /// The engine's functions, and those that a ruleset's declarations add. Their constant data
    /// goes into the context's scratch memory.
    pub fn new(context: &mut Context) -> Self {
        let mut vocabulary = Self::default();
        flow::add(&mut vocabulary);
        offering::add(&mut vocabulary, context);
        zones::add(&mut vocabulary);
        cells::add(&mut vocabulary);
        geometry::add(&mut vocabulary, context);
        sets::add(&mut vocabulary);
        numbers::add(&mut vocabulary);
        lists::add(&mut vocabulary);
        tiles::add(&mut vocabulary, context);
        attributes::add(&mut vocabulary, context);
        vars::add(&mut vocabulary, context);
        vocabulary
    }
}
