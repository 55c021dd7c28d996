//! A position as a list of facts with amounts, in terms that every ruleset has.

use smallvec::SmallVec;

use crate::game::{PlayError, Runner};
use crate::spec::{Atom, Cell, Form, NONE, Seat, Spec, Ty, ZoneSpec};
use crate::state::{Position, Scratch, bits};

/// Larger amounts count as this, so that sums cannot overflow.
const LARGEST: i64 = 100_000;
/// A number up to this is also a fact of its own, since 0 and 1 may differ in more than size.
const SMALL: i64 = 12;
/// Rivals are noticed up to so many steps away.
const FARTHEST: usize = 4;
/// Finding them, for one seat and one word of cells, is as much work as reading so many facts.
const NEARNESS_WORK: usize = 20;
/// Lines are read in games of so few kinds, where all that matters is how pieces stand to each other.
const PLAIN_KINDS: usize = 2;
const NOBODY: u8 = u8::MAX;

/// What the parts of a [`Fact`] stand for is given as place, seat, what and detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// Cell, owner, kind, and its [`Lie`].
    Piece,
    /// Cell, owner, field.
    State,
    /// Cell, controller, kind.
    Attached,
    /// Cell, the top piece's owner, height.
    Height,
    /// Cell, controller, value, and one more than a value that is true of the same piece.
    PieceValue,
    /// Zone, nobody, kind.
    Loose,
    /// Var, holder.
    Amount,
    /// Var, holder, item.
    Holds,
    /// Kind, owner, steps to the nearest rival.
    Near,
    /// A cell that would complete a line, for whom, and the empty cells below it.
    Gap,
    /// Zone, owner, how many of a line it has, with no rival in it.
    Line,
    /// Value, seat.
    SeatValue,
    /// Name, seat asked, an argument's type and value.
    Step,
    /// One of [`Flow`], and its seat.
    Flow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lie {
    Open,
    Hidden,
    OnTop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Sits,
    ToMove,
    Turn,
    Out,
    Turns,
}

/// Packed, so that facts sort nearly in the order in which they are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Fact(u64);

impl Fact {
    #[inline(always)]
    fn new(sort: Sort, place: usize, seat: Option<Seat>, what: usize, detail: usize) -> Self {
        let group = match sort {
            Sort::State | Sort::Attached | Sort::Height => Sort::Piece,
            Sort::Holds => Sort::Amount,
            sort => sort,
        };
        let [place, what, detail] = [place as u16 as u64, what as u16 as u64, detail as u16 as u64];
        let seat = u64::from(seat.map_or(NOBODY, |seat| seat.0));
        Self((group as u64) << 60 | place << 44 | seat << 36 | (sort as u64) << 32 | what << 16 | detail)
    }

    /// Each kind in each heap.
    pub fn of_heaps(spec: &Spec) -> Vec<Self> {
        let heaps = spec.zone_ids().filter(|&zone| spec.zone(zone).form == Form::Heap);
        let kinds = |zone: usize| (0..spec.kinds.len()).map(move |kind| Self::new(Sort::Loose, zone, None, kind, 0));
        heaps.flat_map(|zone| kinds(zone.index())).collect()
    }

    pub fn parts(self) -> (Sort, u16, Option<Seat>, u16, u16) {
        use Sort::*;
        const SORTS: [Sort; 14] =
            [Piece, State, Attached, Height, PieceValue, Loose, Amount, Holds, Near, Gap, Line, SeatValue, Step, Flow];
        let seat = Some((self.0 >> 36) as u8).filter(|&seat| seat != NOBODY).map(Seat);
        (SORTS[(self.0 >> 32) as usize % 16], (self.0 >> 44) as u16, seat, (self.0 >> 16) as u16, self.0 as u16)
    }
}

/// A straight run of cells, as the words of a set.
struct Window {
    zone: usize,
    words: SmallVec<[(usize, u64); 2]>,
    length: u32,
}

pub struct Reader {
    /// The seats pick at once, so whose turn the engine says it is means nothing.
    is_simultaneous: bool,
    windows: Vec<Window>,
    has_shared_board: bool,
    scratch: Scratch,
    pub facts: Vec<(Fact, i32)>,
}

