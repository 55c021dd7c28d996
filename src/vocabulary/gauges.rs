//! Sums, filters and extremes over a set, by the name of an attribute, a state, a var or a function.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::builtin::Named;
use super::{Callback, Context, Hook, Mark, Measure, Vocabulary, pieces};
use crate::spec::{Atom, Cell, Kind, NONE, Seat, Spec, Ty, Value, Word, Zone, identifier};
use crate::state::{Fault, PieceId, bits, fault};

type C = Context;

/// Where a member's number comes from.
#[derive(Clone, Copy, Debug)]
enum Gauge {
    Attribute(usize),
    State(usize),
    Var(usize),
}

/// By name and the type of the member.
#[derive(Debug, Default)]
pub struct Gauges(FxHashMap<(Word, Atom), Gauge>);

impl Gauges {
    /// A declared value comes first; then a state or var, and then an attribute. Any other name is a function's.
    pub fn new(spec: &Spec) -> Self {
        let mut gauges = FxHashMap::default();
        let mut add = |name: &str, ty: Ty, of: &[Atom], gauge| {
            let words = [name, &identifier(name)]
                .map(|name| spec.words.find(name).filter(|_| [Ty::NUMBER, Ty::BOOLEAN].contains(&ty)));
            gauges
                .extend(words.into_iter().flatten().flat_map(|word| of.iter().map(move |&atom| ((word, atom), gauge))));
        };
        for (at, it) in spec.attributes.iter().enumerate() {
            add(&it.name, it.ty, &[Atom::Kind, Atom::Piece, Atom::Cell], Gauge::Attribute(at));
        }
        for (at, it) in spec.states.iter().enumerate() {
            add(&it.name, it.ty, &[Atom::Piece, Atom::Cell], Gauge::State(at));
        }
        for (at, it) in spec.vars.iter().enumerate().filter(|(_, var)| var.per_seat) {
            add(&it.name, it.ty, &[Atom::Seat], Gauge::Var(at));
        }
        spec.values.iter().for_each(|value| _ = gauges.remove(&(value.function, value.of)));
        Self(gauges)
    }
}

impl Context {
    /// Whether this name, for members of this type, means a function of the script.
    pub fn is_function(&self, name: Word, member: Atom) -> bool {
        !self.gauges.0.contains_key(&(name, member))
    }
}

/// The type of what a function that is named in a call on such a receiver is given.
pub fn member_of(receiver: Ty) -> Option<Atom> {
    if receiver == Ty::ZONE { Some(Atom::Kind) } else { receiver.item() }
}

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("Sums, filters and extremes");
    let sets = [Atom::Cells, Atom::Kinds, Atom::Seats, Atom::Pieces, Atom::Targets].map(Ty::One);
    let lists = [Atom::Number, Atom::Kind, Atom::Cell, Atom::Seat, Atom::Piece, Atom::Target].map(Ty::List);
    for given in sets.into_iter().chain(lists).chain([Ty::ZONE]) {
        let (params, part) = ([given, Ty::WORD], if given == Ty::ZONE { Ty::One(Atom::Kinds) } else { given });
        let doc = "The sum over a set, a list or a zone's pieces. `name` is in quotes: an attribute, a state, a seat's var, or your own `fn name(g, member)`. True counts as 1, and none is passed over.";
        vocabulary.add(Mark::Pure, "things.total(name)", doc, total).typed(&params, Ty::NUMBER).naming(Named::Gauge);
        let doc = "Those for which it is true, or not 0. A zone gives kinds.";
        vocabulary.add(Mark::Pure, "things.where(name)", doc, passing).typed(&params, part).naming(Named::Gauge);
        let highest = |c: &mut C, things, name| keep(c, things, name, |all| numbers(all).max());
        vocabulary
            .add(Mark::Pure, "things.highest(name)", "Those for which it is highest: several, if they tie.", highest)
            .typed(&params, part)
            .naming(Named::Gauge);
        let lowest = |c: &mut C, things, name| keep(c, things, name, |all| numbers(all).min());
        vocabulary
            .add(Mark::Pure, "things.lowest(name)", "Those for which it is lowest.", lowest)
            .typed(&params, part)
            .naming(Named::Gauge);
        let most = |c: &mut C, things, name| read(c, things, name, |_, all| numbers(all).max());
        vocabulary
            .add(Mark::Pure, "things.max_of(name)", "The highest number itself; none if there is none.", most)
            .typed(&params, Ty::Optional(Atom::Number))
            .naming(Named::Gauge);
        let least = |c: &mut C, things, name| read(c, things, name, |_, all| numbers(all).min());
        vocabulary
            .add(Mark::Pure, "things.min_of(name)", "The lowest.", least)
            .typed(&params, Ty::Optional(Atom::Number))
            .naming(Named::Gauge);
    }
}

