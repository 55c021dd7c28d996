//! What a table keeps beside its record, in `FILE.table`: all that may not be passed around with the game.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::hosting::Sight;
use super::links::Links;
use crate::diagnostic::{Cause, Diagnostic, Source, limits};
use crate::disk;
use crate::game::Game;
use crate::spec::stable_hash;

/// Files that are followed to find where a table has gone.
const MOVES: usize = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kept {
    /// It tells this game from another that has been saved under the same name.
    pub(super) game: String,
    pub links: Links,
    pub port: u16,
    pub seed: u64,
    pub bots: BTreeMap<String, String>,
    pub allows_hints: bool,
    pub has_aid: bool,
    pub(super) sight: Sight,
    /// The host has been shown this game's secrets.
    pub(super) has_host_looked: bool,
    /// The revision, less the number of plies. So a move, which adds one to both, leaves this file as it is.
    pub(super) offset: u64,
    pub(super) places: BTreeMap<String, Place>,
}

/// What is one seat's own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Place {
    pub name: String,
    pub early: Vec<Early>,
    /// How far its revision is ahead of the others'.
    pub lead: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Early {
    /// How many moves the seat has made before this one. By that it is known whether the record holds it already.
    pub after: usize,
    #[serde(rename = "move")]
    pub spelt: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stored {
    Table(Kept),
    /// The table has gone on to another record, whose path starts from this folder.
    MovedTo(PathBuf),
}

impl Kept {
    pub fn new(links: Links, seed: u64) -> Self {
        Self { links, seed, ..Self::default() }
    }

    /// The record that a table has come to from this one, and what it keeps there. None if no table kept this record.
    pub fn find(record: &Path) -> Result<Option<(PathBuf, Self)>, Diagnostic> {
        let mut record = record.to_owned();
        for _ in 0..MOVES {
            let path = beside(&record);
            if !path.is_file() || !record.is_file() {
                break;
            }
            let damaged = |error| {
                let fault = Diagnostic::error(format!("cannot read {}: {error}", path.display()));
                fault.because(Cause::File).help("remove that file to go on with new links")
            };
            match serde_json::from_str(&Source::read(&path, limits::RULES_BYTES)?.text).map_err(damaged)? {
                Stored::Table(kept) => return Ok(Some((record, kept))),
                Stored::MovedTo(next) => record = record.with_file_name("").join(next),
            }
        }
        Ok(None)
    }

    pub(super) fn write(&self, record: &Path) -> Result<(), Diagnostic> {
        write(record, &Stored::Table(self.clone()))
    }
}

pub(super) fn leave_address(old: &Path, new: &Path) -> Result<(), Diagnostic> {
    let (folder, new) = (disk::resolved(&old.with_file_name("")), disk::resolved(new));
    write(old, &Stored::MovedTo(pathdiff::diff_paths(&new, folder).unwrap_or(new)))
}

fn write(record: &Path, stored: &Stored) -> Result<(), Diagnostic> {
    let path = beside(record);
    let text = serde_json::to_string(stored).map_err(|error| disk::unwritable(&path, &error.into()))?;
    disk::replace_private(&path, &(disk::exact_json(&text) + "\n"))
}

fn beside(record: &Path) -> PathBuf {
    record.with_added_extension("table")
}

/// The seats and the deal. The rules may be edited, and the moves taken back.
pub(super) fn mark(game: &Game) -> String {
    let spec = game.spec();
    let dealt = game.plies().iter().take(1).flat_map(|ply| &ply.drawn);
    let words = spec.seats.iter().map(|seat| seat.name.clone());
    let words: Vec<String> = words.chain(dealt.map(|it| spec.spell(it.source.atom(spec), it.value))).collect();
    format!("{:016x}", stable_hash(&words.join(" ")))
}