#[inline(always)]
fn note(facts: &mut Vec<(Fact, i32)>, fact: Fact, amount: i64) {
    let amount = amount.clamp(-LARGEST, LARGEST) as i32;
    match facts.last_mut() {
        _ if amount == 0 => {}
        Some((last, sum)) if *last == fact => *sum = sum.saturating_add(amount),
        _ => facts.push((fact, amount)),
    }
}

#[inline(always)]
fn occupied(spec: &Spec, position: &Position) -> impl Iterator<Item = Cell> {
    (0..spec.geometry.width)
        .flat_map(|word| bits::ones(position.occupied(word)).map(move |bit| Cell::at(64 * word + bit)))
}

impl Reader {
    pub fn new(spec: &Spec, is_simultaneous: bool) -> Self {
        let boards = || spec.zone_ids().filter(|&id| spec.zone(id).seat.is_none() && spec.zone(id).is_grid());
        let plain = boards().filter(|&id| spec.kinds.len() <= PLAIN_KINDS && !spec.zone(id).many);
        let windows = plain.flat_map(|id| windows(spec.zone(id), id.index())).collect();
        let has_shared_board = boards().next().is_some() && spec.seats.len() > 1;
        Self { is_simultaneous, windows, has_shared_board, scratch: Scratch::default(), facts: Vec::new() }
    }

    /// Fills [`Self::facts`].
    pub fn read(&mut self, runner: &mut Runner) -> Result<(), PlayError> {
        self.facts.clear();
        self.pieces(runner.spec(), runner.position());
        if !runner.spec().values.is_empty() {
            self.piece_values(runner)?;
        }
        let (spec, position) = (runner.spec(), runner.position());
        for zone in spec.zone_ids() {
            let counts = position.loose(zone);
            for (word, &kinds) in position.loose_kinds(zone).iter().enumerate() {
                for kind in bits::ones(kinds).map(|bit| 64 * word + bit) {
                    self.facts.push((Fact::new(Sort::Loose, zone.index(), None, kind, 0), counts[kind] as i32));
                }
            }
        }
        self.vars(spec, position);
        if self.has_shared_board {
            self.nearness(spec, position);
            self.lines(spec, position);
        }
        for value in 0..spec.values.len() {
            let is_of_seats = runner.spec().values[value].of == Atom::Seat;
            for seat in runner.spec().everyone().iter().filter(|_| is_of_seats) {
                let amount = runner.value(value, seat, seat.0.into())?;
                note(&mut self.facts, Fact::new(Sort::SeatValue, value, Some(seat), 0, 0), amount.bits);
            }
        }
        self.flow(runner.spec(), runner.position());
        Ok(())
    }

    /// The work of the last reading, in facts.
    pub fn work(&self, spec: &Spec) -> usize {
        let board =
            if self.has_shared_board { NEARNESS_WORK * spec.geometry.width + self.windows.len() / 2 } else { 0 };
        self.facts.len() + board * spec.seats.len()
    }

    fn pieces(&mut self, spec: &Spec, position: &Position) {
        let (facts, everyone) = (&mut self.facts, spec.everyone());
        for cell in occupied(spec, position) {
            let at = cell.index();
            let Some(top) = position.top(cell) else { continue };
            let is_stack = spec.geometry.cells[at].stack.is_some();
            if is_stack {
                let (is_pile, height) =
                    (spec.zone(spec.zone_of(cell)).form == Form::Stack, position.height(spec, cell));
                for (level, piece) in position.pieces(spec, cell).enumerate() {
                    let Some(kind) = piece.kind() else { continue };
                    let lie = if piece.seen == everyone { Lie::Open } else { Lie::Hidden };
                    let lie = if is_pile && level + 1 == height { Lie::OnTop } else { lie };
                    note(facts, Fact::new(Sort::Piece, at, piece.owner(), kind.index(), lie as usize), 1);
                }
            } else if let Some(kind) = top.kind() {
                let lie = if top.seen == everyone { Lie::Open } else { Lie::Hidden };
                facts.push((Fact::new(Sort::Piece, at, top.owner(), kind.index(), lie as usize), 1));
            }
            for (field, state) in spec.states.iter().enumerate() {
                let value = position.state(spec, top, field);
                let is_amount = matches!(state.atom, Atom::Number | Atom::Boolean) && value != NONE;
                let amount = if is_amount { value } else { (value != state.start).into() };
                note(facts, Fact::new(Sort::State, at, top.owner(), field, 0), amount);
            }
            let bears = |_: &_| spec.identity.as_ref().is_some_and(|it| position.size(it.attached) > 0);
            for (kind, _) in position.id_of(top).filter(bears).map(|id| position.attached(id)).unwrap_or_default() {
                note(facts, Fact::new(Sort::Attached, at, top.owner(), kind.index(), 0), 1);
            }
            if is_stack {
                note(facts, Fact::new(Sort::Height, at, top.owner(), position.height(spec, cell).min(3), 0), 1);
            }
        }
    }