#[derive(Clone, Copy)]
struct Reading {
    member: i64,
    copies: usize,
    number: i64,
}

type Readings = SmallVec<[Reading; 16]>;

fn numbers(readings: &[Reading]) -> impl Iterator<Item = i64> {
    readings.iter().map(|it| it.number)
}

/// Gives `sum_up` the members that have a number, with it.
#[inline]
fn read<T>(c: &mut C, things: Value, name: Word, sum_up: impl FnOnce(&mut C, &[Reading]) -> T) -> Result<T, Fault> {
    let mut readings = Readings::new();
    take_readings(c, things, name, &mut readings).map(|()| sum_up(c, &readings))
}

fn take_readings(c: &mut C, things: Value, name: Word, readings: &mut Readings) -> Result<(), Fault> {
    let Some(atom) = member_of(things.ty) else { return Ok(()) };
    let (handle, mut add) =
        (things.bits as u64, |member, copies| readings.push(Reading { member, copies, number: NONE }));
    match things.ty {
        Ty::ZONE => {
            c.table.position.visit(c.spec(), Zone::at(handle as usize), |kind, count| add(kind.0.into(), count))
        }
        Ty::One(set) => {
            bits::members(c.scratch.words(&handle, c.width_of(set))).for_each(|member| add(member as i64, 1))
        }
        _ => c.scratch.items(handle).for_each(|member| add(member, 1)),
    }
    c.spend(readings.len())?;
    if !readings.is_empty() {
        with_gauge(c, name, atom, |c, gauge| {
            readings.iter_mut().try_for_each(|it| gauge.of(c, it.member).map(|number| it.number = number))
        })?;
    }
    if readings.iter().any(|reading| reading.number == NONE) {
        readings.retain(|reading| reading.number != NONE);
    }
    Ok(())
}

/// A name, looked up for members of one type.
enum Found<'a> {
    Declared(Gauge, Atom),
    Compiled(&'a dyn Measure),
    Written(&'a dyn Callback, Word, Atom),
}

#[inline(always)]
fn with_gauge<T>(
    c: &mut C,
    name: Word,
    atom: Atom,
    work: impl FnOnce(&mut C, Found) -> Result<T, Fault>,
) -> Result<T, Fault> {
    match c.gauges.0.get(&(name, atom)) {
        Some(&gauge) => work(c, Found::Declared(gauge, atom)),
        None => c.calling_back(Hook::Query(name), |c, script| {
            let compiled = script.gauge(name, atom).filter(|_| !c.machine.is_interpreting);
            work(c, compiled.map_or(Found::Written(script, name, atom), Found::Compiled))
        }),
    }
}

impl Found<'_> {
    #[inline(always)]
    fn of(&self, c: &mut C, member: i64) -> Result<i64, Fault> {
        match *self {
            Self::Declared(gauge, atom) => declared(c, gauge, Value::one(atom, member)),
            Self::Compiled(function) => function.of(c, member).map_err(|_| Fault::new("the script failed")),
            Self::Written(script, name, atom) => written(c, script, name, Value::one(atom, member)),
        }
    }
}

