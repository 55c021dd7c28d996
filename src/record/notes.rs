//! The tags of a record that one seat keeps line by line while the game is played.

use std::path::Path;

use super::save::Collection;
use super::unknown::{CHANCE_TAG, SEAT_TAG};
use super::write::{tags, write_tag};
use super::{Record, line::Line};
use crate::diagnostic::Diagnostic;
use crate::disk;
use crate::game::Game;
use crate::spec::{Seat, Spec};

/// There is no `Result`, since nobody knows it yet. A copy of the rules is written beside the file, if it needs one.
pub fn start_notes(game: &Game, seat: Seat, file: &Path) -> Result<String, Diagnostic> {
    let pack = Collection::new(file).write_pack(game.rules())?;
    let mut heading = String::new();
    for (name, value) in tags(game, &disk::folder_of(file), pack).iter().filter(|(name, _)| name != "Result") {
        write_tag(&mut heading, name, value);
    }
    write_tag(&mut heading, SEAT_TAG, game.spec().seat_name(seat));
    write_tag(&mut heading, CHANCE_TAG, "partial");
    Ok(heading + "\n")
}

/// The heading of a record that is to be kept further, and then each of its lines.
pub fn notes_by_move(record: &Record, spec: &Spec, seat: Seat) -> Result<Vec<String>, Diagnostic> {
    let name = spec.seat_name(seat);
    if let Some(tag) = record.tag(SEAT_TAG).filter(|tag| !tag.value.eq_ignore_ascii_case(name)) {
        return Err(Diagnostic::error(format!("this record is {}'s, not {name}'s", tag.value)).at(tag.place.clone()));
    }
    let mut heading = String::new();
    record.heading.iter().for_each(|comment| super::write_comment(&mut heading, comment));
    let is_replaced = |tag: &&super::Tag| {
        [SEAT_TAG, CHANCE_TAG].iter().any(|it| it.eq_ignore_ascii_case(&tag.name))
            || (tag.name.eq_ignore_ascii_case("Result") && tag.value == "*")
    };
    record.tags.iter().filter(|tag| !is_replaced(tag)).for_each(|tag| write_tag(&mut heading, &tag.name, &tag.value));
    write_tag(&mut heading, SEAT_TAG, name);
    write_tag(&mut heading, CHANCE_TAG, "partial");
    let lines = Line::all(&record.source, record.body.clone()).filter(|line| !line.text.is_empty());
    Ok([heading + "\n"].into_iter().chain(lines.map(|line| format!("{}\n", line.text))).collect())
}