    fn piece_values(&mut self, runner: &mut Runner) -> Result<(), PlayError> {
        let mut found = SmallVec::<[(usize, i64, bool); 8]>::new();
        for cell in (0..runner.spec().geometry.cells.len()).map(Cell::at) {
            let position = runner.position();
            let top = position.top(cell).filter(|top| top.kind().is_some());
            let Some((id, owner)) = top.and_then(|top| Some((position.id_of(top)?, top.owner()))) else { continue };
            let (me, zone) = (owner.unwrap_or(position.turn), runner.spec().zone_of(cell));
            found.clear();
            for value in 0..runner.spec().values.len() {
                if runner.spec().values[value].of == Atom::Piece && runner.spec().values[value].is_shown_in(zone) {
                    let amount = runner.value(value, me, id.0.into())?;
                    found.push((value, amount.bits, amount.ty == Ty::One(Atom::Boolean)));
                }
            }
            for &(value, amount, is_flag) in &found {
                note(&mut self.facts, Fact::new(Sort::PieceValue, cell.index(), owner, value, 0), amount);
                for &(flag, ..) in found.iter().filter(|&&(_, holds, is_one)| is_one && holds != 0 && !is_flag) {
                    note(&mut self.facts, Fact::new(Sort::PieceValue, cell.index(), owner, value, flag + 1), amount);
                }
            }
        }
        Ok(())
    }

    fn vars(&mut self, spec: &Spec, position: &Position) {
        for (at, var) in spec.vars.iter().enumerate() {
            let is_number = var.ty.item() == Some(Atom::Number);
            let is_told = |item: i64| (0..=if is_number { SMALL } else { u16::MAX.into() }).contains(&item);
            let holds = |holder, item: i64| Fact::new(Sort::Holds, at, holder, item as usize, 0);
            for holder in var.holders() {
                let amount = Fact::new(Sort::Amount, at, holder, 0, 0);
                if var.ty.is_collection() {
                    let items = position.var(var, holder);
                    note(&mut self.facts, amount, items.len() as i64);
                    items
                        .into_iter()
                        .filter(|&it| is_told(it))
                        .for_each(|it| note(&mut self.facts, holds(holder, it), 1));
                    continue;
                }
                let value = position.vars[var.slots(holder).start];
                note(&mut self.facts, amount, if is_number && value != NONE { value } else { 0 });
                note(&mut self.facts, holds(holder, value), is_told(value).into());
            }
        }
    }

    fn nearness(&mut self, spec: &Spec, position: &Position) {
        let (width, scratch) = (spec.geometry.width, &mut self.scratch);
        scratch.truncate(0);
        let mut reaches = SmallVec::<[[u64; FARTHEST]; 4]>::new();
        for seat in spec.everyone().iter() {
            let rivals = spec.everyone().iter().filter(|&other| other != seat);
            let mut reach = scratch.build(width, |at| rivals.clone().fold(0, |all, it| all | position.of_seat(it, at)));
            reaches.push(std::array::from_fn(|_| {
                let next = scratch.shift(reach, width, &spec.geometry.touching);
                reach = scratch.zip(reach, next, width, |a, b| a | b);
                reach
            }));
        }
        for kind in spec.kind_ids().filter(|&kind| (0..width).any(|at| position.of_kind(kind, at) != 0)) {
            for seat in spec.everyone().iter() {
                let mut counts = [0; FARTHEST];
                for at in 0..width {
                    let own = position.of_kind(kind, at) & position.of_seat(seat, at);
                    for (steps, count) in counts.iter_mut().enumerate().filter(|_| own != 0) {
                        *count += (own & scratch.word(reaches[seat.index()][steps], width, at)).count_ones();
                    }
                }
                for (steps, &count) in counts.iter().enumerate() {
                    note(&mut self.facts, Fact::new(Sort::Near, kind.index(), Some(seat), steps + 1, 0), count.into());
                }
            }
        }
    }

