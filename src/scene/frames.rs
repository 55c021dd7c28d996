//! A replay's position as it is printed. Of a record with unknowns, only what holds whatever they were.

use serde_json::{Map, Value, json};

use super::{Faces, Scene, Story, terminal, text};
use crate::game::Game;
use crate::record::Replay;
use crate::spec::{Form, Seat};
use crate::state::{Recall, Viewer};

const UNKNOWN: &str = "?";

pub fn replay_json(replay: &Replay, viewer: Viewer, recall: Recall) -> Value {
    let agreed = |viewer, recall| {
        let others = replay.dissent(viewer).into_iter().map(|rival| super::json(rival, viewer, recall));
        others.fold(super::json(&replay.game, viewer, recall), agree_on_position)
    };
    let shown = replay.shown_to(viewer);
    if shown == viewer {
        return agreed(viewer, recall);
    }
    let mut whole = agreed(shown, if viewer == Viewer::Referee { Recall::All } else { recall });
    if viewer == Viewer::Referee {
        mark_unknown(&mut whole, &replay.game);
        for seat in replay.witnesses().iter().filter(|&&seat| shown != Viewer::Seat(seat)) {
            let mut other = agreed(Viewer::Seat(*seat), Recall::All);
            mark_unknown(&mut other, &replay.game);
            add_known(&mut whole, &other);
        }
    }
    whole
}

/// Gives each hidden heap the kinds that it is known to hold, and `?` for the rest, as a referee's view would have.
fn mark_unknown(position: &mut Value, game: &Game) {
    for zone in game.spec().zone_ids().map(|zone| game.spec().zone(zone)).filter(|zone| zone.form == Form::Heap) {
        let Some(heap) = position["view"]["zones"][&zone.title].as_object_mut().filter(|it| !it.contains_key("kinds"))
        else {
            continue;
        };
        let known = heap.shift_remove("known").unwrap_or_else(|| json!({}));
        heap.insert("kinds".into(), known);
        count_unknown(heap);
    }
}

fn count_unknown(heap: &mut Map<String, Value>) {
    let count = heap.get("count").and_then(Value::as_u64);
    let Some((kinds, count)) = heap.get_mut("kinds").and_then(Value::as_object_mut).zip(count) else { return };
    kinds.shift_remove(UNKNOWN);
    let rest = count.saturating_sub(kinds.values().filter_map(Value::as_u64).sum());
    kinds.extend((rest > 0).then(|| (UNKNOWN.into(), rest.into())));
}

/// Takes each zone and var from whichever of two seats knows more of it.
fn add_known(position: &mut Value, other: &Value) {
    let unknown = |value: &Value| {
        let pieces = value["cells"].as_object().into_iter().flatten().flat_map(|(_, it)| it.as_array()).map(Vec::len);
        let screened = value["count"].as_u64().unwrap_or(0).saturating_sub(pieces.sum::<usize>() as u64);
        (value["kinds"][UNKNOWN].as_u64().unwrap_or(0), screened, value.to_string().matches(UNKNOWN).count())
    };
    for section in ["zones", "vars"] {
        for (name, own) in position["view"][section].as_object_mut().into_iter().flatten() {
            let theirs = &other["view"][section][name];
            if unknown(theirs) < unknown(own) {
                own.clone_from(theirs);
            }
        }
    }
    for (source, outcomes) in other["last"]["chance"].as_object().into_iter().flatten() {
        if position["last"]["chance"][source].is_null() {
            position["last"]["chance"][source] = outcomes.clone();
        }
    }
}

/// A field of the result that two worlds disagree on is left out, and named under `unknown`.
fn agree_on_position(mut own: Value, other: Value) -> Value {
    let mut unknown: Vec<Value> = own["unknown"].as_array().cloned().unwrap_or_default();
    for field in ["to_move", "legal", "winners", "lost_by_all", "scores", "reason", "view", "last"] {
        if own[field] == other[field] {
            continue;
        }
        if !unknown.contains(&field.into()) && !["view", "last"].contains(&field) {
            unknown.push(field.into());
        }
        match field {
            "to_move" | "view" | "last" => agree(field, &mut own[field], &other[field]),
            "legal" => keep_shared(&mut own[field], &other[field]),
            _ => _ = own.as_object_mut().map(|own| own.shift_remove(field)),
        }
    }
    if !unknown.is_empty() {
        own["unknown"] = unknown.into();
    }
    own
}

fn keep_shared(own: &mut Value, other: &Value) {
    let other = other.as_array().map_or(&[][..], Vec::as_slice);
    own.as_array_mut().into_iter().for_each(|own| own.retain(|item| other.contains(item)));
}

