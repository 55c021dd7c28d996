//! A start position that a record gives in a tag, in the manner of chess's FEN.

use super::{PlayError, Runner};
use crate::diagnostic::{Diagnostic, prose};
use crate::spec::{Atom, Cell, Field, Kind, NONE, Seat, Spec, Ty, Zone};
use crate::state::{Fault, Position, Spot, Table};
use crate::vocabulary::assign;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    grids: Vec<Zone>,
    pieces: Vec<(Cell, Kind, Seat)>,
    vars: Vec<(usize, Vec<i64>)>,
    turn: Option<Seat>,
    /// The number that its first move has in the record.
    pub move_number: Option<usize>,
}

impl Layout {
    /// Fields that are left off the end keep their usual start.
    pub fn parse(spec: &Spec, text: &str) -> Result<Self, Diagnostic> {
        let (mut layout, fields) = (Self::default(), &spec.published.fields);
        let words: Vec<&str> = text.split_whitespace().collect();
        if words.is_empty() || words.len() > fields.len() {
            let found = prose::counted(words.len(), "field");
            return Err(Diagnostic::error(format!("it has {found}, and these rules read {}", fields.len())));
        }
        for (field, word) in fields.iter().zip(words) {
            match *field {
                Field::Grid(zone) => layout.read_grid(spec, zone, word)?,
                Field::Var(var) => layout.vars.push((var, read_var(spec, spec.vars[var].ty, word)?)),
                Field::Turn => layout.turn = Some(read_seat(spec, word)?),
                Field::MoveNumber => {
                    layout.move_number = u32::try_from(spec.read(Atom::Number, word)?).ok().map(|it| it as usize)
                }
            }
        }
        for (royal, seat) in
            spec.published.royal.iter().flat_map(|&kind| spec.everyone().iter().map(move |it| (kind, it)))
        {
            let count = layout.pieces.iter().filter(|&&(_, kind, owner)| (kind, owner) == (royal, seat)).count();
            if count != 1 {
                let (seat, kind) = (spec.seat_name(seat), spec.kind_name(royal));
                return Err(Diagnostic::error(format!("{seat} must have one {kind}, and has {count}")));
            }
        }
        Ok(layout)
    }

    /// Ranks from the last to the first. A number is so many empty cells, and a capital is the first seat's piece.
    fn read_grid(&mut self, spec: &Spec, zone: Zone, text: &str) -> Result<(), Diagnostic> {
        let place = |cell: &Cell| &spec.geometry.cells[cell.index()];
        let mut cells: Vec<Cell> = spec.zone(zone).cells().collect();
        cells.sort_by_key(|cell| (std::cmp::Reverse(place(cell).rank), place(cell).file));
        let ranks: Vec<&[Cell]> = cells.chunk_by(|a, b| place(a).rank == place(b).rank).collect();
        let rows: Vec<&str> = text.split('/').collect();
        if rows.len() != ranks.len() {
            let (found, name) = (prose::counted(rows.len(), "rank"), &spec.zone(zone).name);
            return Err(Diagnostic::error(format!("it has {found}, and the {name} has {}", ranks.len())));
        }
        for (row, rank) in rows.into_iter().zip(ranks) {
            let (mut file, mut gap) = (0usize, 0usize);
            for letter in row.chars() {
                if let Some(digit) = letter.to_digit(10) {
                    gap = gap.saturating_mul(10).saturating_add(digit as usize);
                    continue;
                }
                let kind = spec.kind_ids().find(|kind| {
                    let own = &spec.kinds[kind.index()];
                    is_marked(own.symbol.as_deref(), &own.name, &letter.to_string())
                });
                let kind = kind.ok_or_else(|| Diagnostic::error(format!("no kind has the symbol `{letter}`")))?;
                let owner = Seat::at(usize::from(letter.is_lowercase()).min(spec.seats.len() - 1));
                file = file.saturating_add(std::mem::take(&mut gap));
                self.pieces.extend(rank.get(file).map(|&cell| (cell, kind, owner)));
                file = file.saturating_add(1);
            }
            if file.saturating_add(gap) != rank.len() {
                return Err(Diagnostic::error(format!("`{row}` does not fill a rank of {} cells", rank.len())));
            }
        }
        self.grids.push(zone);
        Ok(())
    }