    fn lines(&mut self, spec: &Spec, position: &Position) {
        let start = self.facts.len();
        for windows in self.windows.chunk_by(|a, b| a.zone == b.zone) {
            for seat in spec.everyone().iter() {
                let mut counts = [0; 6];
                for window in windows {
                    let (mut own, mut others) = (0, 0);
                    for &(at, mask) in window.words.as_slice() {
                        let mine = position.of_seat(seat, at) & mask;
                        others |= position.occupied(at) & mask ^ mine;
                        own += if others == 0 && mine != 0 { mine.count_ones() } else { 0 };
                    }
                    if others != 0 || own == 0 {
                        continue;
                    }
                    counts[own as usize] += 1;
                    for &(at, mask) in window.words.iter().filter(|_| own + 1 == window.length) {
                        let gaps = bits::ones(mask & !position.occupied(at));
                        let gap =
                            |cell| Fact::new(Sort::Gap, cell, Some(seat), fall(spec, position, Cell::at(cell)), 0);
                        self.facts.extend(gaps.map(|bit| (gap(64 * at + bit), 1)));
                    }
                }
                for (own, &count) in counts.iter().enumerate().skip(1) {
                    note(&mut self.facts, Fact::new(Sort::Line, windows[0].zone, Some(seat), own, 0), count);
                }
            }
        }
        self.facts[start..].sort_unstable();
        self.facts.dedup();
    }

    fn flow(&mut self, spec: &Spec, position: &Position) {
        let ordered = |seat: Seat| Some(seat).filter(|_| !self.is_simultaneous);
        if let Some(step) = position.agenda.last() {
            let fact = |what, detail| Fact::new(Sort::Step, step.name.index(), ordered(step.seat), what, detail);
            self.facts.push((fact(0, 0), 1));
            for atom in [Atom::Kind, Atom::Word] {
                let items = step.places_of(atom).flat_map(|at| step.values(at)).filter(|&&item| item != NONE);
                self.facts.extend(items.map(|&item| (fact(atom as usize, item as usize), 1)));
            }
        }
        let flow = |flow: Flow, seat| Fact::new(Sort::Flow, flow as usize, seat, 0, 0);
        if !self.is_simultaneous {
            let seats = [(Flow::Sits, None), (Flow::ToMove, position.to_move()), (Flow::Turn, Some(position.turn))];
            self.facts.extend(seats.map(|(sort, seat)| (flow(sort, seat), 1)));
        }
        self.facts.extend((spec.everyone() - position.playing).iter().map(|seat| (flow(Flow::Out, Some(seat)), 1)));
        note(&mut self.facts, flow(Flow::Turns, None), position.turns.min(200).into());
    }
}

/// How many empty cells lie straight below one, up to two. Where pieces fall, that is how soon it can be filled.
fn fall(spec: &Spec, position: &Position, cell: Cell) -> usize {
    let (zone, place) = (spec.zone(spec.zone_of(cell)), &spec.geometry.cells[cell.index()]);
    let below = (1..place.rank).rev().take(2).map_while(|rank| zone.cell_at(place.file.into(), rank.into()));
    below.take_while(|&cell| position.top(cell).is_none()).count()
}

/// Every straight run on a grid, of a length that suits its size.
fn windows(zone: &ZoneSpec, id: usize) -> Vec<Window> {
    let (files, ranks) = zone.size();
    let length = match files.min(ranks) {
        ..=4 => 3,
        5..=8 => 4,
        _ => 5,
    };
    let run = |file: i64, rank: i64, (across, up): (i64, i64)| {
        let mut words = SmallVec::<[(usize, u64); 2]>::new();
        for step in 0..length {
            let (file, rank) = (file + step * across, rank + step * up);
            let cell = zone.cell_at(file, rank).filter(|_| rank > 0)?.index();
            match words.iter_mut().find(|(at, _)| *at == cell / 64) {
                Some((_, mask)) => *mask |= 1 << (cell % 64),
                None => words.push((cell / 64, 1 << (cell % 64))),
            }
        }
        Some(Window { zone: id, words, length: length as u32 })
    };
    let starts = (1..=files as i64).flat_map(|file| (1..=ranks as i64).map(move |rank| (file, rank)));
    starts
        .flat_map(|(file, rank)| [(1, 0), (0, 1), (1, 1), (1, -1)].map(|way| run(file, rank, way)))
        .flatten()
        .collect()
}