/// Puts `?` where two values of a field differ.
fn agree(field: &str, own: &mut Value, other: &Value) {
    match (field, &mut *own, other) {
        (_, own, other) if *own == *other => {}
        ("story", ..) => keep_shared(own, other),
        ("kinds" | "known", Value::Object(own), _) => own.retain(|kind, count| {
            *count = count.as_u64().min(other[kind].as_u64()).into();
            !count.is_null()
        }),
        (_, Value::Object(own), Value::Object(theirs)) => {
            own.iter_mut().for_each(|(field, own)| agree(field, own, &other[field]));
            theirs.keys().for_each(|field| _ = own.entry(field).or_insert(UNKNOWN.into()));
            count_unknown(own);
        }
        (_, Value::Array(own), Value::Array(other)) if own.len() == other.len() => {
            own.iter_mut().zip(other).for_each(|(own, other)| agree("", own, other));
        }
        _ => *own = UNKNOWN.into(),
    }
}

pub fn replay_text(replay: &Replay, viewer: Viewer, recall: Recall) -> String {
    let shown = replay.shown_to(viewer);
    let Some(ply) = replay.game.plies().last() else { return String::new() };
    let draw =
        |game: &Game| terminal::position(&Scene::after(game.spec(), &game.view(shown, recall), game.plies().last()));
    let (spec, rivals) = (replay.game.spec(), replay.dissent(shown));
    let mut story = Story::of(spec, ply, shown, Faces::Told);
    for theirs in rivals.iter().filter_map(|rival| Some(Story::of(spec, rival.plies().last()?, shown, Faces::Told))) {
        story.effects.retain(|effect| theirs.effects.iter().any(|it| it.to_string() == effect.to_string()));
    }
    let told = text::join(&[terminal::paragraph(&story), terminal::comments(&story)].concat());
    let position = rivals.iter().fold(draw(&replay.game), |own, rival| agree_on_text(&own, &draw(rival)));
    let mut unknown = replay.open_questions(shown);
    if viewer == Viewer::Referee && shown != viewer {
        let is_known = |seat: Seat| replay.witnesses().contains(&seat);
        let hands = spec.zone_ids().filter(|&zone| replay.game.position().size(zone) > 0).map(|zone| spec.zone(zone));
        let hands = hands.filter(|zone| !zone.viewers.is_empty() && zone.viewers != spec.everyone());
        unknown.extend(hands.filter(|zone| !zone.viewers.iter().any(is_known)).map(|zone| zone.title.clone()));
    }
    let unknown =
        (!unknown.is_empty()).then(|| text::wrap(&format!("{UNKNOWN} unknown: {}", unknown.join(", ")), text::WIDTH));
    format!("\n{told}{position}{}", text::join(&unknown.unwrap_or_default()))
}

/// Keeps the words of each line that two drawings share, with `?` in place of the others.
fn agree_on_text(own: &str, other: &str) -> String {
    let words = |line: &str| text::unstyled(line).split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    let agreed = |(at, line): (usize, &str)| {
        let (ours, theirs) = (words(line), words(other.lines().nth(at).unwrap_or_default()));
        if ours == theirs || (own.lines().count() != other.lines().count() && other.lines().any(|it| words(it) == ours))
        {
            return line.to_owned();
        }
        if ours.len() != theirs.len() {
            let shared = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).map(|(word, _)| word.as_str());
            return shared.chain([UNKNOWN]).collect::<Vec<_>>().join(" ");
        }
        let (plain, mut theirs) = (text::unstyled(line), theirs.iter());
        let word = |word: &str| match word.is_empty() || theirs.next().is_some_and(|it| it == word) {
            true => word.to_owned(),
            false => text::pad(UNKNOWN, text::width(word)),
        };
        plain.split(' ').map(word).collect::<Vec<_>>().join(" ")
    };
    text::join(&own.lines().enumerate().map(agreed).collect::<Vec<_>>())
}

/// How the game stands at the record's end.
pub fn replay_ending(replay: &Replay, viewer: Viewer) -> text::Block {
    let ending = |game: &Game| {
        let mover = game.to_move().map(|seat| super::seat(game.spec(), seat)).unwrap_or_default();
        super::result(game).unwrap_or_else(|| vec![format!("The game has not ended: {mover} is to move.")])
    };
    let (own, rivals) = (ending(&replay.game), replay.dissent(replay.shown_to(viewer)));
    match rivals.iter().find(|rival| ending(rival) != own) {
        None => own,
        Some(_) if rivals.iter().any(|rival| rival.winners() != replay.game.winners()) => {
            vec!["The result is unknown: it depends on something that the record does not say.".into()]
        }
        Some(_) if replay.game.winners().is_none() => {
            vec!["The game has not ended, and who is to move is unknown.".into()]
        }
        Some(_) => vec![format!(
            "The game has ended: {}. The details are unknown.",
            replay.game.spec().result(replay.game.winners())
        )],
    }
}
