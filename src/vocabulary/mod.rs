//! The functions that scripts may call: one typed table, in plain Rust.

mod agenda;
mod attributes;
mod body;
mod builtin;
mod cells;
mod choices;
mod code;
mod context;
mod costs;
mod flat;
mod flow;
mod gauges;
mod geometry;
mod hook;
mod lists;
mod narrowing;
mod numbers;
mod offering;
mod pieces;
mod preconditions;
mod prepared;
mod reports;
mod resolve;
mod sets;
mod targets;
mod tiles;
mod trials;
mod untried;
mod values;
mod vars;
mod zones;

pub use agenda::Acting;
pub use builtin::{Builtin, Mark, Named, Op, Sure, Vocabulary};
pub(crate) use code::value;
pub use code::{Form, Operand, REGISTERS, Signal, Stop};
pub use context::{Context, Role};
pub use gauges::member_of;
pub use hook::{Args, Callback, Hook, Measure};
pub use narrowing::narrowed_argument;
pub use offering::Struck;
pub use prepared::is_prepared;
pub use reports::Ranking;
pub use resolve::Coercion;
pub use targets::stands_for;
pub use values::Range;
pub use vars::assign;

impl Vocabulary {
    /// The engine's functions, and those that a ruleset's declarations add. Their constant data
    /// goes into the context's scratch memory.
    pub fn new(context: &mut Context) -> Self {
        let mut vocabulary = Self::default();
        flow::add(&mut vocabulary);
        offering::add(&mut vocabulary, context);
        trials::add(&mut vocabulary);
        zones::add(&mut vocabulary);
        cells::add(&mut vocabulary);
        geometry::add(&mut vocabulary, context);
        sets::add(&mut vocabulary);
        numbers::add(&mut vocabulary);
        lists::add(&mut vocabulary);
        gauges::add(&mut vocabulary);
        context.gauges = gauges::Gauges::new(context.spec()).into();
        costs::add(&mut vocabulary);
        pieces::add(&mut vocabulary, context);
        targets::add(&mut vocabulary);
        tiles::add(&mut vocabulary, context);
        attributes::add(&mut vocabulary, context);
        vars::add(&mut vocabulary, context);
        vocabulary
    }
}