    fn apply(&self, table: &mut Table) -> Result<(), Fault> {
        let (spec, usual) = (table.spec.clone(), table.position.clone());
        self.grids.iter().try_for_each(|&zone| table.send_all(zone, Spot::Zone(spec.the_box())))?;
        self.pieces.iter().try_for_each(|&(cell, kind, owner)| table.put(kind, Some(owner), Spot::Cell(cell)))?;
        let face =
            |position: &Position, cell: i64| position.top(Cell::at(cell as usize)).map(|it| (it.kind(), it.owner()));
        for (var, items) in &self.vars {
            // A letter claims a right of the piece that starts on its cell, and some programs write it regardless.
            let holds =
                |item: &i64| !spec.vars[*var].ty.is_collection() || face(&usual, *item) == face(&table.position, *item);
            let items: Vec<i64> = items.iter().copied().filter(holds).collect();
            assign(table, *var, None, &items)?;
        }
        table.position.turn = self.turn.unwrap_or(table.position.turn);
        table.position.renumber(&spec);
        table.log.iter_mut().for_each(Vec::clear);
        Ok(())
    }
}

fn is_marked(symbol: Option<&str>, name: &str, letter: &str) -> bool {
    let mark = symbol.map_or_else(|| name.chars().take(1).collect(), str::to_lowercase);
    mark == letter.to_lowercase()
}

fn read_seat(spec: &Spec, word: &str) -> Result<Seat, Diagnostic> {
    let seat = spec.seats.iter().position(|it| is_marked(it.symbol.as_deref(), &it.name, word));
    seat.map_or_else(|| spec.find_seat(word), |seat| Ok(Seat::at(seat)))
}

fn read_var(spec: &Spec, ty: Ty, word: &str) -> Result<Vec<i64>, Diagnostic> {
    let cell = |letter: char| {
        let known = spec.published.letters.iter().find(|(it, _)| *it == letter);
        let (_, cell) = known.ok_or_else(|| Diagnostic::error(format!("`{letter}` in `{word}` stands for no cell")))?;
        spec.read(Atom::Cell, cell)
    };
    match word {
        "-" if ty.is_collection() => Ok(Vec::new()),
        "-" if matches!(ty, Ty::Optional(_)) => Ok(vec![NONE]),
        _ if ty.is_collection() => word.chars().map(cell).collect(),
        _ => Ok(vec![spec.read(ty.item().unwrap_or(Atom::Number), word)?]),
    }
}

impl Runner {
    /// Follows the setup. The position is judged, since the game may be over in it.
    pub(super) fn lay_out(&mut self, layout: &Layout) -> Result<(), PlayError> {
        let drawn = std::mem::take(&mut self.drawn);
        self.transact(|runner, path| {
            runner.begin(runner.position().turn);
            layout.apply(&mut runner.context.table).map_err(|fault| *fault.0)?;
            runner.settle(runner.position().turn, None, path)?;
            runner.go_on(path)
        })?;
        self.drawn = drawn;
        let (spec, position) = (self.spec(), self.position());
        let is_royal = |cell: &Cell| {
            let piece = position.top(*cell).filter(|it| it.owner() != position.to_move());
            piece.is_some_and(|it| it.kind().is_some() && it.kind() == spec.published.royal)
        };
        let Some(cell) = self.moves().flat_map(|made| made.cells(spec)).find(is_royal) else { return Ok(()) };
        let message = format!("the seat to move could capture on {}, which no game allows", spec.cell_name(cell));
        Err(PlayError::Script(Box::new(Diagnostic::error(message))))
    }
}
