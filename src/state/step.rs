//! What waits on the agenda: a question for a seat, or an effect still to come.

use std::sync::Arc;

use crate::diagnostic::limits::STEP_ARGS;
use crate::spec::{Ability, Atom, Seat, Ty, Word};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// The script function that offers the answers, or has the effect. For an ability that waits, its event.
    pub name: Word,
    pub seat: Seat,
    pub asks: bool,
    /// It stays when its seat is put out of the game.
    pub outlives_seat: bool,
    /// It waits until no ability does.
    pub waits: bool,
    /// The ability that it is, and which of its effects. The first argument is then the ability's source.
    pub ability: Option<(Ability, u8)>,
    pub arity: u8,
    pub types: [Ty; STEP_ARGS],
    /// A single value, or the number of a set's or a list's items.
    pub args: [i64; STEP_ARGS],
    /// The items of all its sets and lists, one after the other.
    pub items: Option<Arc<Vec<i64>>>,
    /// A bit for each argument that may repeat a secret move, and whose move that was.
    pub secret: (u8, Seat),
}

impl Step {
    #[inline]
    pub const fn bare(name: Word, seat: Seat, asks: bool) -> Self {
        Self {
            name,
            seat,
            asks,
            outlives_seat: false,
            waits: false,
            ability: None,
            arity: 0,
            types: [Ty::Nothing; STEP_ARGS],
            args: [0; STEP_ARGS],
            items: None,
            secret: (0, Seat(0)),
        }
    }

    /// Whether some of its arguments are hidden from other seats.
    pub fn is_sealed(&self) -> bool {
        self.secret.0 != 0
    }

    fn span(&self, at: usize) -> std::ops::Range<usize> {
        let start: i64 = (0..at).filter(|&before| self.types[before].has_items()).map(|before| self.args[before]).sum();
        start as usize..(start + self.args[at]) as usize
    }

    /// The single values in an argument.
    pub fn values(&self, at: usize) -> &[i64] {
        match &self.items {
            _ if !self.types[at].has_items() => std::slice::from_ref(&self.args[at]),
            Some(items) => &items[self.span(at)],
            None => &[],
        }
    }

    pub fn values_mut(&mut self, at: usize) -> &mut [i64] {
        if !self.types[at].has_items() {
            return std::slice::from_mut(&mut self.args[at]);
        }
        let span = self.span(at);
        self.items.as_mut().map_or(&mut [], |items| &mut Arc::make_mut(items)[span])
    }

    /// The arguments that hold values of this type.
    pub fn places_of(&self, atom: Atom) -> impl Iterator<Item = usize> + use<> {
        let types = self.types;
        (0..STEP_ARGS).filter(move |&at| types[at] != Ty::Range && types[at].item() == Some(atom))
    }
}
