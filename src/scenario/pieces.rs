//! What a scenario says that a zone holds: a list, a map or a diagram.

use super::{key_node, located};
use crate::diagnostic::{Diagnostic, prose};
use crate::spec::yaml::Node;
use crate::spec::{Cell, Form, Kind, Seat, Spec, Zone};

/// Pieces that one zone of a scenario may name. Each is an edit in the game's history.
const MOST: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Placed {
    /// None in a pile.
    pub cell: Option<Cell>,
    pub kind: Kind,
    pub owner: Option<Seat>,
}

/// Lowest first, where pieces lie on each other.
pub fn read(spec: &Spec, id: Zone, node: &Node) -> Result<Vec<Placed>, Diagnostic> {
    let zone = spec.zone(id);
    let mut pieces = Vec::new();
    let mut add = |cell, text: &str, at: &Node| {
        let (count, kind, owner) = piece(spec, text).map_err(|fault| located(fault, at))?;
        if pieces.len().saturating_add(count) > MOST {
            return Err(at.error(format!("a scenario puts at most {MOST} pieces in a zone")));
        }
        let owner = if zone.has_cells() { zone.seat.or(owner) } else { None };
        pieces.extend(std::iter::repeat_n(Placed { cell, kind, owner }, count));
        Ok(())
    };
    match zone.form {
        _ if node.is_map() && zone.has_cells() => {
            for (name, entry) in node.entries() {
                let cell = spec.find_cell_in(id, name).map_err(|fault| located(fault, &key_node(name, entry)))?;
                entry.node.items().iter().rev().try_for_each(|item| add(Some(cell), &item.to_string(), item))?;
            }
        }
        _ if node.is_map() => {
            let mut counts = node.entries();
            counts
                .try_for_each(|(kind, entry)| add(None, &format!("{} {kind}", entry.node), &key_node(kind, entry)))?;
        }
        Form::Grid { .. } if node.text().is_some() => return diagram(spec, id, node).map_err(|it| located(it, node)),
        Form::Stack => node.items().iter().rev().try_for_each(|item| add(None, &item.to_string(), item))?,
        _ => node.items().iter().try_for_each(|item| add(None, &item.to_string(), item))?,
    }
    if zone.has_cells() && !node.is_map() {
        if pieces.len() > zone.span.len() {
            return Err(node.error(format!("these are too many pieces: {}", spec.extent(id))).help("name fewer"));
        }
        pieces.iter_mut().zip(zone.cells()).for_each(|(piece, cell)| piece.cell = Some(cell));
    }
    Ok(pieces)
}

/// `[COUNT] [SEAT] KIND`
fn piece(spec: &Spec, text: &str) -> Result<(usize, Kind, Option<Seat>), Diagnostic> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let counted = words.split_first().filter(|(_, rest)| !rest.is_empty());
    let (count, words) = counted.and_then(|(count, rest)| Some((count.parse().ok()?, rest))).unwrap_or((1, &words));
    match words {
        [kind] => Ok((count, spec.find_kind(kind)?, None)),
        [seat, kind] => Ok((count, spec.find_kind(kind)?, Some(spec.find_seat(seat)?))),
        _ => Err(Diagnostic::error(format!("`{text}` is not a piece"))
            .help("write `KIND`, `SEAT KIND` or `COUNT KIND`, and several as a list: `[a, b]`")),
    }
}

fn diagram(spec: &Spec, id: Zone, node: &Node) -> Result<Vec<Placed>, Diagnostic> {
    let (zone, text) = (spec.zone(id), node.to_string());
    let (files, ranks) = zone.size();
    let is_heading = |row: &[&str]| {
        row.iter().zip('a'..).all(|(word, file)| word.chars().eq([file]))
            || row.iter().zip(1..).all(|(word, file)| word.parse() == Ok(file))
    };
    let mut rows: Vec<Vec<&str>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    rows.retain(|row| !row.is_empty());
    if rows.len() > ranks {
        rows.retain(|row| !is_heading(row));
    }
    if rows.len() != ranks {
        let message = format!("this diagram has {}, and {}", prose::counted(rows.len(), "row"), spec.extent(id));
        return Err(Diagnostic::error(message).help("start it with `|`, and give each rank a line"));
    }
    let mut pieces = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let rank = if zone.from_top { index + 1 } else { ranks - index };
        let marks = if row.len() > files && row[0].parse() == Ok(rank) { &row[1..] } else { &row[..] };
        if marks.len() != files {
            let message =
                format!("rank {rank} of this diagram has {}, not {files}", prose::counted(marks.len(), "cell"));
            return Err(Diagnostic::error(message).help("put spaces between cells, and `.` for an empty one"));
        }
        for (mark, file) in marks.iter().zip(1..).filter(|(mark, _)| ![".", "·"].contains(mark)) {
            let (kind, owner) = marked(spec, mark).map_err(|fault| fault.note(format!("in rank {rank}")))?;
            let hole = || {
                Diagnostic::error(format!("`{mark}` in rank {rank} of this diagram stands on a hole"))
                    .help("write `.` there")
            };
            pieces.push(Placed {
                cell: Some(zone.cell_at(file, rank as i64).ok_or_else(hole)?),
                kind,
                owner: zone.seat.or(owner),
            });
        }
    }
    Ok(pieces)
}

/// The piece that a mark of a diagram stands for: a seat and then a kind, each by its name, symbol or initial.
fn marked(spec: &Spec, mark: &str) -> Result<(Kind, Option<Seat>), Diagnostic> {
    // An initial counts only where no name or symbol fits.
    let spellings = |name: &str, symbol: &Option<String>| {
        let own = [Some(name.to_owned()), symbol.as_ref().map(|symbol| symbol.to_lowercase())];
        own.into_iter().flatten().map(|text| (text, 0)).chain([(name.chars().take(1).collect(), 1)])
    };
    let text = mark.to_lowercase();
    let mut owners = vec![(None, text.as_str(), 0)];
    for (seat, it) in spec.everyone().iter().zip(&spec.seats) {
        let own = spellings(&it.name, &it.symbol).chain([((seat.index() + 1).to_string(), 1)]);
        let rests = own.filter_map(|(own, cost)| Some((text.strip_prefix(&own)?, cost)));
        owners.extend(rests.map(|(rest, cost)| (Some(seat), rest.trim_start_matches(':'), cost)));
    }
    // As on the screen, a seat's mark alone stands for the one kind that has no symbol.
    let is_plain = |kind: &Kind| spec.kinds.len() == 1 || spec.kinds[kind.index()].symbol.is_none();
    let (plain, mut found) = (spec.kind_ids().filter(is_plain).collect::<Vec<_>>(), Vec::new());
    for (owner, rest, cost) in owners {
        for (kind, it) in spec.kind_ids().zip(&spec.kinds) {
            let implied = (plain == [kind]).then(|| (String::new(), 0));
            let fitting = spellings(&it.name, &it.symbol).chain(implied).filter(|(own, _)| own == rest);
            found.extend(fitting.map(|(_, more)| (cost + more, kind, owner)));
        }
    }
    found.sort_unstable();
    found.dedup();
    let help = "write a seat's initial and a kind's symbol, or both in full as `SEAT:KIND`";
    match found[..] {
        [] => Err(Diagnostic::error(format!("`{mark}` stands for no piece")).help(help)),
        [(best, ..), (next, ..), ..] if best == next => {
            Err(Diagnostic::error(format!("`{mark}` could stand for several pieces")).help("write `SEAT:KIND` in full"))
        }
        [(_, kind, owner), ..] => Ok((kind, owner)),
    }
}