fn written(c: &mut C, script: &dyn Callback, name: Word, member: Value) -> Result<i64, Fault> {
    match script.call(c, Hook::Query(name), &[member])?.settled() {
        Value { ty: Ty::NUMBER | Ty::BOOLEAN | Ty::Nothing, bits } => Ok(bits),
        value => {
            fault!("`{}` must give a number, or true or false, and it gives {}", c.text(name), value.ty.described())
        }
    }
}

/// Calls `visit` with each member that has a number, and that number. False, with nothing done, unless it is given a
/// set of one word: that is the usual case, and needs no list of readings.
#[inline(always)]
fn read_narrow(c: &mut C, things: Value, name: Word, mut visit: impl FnMut(usize, i64)) -> Result<bool, Fault> {
    let Ty::One(set) = things.ty else { return Ok(false) };
    let Some(atom) = set.member().filter(|_| c.width_of(set) == 1) else { return Ok(false) };
    if things.bits == 0 {
        return Ok(true);
    }
    with_gauge(c, name, atom, |c, gauge| {
        for member in bits::ones(things.bits as u64) {
            c.spend(1)?;
            Some(gauge.of(c, member as i64)?).filter(|&it| it != NONE).into_iter().for_each(|it| visit(member, it));
        }
        Ok(true)
    })
}

fn declared(c: &mut C, gauge: Gauge, member: Value) -> Result<i64, Fault> {
    let (cell, id) = (Cell::at(member.bits as usize), PieceId(member.bits as u8));
    Ok(match (gauge, member.ty) {
        (Gauge::Attribute(at), ty) => {
            let kind = match ty {
                Ty::CELL => super::cells::kind(c, cell)?,
                Ty::PIECE => Some(pieces::kind(c, id)?),
                _ => Some(Kind::at(member.bits as usize)),
            };
            kind.and_then(|kind| c.spec().attributes[at].values[kind.index()].first().copied()).unwrap_or(NONE)
        }
        (Gauge::State(field), Ty::PIECE) => c.table.position.state_of(c.spec(), id, field),
        (Gauge::State(field), _) => {
            c.table.position.top(cell).map_or(NONE, |it| c.table.position.state(c.spec(), it, field))
        }
        (Gauge::Var(var), _) => c.table.position.vars[c.spec().vars[var].slots(Some(Seat(member.bits as u8))).start],
    })
}

fn total(c: &mut C, things: Value, name: Word) -> Result<i64, Fault> {
    let mut total = Some(0i64);
    if !read_narrow(c, things, name, |_, number| total = total.and_then(|it| it.checked_add(number)))? {
        let add = |total: i64, it: &Reading| total.checked_add(it.number.checked_mul(it.copies as i64)?);
        total = read(c, things, name, |_, all| all.iter().try_fold(0, add))?;
    }
    total.filter(|&total| total != NONE).ok_or_else(|| Fault::new("this sum is too large"))
}

#[inline(always)]
fn passing(c: &mut C, things: Value, name: Word) -> Result<i64, Fault> {
    let mut kept = 0;
    match read_narrow(c, things, name, |member, number| kept |= i64::from(number != 0) << member)? {
        true => Ok(kept),
        false => keep(c, things, name, |_| None),
    }
}

/// The members whose number is the one that `wanted` finds; if it finds none, those whose number is not 0.
fn keep(c: &mut C, things: Value, name: Word, wanted: fn(&[Reading]) -> Option<i64>) -> Result<i64, Fault> {
    read(c, things, name, |c, readings| {
        let wanted = wanted(readings);
        let kept = readings.iter().filter(|it| wanted.map_or(it.number != 0, |wanted| it.number == wanted));
        (match things.ty {
            Ty::One(set) => {
                let width = c.width_of(if set == Atom::Zone { Atom::Kinds } else { set });
                c.scratch.gather(width, kept.map(|it| it.member as usize))
            }
            _ => c.scratch.list(kept.map(|it| it.member)),
        }) as i64
    })
}
