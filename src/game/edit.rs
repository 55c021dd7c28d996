//! A referee's edits: moving pieces and setting vars by hand.

use super::{PlayError, Runner};
use crate::diagnostic::Diagnostic;
use crate::spec::{Atom, Cell, Kind, NONE, Seat, Spec, Ty, Word, Zone};
use crate::state::{Facing, Fault, Spot, Step, Table, need_identity};
use crate::vocabulary::assign;

/// Each edit's usage, and what it does.
pub const EDITS: &[(&str, &str)] = &[
    ("put KIND PLACE [SEAT]", "a new piece on a cell or in a zone, perhaps owned"),
    ("attach KIND CELL", "a new piece on a cell's top piece"),
    ("move CELL PLACE", "a cell's top piece"),
    ("move KIND ZONE PLACE", "a piece out of a zone"),
    ("remove CELL", "a cell's top piece leaves the game"),
    ("remove KIND ZONE", "a piece of a zone leaves the game"),
    ("clear ZONE", "all its pieces leave the game"),
    ("reveal CELL", "turn a piece face up"),
    ("hide CELL", "turn it face down"),
    ("shuffle ZONE", "shuffle an ordered pile or face-down cells"),
    ("set VAR VALUE...", "a var; a seat's own is SEAT.VAR"),
    ("set STATE CELL VALUE", "the state of a cell's top piece"),
    ("turn SEAT", "give that seat the turn, and drop all pending questions"),
    ("ask SEAT QUESTION", "put one of the script's questions, which takes no arguments"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// As a record spells it, without the `!`.
    pub text: String,
    change: Change,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Change {
    Put(Kind, Spot, Option<Seat>),
    Attach(Kind, Cell),
    SendTop(Cell, Spot),
    Send(Kind, Spot, Spot),
    Clear(Zone),
    Reveal(Cell),
    Hide(Cell),
    Shuffle(Zone),
    Var(usize, Option<Seat>, Vec<i64>),
    State(usize, Cell, i64),
    Turn(Seat),
    Ask(Seat, Word),
}

impl Edit {
    pub fn parse(spec: &Spec, words: &[&str]) -> Result<Self, Diagnostic> {
        let verb = words.first().map(|verb| verb.to_lowercase()).unwrap_or_default();
        let place = |text: &str| match (spec.find_zone(text), spec.find_cell(text)) {
            (Ok(zone), _) => Ok(Spot::Zone(zone)),
            (_, Ok(cell)) => Ok(Spot::Cell(cell)),
            (Err(zone), Err(cell)) => Err(if text.ends_with(|c: char| c.is_ascii_digit()) { cell } else { zone }),
        };
        let the_box = Spot::Zone(spec.the_box());
        let change = match (verb.as_str(), words.get(1..).unwrap_or_default()) {
            ("put", [kind, to]) => Change::Put(spec.find_kind(kind)?, place(to)?, None),
            ("put", [kind, to, seat]) => Change::Put(spec.find_kind(kind)?, place(to)?, Some(spec.find_seat(seat)?)),
            ("attach", [kind, cell]) => Change::Attach(spec.find_kind(kind)?, spec.find_cell(cell)?),
            ("move", [cell, to]) => Change::SendTop(spec.find_cell(cell)?, place(to)?),
            ("move", [kind, from, to]) => Change::Send(spec.find_kind(kind)?, place(from)?, place(to)?),
            ("remove", [cell]) => Change::SendTop(spec.find_cell(cell)?, the_box),
            ("remove", [kind, from]) => Change::Send(spec.find_kind(kind)?, place(from)?, the_box),
            ("clear", [zone]) => Change::Clear(spec.find_zone(zone)?),
            ("reveal", [cell]) => Change::Reveal(spec.find_cell(cell)?),
            ("hide", [cell]) => Change::Hide(spec.find_cell(cell)?),
            ("shuffle", [zone]) => Change::Shuffle(spec.find_zone(zone)?),
            ("set", [name, values @ ..]) => setting(spec, name, values)?,
            ("turn", [seat]) => Change::Turn(spec.find_seat(seat)?),
            ("ask", [seat, question]) => {
                let unknown = |_| Diagnostic::error(format!("the script has no question `{question}`"));
                Change::Ask(spec.find_seat(seat)?, Word::at(spec.read(Atom::Word, question).map_err(unknown)? as usize))
            }
            _ => return Err(misuse(&verb)),
        };
        Ok(Self { text: words.join(" ").to_lowercase(), change })
    }

    fn apply(&self, table: &mut Table) -> Result<(), Fault> {
        let (the_box, everyone) = (Spot::Zone(table.spec.the_box()), table.spec.everyone());
        match self.change {
            Change::Put(kind, to, owner) => table.put(kind, owner, to),
            Change::Attach(kind, cell) => {
                need_identity(&table.spec)?;
                let host = table
                    .top_level(cell)
                    .map(|_| table.position.top(cell).and_then(|top| table.position.id_of(top)))?;
                table
                    .attach(None, kind, host.ok_or_else(|| Fault::new("a piece behind a screen is not in play"))?)
                    .map(drop)
            }
            Change::SendTop(cell, to) => table.send_top(cell, to, Facing::Usual).map(drop),
            Change::Send(kind, from, to) => table.send_kind(from, kind, to, Facing::Usual),
            Change::Clear(zone) => table.send_all(zone, the_box),
            Change::Reveal(cell) => table.top_level(cell).map(|level| _ = table.turn_up(cell, level, everyone)),
            Change::Hide(cell) => table.turn_back(cell),
            Change::Shuffle(zone) => table.shuffle(zone),
            Change::Var(var, seat, ref items) => assign(table, var, seat, items),
            Change::State(field, cell, value) => table.set_state(cell, field, value),
            Change::Turn(seat) => {
                let position = &mut table.position;
                position.drop_steps();
                (position.turn, position.playing) = (seat, position.playing | crate::spec::Seats::only(seat));
                Ok(())
            }
            Change::Ask(seat, name) => {
                table.position.agenda.push(Step::bare(name, seat, true));
                Ok(())
            }
        }
    }
}

fn misuse(verb: &str) -> Diagnostic {
    let verb_of = |usage: &'static str| usage.split(' ').next().unwrap_or_default();
    let usages: Vec<String> =
        EDITS.iter().filter(|edit| verb_of(edit.0) == verb).map(|edit| format!("`! {}`", edit.0)).collect();
    if usages.is_empty() {
        let mut verbs: Vec<&str> = EDITS.iter().map(|edit| verb_of(edit.0)).collect();
        verbs.dedup();
        return Diagnostic::error(format!("there is no edit `{verb}`")).suggest(verb, verbs);
    }
    Diagnostic::error(format!("this is not how `{verb}` is written")).help(format!("write {}", usages.join(" or ")))
}

fn setting(spec: &Spec, name: &str, values: &[&str]) -> Result<Change, Diagnostic> {
    let same = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
    if let (Some(field), [cell, value]) = (spec.states.iter().position(|state| same(&state.name, name)), values) {
        return Ok(Change::State(field, spec.find_cell(cell)?, spec.read(spec.states[field].atom, value)?));
    }
    let (index, seat) = spec.find_var(name)?;
    let ty = spec.vars[index].ty;
    let items = match values {
        [none] if same(none, "none") && matches!(ty, Ty::Optional(_)) => vec![NONE],
        _ if values.len() != 1 && !ty.is_collection() => {
            return Err(Diagnostic::error(format!("`{name}` holds one {ty}")));
        }
        _ => {
            values.iter().map(|value| spec.read(ty.item().unwrap_or(Atom::Number), value)).collect::<Result<_, _>>()?
        }
    };
    Ok(Change::Var(index, seat, items))
}

impl Runner {
    /// An edit reopens a game that had ended and judges no outcome. It may leave no legal move, since the
    /// next edit may bring one back.
    pub(super) fn edit(&mut self, edit: &Edit) -> Result<(), PlayError> {
        self.transact(|runner, path| {
            runner.begin(runner.position().turn);
            let table = &mut runner.context.table;
            table.position.take_secret_moves();
            table.position.end_glimpses();
            (table.position.ending, table.position.scores) = (None, Vec::new());
            edit.apply(table).map_err(|fault| *fault.0)?;
            table.position.renumber(&table.spec);
            if runner.gather(path).is_err() {
                runner.context.offering.offers.clear();
                // Only rhai can tell a position that has no moves from one that compiled code cannot handle.
                if runner.gather(crate::script::Path::Rhai).is_err() {
                    runner.context.offering.offers.clear();
                }
            }
            Ok(())
        })
    }
}
