//! All that a running script can reach.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::agenda::Acting;
use super::code::Machine;
use super::gauges::Gauges;
use super::hook::Callback;
use super::offering::Offering;
use super::reports::Reports;
use super::trials::Trials;
use super::values::Cells;
use crate::diagnostic::{Diagnostic, limits};
use crate::spec::{Atom, Cell, Kind, NONE, Spec, Ty, Value, Word};
use crate::state::{Fault, PieceId, Scratch, Table, bits, past_limit};

/// What the running hook is for, which decides what it may call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// `setup`, an action's handler, a step.
    Acting,
    /// `moves`, a question.
    Offering,
    /// `outcome`.
    Judging,
    /// `score`, `evaluate`.
    Reading,
    Imagining,
    /// Constants and `captures`, which are worked out before any game.
    Loading,
}

/// The position and the working memory, which every hook may read, and a part for each thing that only some may do.
#[derive(Clone, Debug)]
pub struct Context {
    pub table: Table,
    pub scratch: Scratch,
    pub role: Role,
    /// Script steps left for this move.
    pub fuel: i64,
    /// The steps taken so far: a measure of time that is the same on every machine.
    pub effort: u64,
    /// Texts put together by the running hook. Their words are numbered after the ruleset's.
    pub texts: Vec<String>,
    /// For each kind, the set of kinds that it captures.
    pub prey: Arc<[u64]>,
    /// A call that is lawful and can hardly be meant fails, as a warning, so that `check` can point at it.
    pub is_strict: bool,
    pub(super) pending: Vec<u16>,
    pub(super) width: usize,
    pub(super) kind_width: usize,
    pub(super) piece_width: usize,
    pub(super) target_width: usize,
    /// What the names in `total`, `where` and the like stand for, unless a function of the script.
    pub(super) gauges: Arc<Gauges>,
    /// Each context has its own handle, so that threads do not contend for a count of references.
    pub script: Option<Arc<dyn Callback>>,
    pub(super) trials: Trials,
    pub offering: Offering,
    pub acting: Acting,
    pub reports: Reports,
    pub machine: Machine,
}

impl Context {
    pub fn new(spec: Arc<Spec>) -> Self {
        Self {
            width: spec.width(Atom::Cells),
            kind_width: spec.width(Atom::Kinds),
            piece_width: spec.width(Atom::Pieces),
            target_width: spec.width(Atom::Targets),
            table: Table::new(spec),
            scratch: Scratch::default(),
            role: Role::Loading,
            fuel: limits::SCRIPT_STEPS,
            effort: 0,
            texts: Vec::new(),
            prey: Arc::new([]),
            is_strict: false,
            pending: Vec::new(),
            gauges: Arc::default(),
            script: None,
            trials: Trials::default(),
            offering: Offering::default(),
            acting: Acting::default(),
            reports: Reports::default(),
            machine: Machine::default(),
        }
    }

    /// Marks a likely slip. See [`Self::is_strict`].
    #[cold]
    pub(super) fn slip(&self, message: impl Into<String>, help: impl Into<String>) -> Result<(), Fault> {
        if self.is_strict { Err(Diagnostic::warning(message).help(help).into()) } else { Ok(()) }
    }

    #[inline]
    pub fn spec(&self) -> &Spec {
        &self.table.spec
    }

    /// Charges for work that grows with the size of a board or a pile.
    #[inline(always)]
    pub fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        self.fuel -= steps as i64;
        if self.fuel < 0 { Err(Self::out_of_steps()) } else { Ok(()) }
    }

    #[cold]
    pub fn out_of_steps() -> Fault {
        Fault::from(Diagnostic::past_limit(format!(
            "the script is still running after the limit of {} steps",
            limits::SCRIPT_STEPS
        )))
        .help("look for a loop that never ends, or a step that keeps adding itself")
    }

    #[inline]
    pub fn check_memory(&self) -> Result<(), Fault> {
        if self.scratch.len() > limits::SCRATCH_WORDS {
            past_limit!(
                "the script has made more than the limit of {} MB of sets and lists",
                limits::SCRATCH_WORDS >> 17
            );
        }
        Ok(())
    }

    #[inline(always)]
    pub fn width_of(&self, set: Atom) -> usize {
        match set {
            Atom::Cells | Atom::Cell => self.width,
            Atom::Kinds | Atom::Kind => self.kind_width,
            Atom::Pieces | Atom::Piece => self.piece_width,
            Atom::Targets | Atom::Target => self.target_width,
            _ => 1,
        }
    }

    pub fn text(&self, word: Word) -> &str {
        match word.index().checked_sub(self.spec().words.len()) {
            Some(index) => self.texts.get(index).map_or("", String::as_str),
            None => self.spec().words.text(word),
        }
    }

    #[inline]
    pub(super) fn members<'a>(&'a self, cells: &'a Cells) -> impl Iterator<Item = Cell> {
        bits::members(self.scratch.words(&cells.0, self.width)).map(Cell::at)
    }

    /// Calls `visit` for each cell of a set, in order.
    #[inline(always)]
    pub(super) fn each_cell(
        &mut self,
        cells: u64,
        mut visit: impl FnMut(&mut Self, Cell) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        for index in 0..self.width {
            for bit in bits::ones(self.scratch.word(cells, self.width, index)) {
                self.spend(1)?;
                visit(self, Cell::at(index * 64 + bit))?;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn has_kind(&self, kinds: u64, kind: Kind) -> bool {
        bits::contains(self.scratch.words(&kinds, self.kind_width), kind.index())
    }

    /// The single values in a set, list or range; or the value itself.
    pub fn items(&self, value: Value) -> SmallVec<[i64; limits::VAR_ITEMS]> {
        match value.ty {
            Ty::One(set) if set.member().is_some() => {
                let handle = value.bits as u64;
                let members = bits::members(self.scratch.words(&handle, self.width_of(set)));
                let mut items: SmallVec<_> = members.map(|member| member as i64).collect();
                if set == Atom::Pieces && items.len() > 1 {
                    items.sort_by_cached_key(|&id| self.table.position.rank(self.spec(), PieceId(id as u8)));
                }
                items
            }
            Ty::List(_) | Ty::EmptyList => self.scratch.items(value.bits as u64).collect(),
            Ty::Range => super::Range::from_bits(value.bits).numbers().take(limits::OFFERS + 1).collect(),
            _ => smallvec![value.bits],
        }
    }

    /// A value of a declared type, from its items.
    pub fn pack(&mut self, ty: Ty, items: &[i64]) -> i64 {
        match ty {
            Ty::List(_) | Ty::EmptyList => self.scratch.list(items.iter().copied()) as i64,
            Ty::One(set) if set.member().is_some() => {
                self.scratch.gather(self.width_of(set), items.iter().map(|&item| item as usize)) as i64
            }
            _ => items.first().copied().unwrap_or(NONE),
        }
    }

    /// A value as people read it in narration.
    pub fn show(&self, value: Value) -> String {
        match value.ty.item() {
            Some(atom) if value.ty.is_collection() => {
                let items: Vec<_> = self
                    .items(value)
                    .into_iter()
                    .map(|item| self.table.position.spell(self.spec(), atom, item))
                    .collect();
                if items.is_empty() { "nothing".into() } else { crate::diagnostic::prose::all_of(items) }
            }
            Some(atom) => self.table.position.spell(self.spec(), atom, value.bits),
            None => "nothing".into(),
        }
    }
}
