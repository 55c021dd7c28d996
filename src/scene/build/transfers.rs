//! Pieces that moved, told in as few lines as keep their order and their secrets.

use indexmap::{IndexMap, IndexSet};

use super::faces::owner_to_tell;
use super::story::{CELLS_NAMED, Sort, counted, owning, place, seat};
use crate::scene::markup::{Text, text};
use crate::spec::{Cell, DrawAs, Spec, Zone};
use crate::state::{Event, Spot};

/// So many seats that do alike are told together.
const ALIKE: usize = 3;

#[derive(Default)]
struct Transfer {
    pieces: Vec<Sort>,
    /// Some piece lay face down before it moved.
    has_hidden: bool,
    from: IndexSet<Cell>,
    to: IndexSet<Cell>,
}

impl Transfer {
    /// In the order of their cells, where the viewer saw which lay where. Any other order could tell a secret.
    fn told(&self, spec: &Spec) -> Text {
        let (mut pieces, count) = (self.pieces.clone(), self.pieces.len());
        let is_named = |cells: &IndexSet<Cell>| cells.len() == count && count <= CELLS_NAMED;
        let is_paired = is_named(&self.to) || (is_named(&self.from) && !self.has_hidden);
        if !is_paired {
            // An owner would tie a face to its cell again.
            pieces
                .iter_mut()
                .filter(|face| self.has_hidden && count > 1 && face.0.is_some())
                .for_each(|face| face.1 = None);
            pieces.sort_unstable();
        }
        let told = counted(spec, pieces.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())));
        let misleads = !is_paired && is_named(&self.from) && pieces.first() != pieces.last();
        if misleads { text![told, ", in some order,"] } else { told }
    }
}

/// One line for each pair of zones, however the pieces were interleaved.
pub fn transfers(spec: &Spec, run: &[Event]) -> Vec<Text> {
    let mut groups: IndexMap<(Zone, Zone), Transfer> = IndexMap::new();
    let mut lines = Vec::new();
    for event in run {
        let &Event::Moved { piece, from, to, was_open } = event else { continue };
        let (source, target) = (from.zone(spec), to.zone(spec));
        // A pile that is refilled after some of it was taken: what follows must be told after that.
        if !groups.contains_key(&(source, target))
            && source != target
            && groups.keys().any(|&(from, _)| from == target)
            && !are_namesakes(spec, (source, target))
        {
            lines.extend(told(spec, &std::mem::take(&mut groups)));
        }
        let group = groups.entry((source, target)).or_default();
        let owner = owner_to_tell(spec, source, piece).filter(|_| owner_to_tell(spec, target, piece).is_some());
        group.pieces.push((piece.kind(), owner));
        group.has_hidden |= !was_open;
        for (spot, cells) in [(from, &mut group.from), (to, &mut group.to)] {
            cells.extend(if let Spot::Cell(cell) = spot { Some(cell) } else { None });
        }
    }
    lines.extend(told(spec, &groups));
    lines
}

/// Two seats' own piles of one name.
fn are_namesakes(spec: &Spec, (source, target): (Zone, Zone)) -> bool {
    let (source, target) = (spec.zone(source), spec.zone(target));
    source.name == target.name && source.seat != target.seat && !source.has_cells()
}

/// What a whole table of seats does alike is one line.
fn told(spec: &Spec, groups: &IndexMap<(Zone, Zone), Transfer>) -> Vec<Text> {
    let course = |&(source, target): &(Zone, Zone)| {
        let (source, target) = (spec.zone(source), spec.zone(target));
        let places = (target.seat?.index() + spec.seats.len() - source.seat?.index()) % spec.seats.len();
        (!source.has_cells() && !target.has_cells()).then_some((&source.drawing.label, &target.drawing.label, places))
    };
    let (groups, mut lines): (Vec<_>, Vec<Text>) = (groups.iter().collect(), Vec::new());
    for alike in groups.chunk_by(|a, b| course(a.0) == course(b.0)) {
        let is_drawn =
            spec.zone(alike[0].0.1).drawing.how != DrawAs::Nothing && !spec.zone(alike[0].0.0).viewers.is_empty();
        match course(alike[0].0).filter(|_| alike.len() >= ALIKE && is_drawn) {
            Some((from, to, 0)) => {
                let each =
                    alike.iter().map(|(zones, group)| text![owning(spec, spec.zone(zones.0).seat), group.told(spec)]);
                lines.push(text![format!("from {from} to {to} go "), Text::join(each, ", ")]);
            }
            Some((from, to, places))
                if from == to
                    && alike.len() == spec.seats.len()
                    && [1, alike.len() - 1].contains(&places)
                    && alike.iter().all(|it| it.1.pieces.len() == alike[0].1.pieces.len().max(2)) =>
            {
                lines.push(
                    format!(
                        "{} go from each {from} to the {} seat's",
                        alike[0].1.pieces.len(),
                        if places == 1 { "next" } else { "previous" }
                    )
                    .into(),
                );
            }
            _ => lines.extend(alike.iter().filter_map(|&(&zones, group)| transfer(spec, zones, group))),
        }
    }
    lines
}

fn transfer(spec: &Spec, (source, target): (Zone, Zone), group: &Transfer) -> Option<Text> {
    let (what, from, to) = (group.told(spec), place(spec, source, &group.from), place(spec, target, &group.to));
    let verb = |one: &'static str, many| if group.pieces.len() == 1 { one } else { many };
    let is_undrawn = |zone| spec.zone(zone).drawing.how == DrawAs::Nothing;
    let is_draw = spec.zone(source).viewers.is_empty() && !spec.zone(source).has_cells();
    let (goes, attached) = (verb(" goes", " go"), spec.identity.as_ref().map(|it| it.attached));
    Some(match spec.zone(target).seat {
        _ if attached == Some(target) => return None,
        _ if attached == Some(source) && target == spec.the_box() => text![what, verb(" is", " are"), " removed"],
        _ if attached == Some(source) => text![what, goes, " to ", to],
        _ if target == spec.the_box() => text![what, verb(" is", " are"), " removed from ", from],
        _ if is_undrawn(target) && group.from.is_empty() && !is_draw => return None,
        _ if source == spec.the_box() => text![what, goes, " to ", to],
        Some(owner) if is_draw && group.to.is_empty() => text![seat(spec, owner), " draws ", what],
        _ if is_draw => text![what, verb(" is", " are"), " drawn for ", to],
        Some(owner) if spec.zone(source).seat == Some(owner) && group.from.is_empty() && group.to.is_empty() => {
            let (from, to) = (&spec.zone(source).drawing.label, &spec.zone(target).drawing.label);
            text![owning(spec, Some(owner)), what, goes, format!(" from {from} to {to}")]
        }
        _ => text![what, goes, " from ", from, " to ", to],
    })
}
