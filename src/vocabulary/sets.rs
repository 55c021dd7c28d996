//! What sets of cells, kinds and seats have in common.

use super::builtin::{Op, builtins};
use super::values::{Cells, Kinds, List, Pieces, Target, Targets, Typed};
use super::{Context, Vocabulary};
use crate::spec::{Atom, Cell, Kind, Seat, Seats, Ty, Word};
use crate::state::{Fault, PieceId, bits, fault};

type C = Context;

trait Set: Typed {
    type Member: Typed;

    fn width(c: &C) -> usize;

    #[inline]
    fn bits(self) -> u64 {
        self.pack() as u64
    }

    #[inline]
    fn member(index: usize) -> Self::Member {
        Self::Member::unpack(index as i64, Ty::Any)
    }
}

impl Set for Cells {
    type Member = Cell;
    #[inline]
    fn width(c: &C) -> usize {
        c.width
    }
}

impl Set for Kinds {
    type Member = Kind;
    #[inline]
    fn width(c: &C) -> usize {
        c.kind_width
    }
}

impl Set for Seats {
    type Member = Seat;
    #[inline]
    fn width(_: &C) -> usize {
        1
    }
}

impl Set for Pieces {
    type Member = PieceId;

    #[inline]
    fn width(c: &C) -> usize {
        c.piece_width
    }
}

impl Set for Targets {
    type Member = Target;

    #[inline]
    fn width(c: &C) -> usize {
        c.target_width
    }
}

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("Sets of cells, kinds, seats, pieces or targets");
    of::<Cells>(vocabulary);
    of::<Kinds>(vocabulary);
    of::<Seats>(vocabulary);
    of::<Pieces>(vocabulary);
    of::<Targets>(vocabulary);
    vocabulary.topic("Names that are no identifiers");
    builtins! { vocabulary;
        Fixed "kind(name)", "A kind by its name, such as `kind(\"2c\")`.", |c: &mut C, name: Word| {
            c.spend(c.spec().kinds.len() / 4)?;
            Ok(c.spec().find_kind(c.text(name))?)
        };
        Fixed "seat(name)", "A seat by its name.", |c: &mut C, name: Word| Ok(c.spec().find_seat(c.text(name))?);
    }
}

fn of<S: Set>(vocabulary: &mut Vocabulary) {
    builtins! { vocabulary;
        Fixed "set | set", "What is in either. A single cell, kind or seat, or a list of them, serves as a set.",
            |c: &mut C, a: S, b: S| zip(c, a, b, |a, b| a | b) => sure() => op(Op::Union);
        Fixed "set & set", "What is in both.", |c: &mut C, a: S, b: S| zip(c, a, b, |a, b| a & b) => sure() => op(Op::Common);
        Fixed "set - set", "What is in the first and not the second.", |c: &mut C, a: S, b: S| zip(c, a, b, |a, b| a & !b) => sure() => op(Op::Without);
        Fixed "set.contains(member)", "Whether it is in the set; also written `member in set`. `none` is in no set.",
            |c: &mut C, set: S, member: Option<S::Member>| {
                Ok(member.is_some_and(|member| bits::contains(c.scratch.words(&set.bits(), S::width(c)), member.pack() as usize)))
            } => sure() => op(Op::Contains);
        Fixed "set.meets(set)", "Whether the two have a member in common.", |c: &mut C, a: S, b: S| {
            let width = S::width(c);
            Ok((0..width).any(|at| c.scratch.word(a.bits(), width, at) & c.scratch.word(b.bits(), width, at) != 0))
        } => sure() => op(Op::Meets);
        Fixed "set.count", "How many members it has.", |c: &mut C, set: S| Ok(c.scratch.count(set.bits(), S::width(c))) => sure() => op(Op::Count);
        Fixed "set.is_empty", "Whether it has none.", |c: &mut C, set: S| Ok(c.scratch.is_empty(set.bits(), S::width(c))) => sure() => op(Op::IsEmpty);
        Fixed "set.first", "Its first member: kinds and seats as declared, cells rank by rank from `a1`, pieces in the order of `abilities`.",
            |c: &mut C, set: S| Ok(match S::TY {
                Ty::One(Atom::Pieces) => items(c, set).first().map(|&id| S::member(id as usize)),
                _ => bits::members(c.scratch.words(&set.bits(), S::width(c))).next().map(S::member),
            }) => sure();
        Fixed "set.last", "Its last member.", |c: &mut C, set: S| {
            if S::TY == Ty::One(Atom::Pieces) {
                return Ok(items(c, set).last().map(|&id| S::member(id as usize)));
            }
            let handle = set.bits();
            let words = c.scratch.words(&handle, S::width(c));
            Ok(words.iter().rposition(|&word| word != 0).map(|at| S::member(at * 64 + words[at].ilog2() as usize)))
        } => sure();
        Fixed "set.list", "Its members as a list.", |c: &mut C, set: S| {
            let members = items(c, set);
            c.spend(members.len()).map(|()| List::<S::Member>::new(c.scratch.list(members)))
        };
        Guess "set.pick()", "A random member.", |c: &mut C, set: S| {
            let count = c.scratch.count(set.bits(), S::width(c));
            if count == 0 {
                fault!("there is nothing to pick from"; help "ask `.is_empty` first, and `return false` to start again");
            }
            let index = c.table.chance.rng.below(count);
            Ok(S::member(bits::nth(c.scratch.words(&set.bits(), S::width(c)), index)))
        };
    }
}

#[inline]
fn zip<S: Set>(c: &mut C, a: S, b: S, join: impl Fn(u64, u64) -> u64) -> Result<S, Fault> {
    Ok(S::unpack(c.scratch.zip(a.bits(), b.bits(), S::width(c), join) as i64, S::TY))
}

#[inline]
fn items<S: Set>(c: &C, set: S) -> smallvec::SmallVec<[i64; crate::diagnostic::limits::VAR_ITEMS]> {
    c.items(crate::spec::Value { ty: S::TY, bits: set.pack() })
}
