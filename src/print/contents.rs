//! The page that lists what is in the box, and where it starts.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::Batch;
use super::boards::Board;
use crate::diagnostic::prose;
use crate::spec::{Atom, Cut, Form, Kind, LotSpec, Seat, SeenBy, Size, Spec, Ty, ZoneSpec};

/// None for a game that is one deck of cards and no more.
pub(super) fn page(spec: &Spec, batches: &[Batch], boards: &[Board]) -> Option<Markup> {
    let mut sorts = IndexMap::<(Cut, Size), IndexMap<Kind, usize>>::new();
    for batch in batches {
        let design = batch.design(spec);
        *sorts.entry((design.cut, design.size)).or_default().entry(batch.kind).or_default() += batch.count;
    }
    let filled: Vec<&ZoneSpec> = spec.zones.iter().filter(|zone| !zone.start.is_empty()).collect();
    let dice: Vec<String> =
        spec.lots.iter().filter(|lot| lot.atom == Atom::Number && !lot.is_open()).map(|it| die(spec, it)).collect();
    if boards.is_empty() && dice.is_empty() && filled.len() <= 1 && sorts.keys().all(|(cut, _)| *cut == Cut::Card) {
        return None;
    }
    let counters = spec.vars.iter().filter(|var| var.show && var.ty == Ty::NUMBER).map(|var| {
        format!(
            "{}{}, from {}",
            var.label,
            if var.per_seat { " for each player" } else { "" },
            spec.spell_all(var.ty, &var.start)
        )
    });
    let (counters, spares): (Vec<String>, Vec<&Batch>) =
        (counters.collect(), batches.iter().filter(|it| it.is_spare).collect());
    let row = |what: String, words: String| html! { tr { th { (what) } td { (words) } } };
    Some(html! {
        section.contents {
            h1 { (spec.title) " " small { (spec.version) } }
            p { (spec.about) " Printed for " (prose::counted(spec.seats.len(), "player")) ": " (prose::all_of(spec.seats.iter().map(|it| &it.name))) "." }
            h2 { "Components" }
            table {
                @for ((cut, size), kinds) in &sorts {
                    (row(format!("{}, {size}", prose::counted(kinds.values().sum(), cut.noun())), listed(kinds.iter().map(|(&kind, &count)| (count, label(spec, kind, None))))))
                }
                @for board in boards { (row(board.title.clone(), assembly(board))) }
                @if !dice.is_empty() { (row("dice, not printed".into(), dice.join("; "))) }
                @if !counters.is_empty() { (row("to keep count of".into(), counters.join("; "))) }
            }
            h2 { "Before the first deal" }
            table {
                @for zone in filled { tr { th { (zone_title(spec, zone)) small { (lie(zone)) } } td { (holdings(spec, zone)) } } }
                @if !spares.is_empty() { (row("beside the table".into(), listed(spares.iter().map(|it| (it.count, label(spec, it.kind, it.owner)))))) }
            }
        }
    })
}

fn label(spec: &Spec, kind: Kind, owner: Option<Seat>) -> String {
    let own = &spec.kinds[kind.index()];
    let owner = owner.map(|seat| format!(" ({})", spec.seat_name(seat))).unwrap_or_default();
    let is_shared = spec.kinds.iter().any(|other| other.name != own.name && other.design.label == own.design.label);
    format!("{}{owner}", if is_shared { &own.name } else { &own.design.label })
}

/// "2 × Fire, Ghost"
fn listed(items: impl Iterator<Item = (usize, String)>) -> String {
    let item = |(count, label)| if count == 1 { label } else { format!("{count}\u{a0}×\u{a0}{label}") };
    items.map(item).collect::<Vec<_>>().join(", ")
}

fn assembly(board: &Board) -> String {
    match board.columns() * board.rows() {
        1 => "On one sheet.".into(),
        sheets => format!(
            "On {sheets} sheets, {} across and {} down. Cut at the marks, and tape them edge to edge.",
            board.columns(),
            board.rows()
        ),
    }
}

fn die(spec: &Spec, lot: &LotSpec) -> String {
    match lot.faces.iter().copied().eq(1..=lot.faces.len() as i64) {
        true => format!("{}, with {} sides", lot.name, lot.faces.len()),
        false => format!("{}, showing {}", lot.name, spec.spell_all(Ty::NUMBER, &lot.faces)),
    }
}

fn zone_title(spec: &Spec, zone: &ZoneSpec) -> String {
    zone.seat.map(|seat| format!("{}'s ", spec.seat_name(seat))).unwrap_or_default() + zone.drawing.label.as_str()
}

/// "shuffled, face down, in rows of 6"
fn lie(zone: &ZoneSpec) -> String {
    let is_shuffled = zone.shuffled || zone.form == Form::Heap && zone.viewers.is_empty();
    let facing = match zone.seen_by {
        SeenBy::All => "face up",
        SeenBy::Owner => "seen by its owner",
        SeenBy::Others => "seen by all but its owner",
        SeenBy::Nobody => "face down",
    };
    let rows = zone.drawing.columns.filter(|_| zone.form == Form::Slots).map(|it| format!(", in rows of {it}"));
    format!("{}{facing}{}", if is_shuffled { "shuffled, " } else { "" }, rows.unwrap_or_default())
}

fn holdings(spec: &Spec, zone: &ZoneSpec) -> String {
    let mut places = IndexMap::<(Kind, Option<Seat>), (usize, Vec<String>)>::new();
    for start in &zone.start {
        let (count, cells) = places.entry((start.kind, start.owner.filter(|_| zone.seat.is_none()))).or_default();
        *count += start.count;
        let cell = start.cell.filter(|_| super::pieces::is_board(zone) && !zone.shuffled).map(|it| spec.cell_name(it));
        cells.extend(
            cell.map(|cell| if start.count > 1 { format!("{cell}\u{a0}({})", start.count) } else { cell.into() }),
        );
    }
    listed(places.into_iter().map(|((kind, owner), (count, cells))| {
        (
            count,
            format!("{}{}{}", label(spec, kind, owner), if cells.is_empty() { "" } else { " on " }, cells.join(" ")),
        )
    }))
}
