//! What a scenario says must then be so.

use std::collections::BTreeMap;

use super::pieces::{self, Placed};
use super::stage::refusal;
use super::{key_node, located};
use crate::diagnostic::{Diagnostic, Error, Faults, Source, prose};
use crate::game::Game;
use crate::spec::yaml::Node;
use crate::spec::{Atom, Cell, Form, Seats, Spec};
use crate::state::{Event, Move, Recall, Viewer};

/// Reports every expectation of a stage that fails. The stage is the plies from `first` on.
pub fn all(game: &mut Game, stage: &Node, first: usize) -> Result<(), Error> {
    let items = |key| stage.get(key).map_or(&[][..], Node::items);
    let mut results = Vec::new();
    results.extend(stage.get("to_move").map(|node| to_move(game, node)));
    results.extend(items("legal").iter().map(|item| legal(game, item).map(drop)));
    results.extend(stage.get("only").map(|node| only(game, node)));
    results.extend(items("refused").iter().filter(|item| !item.is_map()).map(|item| refused(game, item, None)));
    results.extend(stage.section("refused").map(|(made, it)| refused(game, &key_node(made, it), Some(&it.node))));
    results.extend(stage.section("holds").map(|(zone, it)| holds(game, &key_node(zone, it), &it.node)));
    for (key, wanted) in [("hidden", false), ("shown", true)] {
        for (seat, entry) in stage.section(key) {
            let seat = key_node(seat, entry);
            results.extend(entry.node.items().iter().map(|place| sight(game, first, &seat, place, wanted)));
        }
    }
    results.extend(items("true").iter().map(|item| is_true(game, item)));
    results.extend(stage.get("winners").map(|node| winners(game, node)));
    results.extend(stage.get("reason").map(|node| reason(game, node)));
    let mut faults = Faults::default();
    results.into_iter().filter_map(Result::err).for_each(|fault| faults.add(fault));
    faults.finish()
}

fn to_move(game: &Game, node: &Node) -> Result<(), Diagnostic> {
    let spec = game.spec();
    let wanted = spec.find_seat(&node.to_string()).map_err(|fault| located(fault, node))?;
    match game.to_move() {
        Some(seat) if seat == wanted => Ok(()),
        Some(seat) => Err(node.error(format!("{} is to move, not {node}", spec.seat_name(seat)))),
        None => Err(node.error(format!("{node} is not to move: {}", spec.result(game.winners())))),
    }
}

fn interpret(game: &mut Game, node: &Node) -> Result<Move, Diagnostic> {
    game.interpret(&node.to_string().split_whitespace().collect::<Vec<_>>())
}

fn legal(game: &mut Game, node: &Node) -> Result<Move, Diagnostic> {
    interpret(game, node).map_err(|fault| located(refusal(&node.to_string(), fault), node))
}

fn only(game: &mut Game, node: &Node) -> Result<(), Diagnostic> {
    let named = node.items().iter().map(|item| legal(game, item)).collect::<Result<Vec<_>, _>>()?;
    let others = game.legal().iter().filter(|made| !named.contains(made));
    let others: Vec<String> = others.map(|made| format!("`{}`", made.spelt(game.spec()))).collect();
    if others.is_empty() { Ok(()) } else { Err(node.error(format!("also legal: {}", prose::all_of(others)))) }
}

fn refused(game: &mut Game, node: &Node, reason: Option<&Node>) -> Result<(), Diagnostic> {
    let Err(fault) = interpret(game, node) else { return Err(node.error(format!("`{node}` is legal"))) };
    let (text, reason) = (node.to_string(), reason.filter(|reason| !reason.is_null()));
    // A slip in the scenario or a failing script is no refusal by the rules.
    let is_slip = || {
        let (spec, mut words) = (game.spec(), text.split_whitespace());
        let Some(action) = words.next().and_then(|verb| game.spec().find_action(verb)) else { return true };
        let mut names =
            words.zip(&spec.action(action).args).filter(|(_, it)| matches!(it.atom, Atom::Kind | Atom::Seat));
        names.any(|(word, arg)| spec.read(arg.atom, word).is_err())
    };
    let says = |part: &Node| fault.brief().to_lowercase().contains(&part.to_string().to_lowercase());
    match reason {
        _ if fault.place.is_some() => Err(located(fault, node)),
        Some(part) if !says(part) => {
            Err(part.error(format!("`{node}` is refused for another reason: {}", fault.message)))
        }
        None if is_slip() => Err(located(fault, node)),
        _ => Ok(()),
    }
}

fn holds(game: &Game, name: &Node, node: &Node) -> Result<(), Diagnostic> {
    let (spec, position) = (game.spec(), game.position());
    let id = spec.find_zone(&name.to_string()).map_err(|fault| located(fault, name))?;
    let (zone, mut wanted) = (spec.zone(id), pieces::read(spec, id, node)?);
    let mut found = Vec::new();
    // A shuffled pile has no order to compare.
    if zone.form == Form::Heap || (zone.form == Form::Stack && position.loose(id).iter().any(|&count| count > 0)) {
        let copies = |(kind, count)| std::iter::repeat_n(Placed { cell: None, kind, owner: None }, count);
        found.extend(position.contents(spec, id).flat_map(copies));
        found.sort_unstable();
        wanted.sort_unstable();
    } else {
        for (cell, piece) in zone.cells().flat_map(|cell| position.pieces(spec, cell).map(move |it| (cell, it))) {
            let unseen = || name.error(format!("nobody has looked at {}, so it has no kind yet", spec.cell_name(cell)));
            let (kind, owner) = (piece.kind().ok_or_else(unseen)?, piece.owner().filter(|_| zone.has_cells()));
            found.push(Placed { cell: zone.has_cells().then_some(cell), kind, owner });
        }
    }
    let mut places: BTreeMap<Option<Cell>, [Vec<Placed>; 2]> = BTreeMap::new();
    for (side, pieces) in [found, wanted].into_iter().enumerate() {
        pieces.into_iter().for_each(|piece| places.entry(piece.cell).or_default()[side].push(piece));
    }
    let differences = places.iter().filter(|(_, [found, wanted])| found != wanted).map(|(cell, [found, wanted])| {
        let place = cell.map_or(zone.title.as_str(), |cell| spec.cell_name(cell));
        format!("{place} holds {}, not {}", described(spec, found), described(spec, wanted))
    });
    let mut differences = differences.take(10);
    differences.next().map_or(Ok(()), |first| Err(differences.fold(name.error(first), Diagnostic::note)))
}

