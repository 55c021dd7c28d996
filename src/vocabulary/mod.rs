//! The functions that scripts may call: one typed table, in plain Rust.

mod attributes;
mod cells;
mod code;
mod context;
mod flow;
mod foresight;
mod geometry;
mod lists;
mod numbers;
mod offering;
mod resolve;
mod sets;
mod table;
mod tiles;
mod values;
mod vars;
mod zones;

pub use code::{Operand, REGISTERS, Signal, Stop};
pub use context::{Context, Mode, Ranking, Struck};
pub use resolve::Coercion;
pub use table::{Mark, Row, Vocabulary};
pub use values::Range;
pub use vars::assign;

impl Vocabulary {
    /// The engine's functions, and those that a ruleset's declarations add. Their constant data
    /// goes into the context's scratch memory.
    pub fn new(context: &mut Context) -> Self {
        let mut table = Self::default();
        flow::add(&mut table);
        offering::add(&mut table, context);
        zones::add(&mut table);
        cells::add(&mut table);
        geometry::add(&mut table, context);
        sets::add(&mut table);
        numbers::add(&mut table);
        lists::add(&mut table);
        tiles::add(&mut table, context);
        attributes::add(&mut table, context);
        vars::add(&mut table, context);
        table
    }
}
