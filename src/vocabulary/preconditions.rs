//! Calls that must fail whenever they run, whatever the position. Each test here is the one made in play.

use super::{cells, zones};
use crate::spec::{Spec, Zone};
use crate::state::{self, Fault};

/// It gets each argument that the rules alone decide. Any seat's own zone stands for the others'.
pub type Precondition = Box<dyn Fn(&Spec, &[Option<i64>]) -> Result<(), Fault> + Send + Sync>;

/// A test of one argument, where that is known.
pub fn argument(at: usize, test: impl Fn(&Spec, i64) -> Result<(), Fault> + Send + Sync + 'static) -> Precondition {
    Box::new(move |spec, known| known[at].map_or(Ok(()), |bits| test(spec, bits)))
}

fn zone(at: usize, test: fn(&crate::spec::ZoneSpec) -> Result<(), Fault>) -> Precondition {
    argument(at, move |spec, bits| test(spec.zone(Zone::at(bits as usize))))
}

pub fn has_cells() -> Precondition {
    zone(0, cells::need_cells)
}

pub fn has_top() -> Precondition {
    zone(0, |zone| if zone.has_cells() { Err(zones::no_top(zone)) } else { Ok(()) })
}

pub fn is_face_down() -> Precondition {
    zone(0, state::need_face_down)
}

pub fn is_a_seats(at: usize) -> Precondition {
    zone(at, |zone| zones::owner_in_round(zone).map(drop))
}