/// "2 fire and red castle", from the top.
fn described(spec: &Spec, pieces: &[Placed]) -> String {
    let run = |run: &[Placed]| {
        let count = (run.len() > 1).then(|| run.len().to_string());
        let owner = run[0].owner.map(|seat| spec.seat_name(seat).to_owned());
        count.into_iter().chain(owner).chain([spec.kind_name(run[0].kind).into()]).collect::<Vec<_>>().join(" ")
    };
    if pieces.is_empty() { "nothing".into() } else { prose::all_of(pieces.chunk_by(|a, b| a == b).rev().map(run)) }
}

fn sight(game: &Game, first: usize, seat: &Node, place: &Node, wanted: bool) -> Result<(), Diagnostic> {
    let viewer = Viewer::Seat(game.spec().find_seat(&seat.to_string()).map_err(|fault| located(fault, seat))?);
    match (seen(game, first, viewer, &place.to_string()).map_err(|fault| located(fault, place))?, wanted) {
        (Some(what), false) => Err(place.error(format!("{seat} sees {what} in {place}"))),
        (None, true) => Err(place.error(format!("{seat} sees nothing in {place}"))),
        _ => Ok(()),
    }
}

/// Something that the viewer sees in a zone, cell or var, or was shown of a pile by the plies from `first` on.
fn seen(game: &Game, first: usize, viewer: Viewer, place: &str) -> Result<Option<String>, Diagnostic> {
    let (spec, view) = (game.spec(), game.view(viewer, Recall::Nothing));
    let kind = match (spec.find_zone(place), spec.find_cell(place), spec.find_var(place)) {
        (Ok(zone), ..) => {
            let events = game.plies()[first..].iter().flat_map(|ply| &ply.events);
            let shown = events.filter_map(|event| match event.seen_by(viewer, spec)? {
                Event::Shown { zone: pile, kinds, .. } if pile == zone => kinds?.first().copied(),
                _ => None,
            });
            view.position.contents(spec, zone).chain(shown).next().map(|(kind, _)| kind)
        }
        (_, Ok(cell), _) => view.position.top(cell).and_then(|piece| piece.kind()),
        (.., Ok((var, seat))) => return Ok(view.var(spec, &spec.vars[var], seat).map(|_| "the value".into())),
        (Err(fault), ..) => return Err(fault),
    };
    Ok(kind.map(|kind| spec.kind_name(kind).into()))
}

fn is_true(game: &Game, node: &Node) -> Result<(), Diagnostic> {
    const SNIPPET: &str = "(expression)";
    let value = |text: &str| game.try_out(&Source::new(SNIPPET, text)).map(|(value, _)| value);
    let text = node.to_string();
    match value(&text) {
        Ok(value) if value == "true" => Ok(()),
        Ok(found) if found == "false" => {
            let left = [" == ", " != ", " < ", " <= ", " > ", " >= "].iter().find_map(|sign| text.split_once(sign));
            let note = left.and_then(|(left, _)| Some(format!("`{left}` is {}", value(left).ok()?)));
            Err(note.into_iter().fold(node.error(format!("`{text}` is false")), Diagnostic::note))
        }
        Ok(found) => Err(node.error(format!("this is {found}, not true or false")).help("compare it with `==`")),
        Err(fault) if fault.place.as_ref().is_some_and(|at| at.source.name == SNIPPET) => {
            Err(fault.at(node.origin.place()))
        }
        Err(fault) => Err(located(fault, node)),
    }
}

fn winners(game: &Game, node: &Node) -> Result<(), Diagnostic> {
    let spec = game.spec();
    let seat = |item: &Node| spec.find_seat(&item.to_string()).map_err(|fault| located(fault, item));
    let word = node.to_string().to_lowercase();
    let wanted = match word.as_str() {
        "none" => None,
        "draw" | "lost" if spec.find_seat(&word).is_err() => Some(Seats::NONE),
        _ => Some(node.items().iter().map(seat).collect::<Result<_, _>>()?),
    };
    let told = |winners, is_lost| if is_lost { "all have lost".into() } else { spec.result(winners) };
    let (wanted, found) =
        (told(wanted, wanted == Some(Seats::NONE) && word == "lost"), told(game.winners(), game.is_lost()));
    if wanted == found { Ok(()) } else { Err(node.error(format!("this says that {wanted}, but {found}"))) }
}

fn reason(game: &Game, node: &Node) -> Result<(), Diagnostic> {
    match game.position().ending.map(|ending| game.spec().words.text(ending.reason)) {
        Some(reason) if reason.to_lowercase().contains(&node.to_string().to_lowercase()) => Ok(()),
        Some(reason) => Err(node.error(format!("the game ended for another reason: {reason}"))),
        None => Err(node.error("the game has not ended")),
    }
}
