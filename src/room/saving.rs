//! Keeps the game on disk, and never writes over another.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::folder::{Latest, StateFolder, identity};
use super::request::{Notice, Refusal};
use crate::diagnostic::{Cause, Diagnostic, Source, limits};
use crate::game::Game;
use crate::{disk, record};

/// When a game is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saving {
    /// Before each change is answered. A game that has no file gets an autosave.
    Always,
    /// At [`super::Room::flush`], and only if the game has been given a file.
    OnFlush,
}

/// The files of the game in a room.
pub struct SaveFiles {
    pub saving: Saving,
    folder: Option<StateFolder>,
    /// Each as `SEAT=BOT`.
    pub bots: Vec<String>,
    /// Where the game is saved as it goes.
    pub file: Option<PathBuf>,
    /// The file that the user named for that.
    pub named: Option<PathBuf>,
    /// The files that hold this game, with what they held when last read or written.
    own: HashMap<PathBuf, Vec<u8>>,
    pub is_behind: bool,
    /// The game gets an autosave even before its first move.
    pub is_wanted: bool,
    /// Why the game is not on disk, though it should be.
    pub fault: Option<Diagnostic>,
}

impl SaveFiles {
    pub fn new(saving: Saving, folder: Option<StateFolder>, bots: Vec<String>) -> Self {
        Self {
            saving,
            folder,
            bots,
            file: None,
            named: None,
            own: HashMap::new(),
            is_behind: true,
            is_wanted: false,
            fault: None,
        }
    }

    /// Starts on another game, and leaves the files of the last alone. `from` is the record that it came from.
    pub fn turn_to(&mut self, from: Option<&Path>) {
        self.own.clear();
        from.into_iter().for_each(|path| self.adopt(path));
        let is_autosave = |path: &&Path| self.folder.as_ref().is_some_and(|folder| folder.holds(path));
        self.file = from.filter(|_| self.saving == Saving::Always).filter(is_autosave).map(Path::to_owned);
        (self.is_behind, self.fault) = (true, None);
    }

    /// Keeps the game in this file from now on.
    pub fn record_in(&mut self, game: &Game, path: PathBuf, force: bool) -> Result<(), Refusal> {
        self.check(game, &path, force)?;
        self.adopt(&path);
        (self.named, self.file, self.is_behind) = (Some(path.clone()), Some(path), true);
        Ok(())
    }

    /// The named file, while it is the one in use.
    pub fn named_in_use(&self) -> Option<&PathBuf> {
        self.file.as_ref().filter(|_| self.file == self.named)
    }

    /// Hands the named file on to the next game, if it holds nothing but the last one's setup.
    pub fn turn_from(&mut self, last: &Game, from: Option<&Path>) {
        let is_loaded = |path: &Path| from.is_some_and(|from| identity(from) == identity(path));
        let is_free = |path: &&PathBuf| !is_begun(last) && (is_loaded(path) || !self.would_replace(last, path));
        let free = self.named_in_use().filter(is_free).cloned();
        self.turn_to(from);
        if let Some(path) = free {
            self.adopt(&path);
            self.file = Some(path);
        }
    }

    /// Takes what a file holds now to be this game's, to be replaced without asking.
    fn adopt(&mut self, path: &Path) {
        self.own.extend(contents(path).map(|bytes| (identity(path), bytes)));
    }

    fn check(&self, game: &Game, path: &Path, force: bool) -> Result<(), Refusal> {
        if !force && self.would_replace(game, path) { Err(Refusal::WouldReplace(path.to_owned())) } else { Ok(()) }
    }

    /// Whether saving here would lose something that the game does not hold.
    fn would_replace(&self, game: &Game, path: &Path) -> bool {
        let is_untouched = |ours: &Vec<u8>| contents(path).is_some_and(|bytes| bytes == *ours);
        if !path.is_file() || self.own.get(&identity(path)).is_some_and(is_untouched) {
            return false;
        }
        let Ok(old) = Source::read(path, limits::RECORD_BYTES) else { return true };
        !is_stage_of(&old.text, &record::text(game, path.parent().unwrap_or(Path::new(""))))
    }

    fn write(&mut self, game: &Game, path: &Path) -> Result<(), Diagnostic> {
        record::save(game, path).inspect(|()| self.adopt(path)).map_err(|fault| fault.or_because(Cause::File))
    }

    /// Writes the game once. If it was not being saved, it is kept in this file from now on.
    pub fn save(&mut self, game: &Game, file: Option<PathBuf>, force: bool) -> Result<PathBuf, Refusal> {
        let mut path = file.or_else(|| self.named_in_use().cloned()).unwrap_or_else(|| default_name(game));
        if path.extension().is_none() && !path.exists() && Some(&path) != self.named.as_ref() {
            path.set_extension("record");
        }
        self.check(game, &path, force)?;
        self.write(game, &path)?;
        if self.fault.take().is_some() {
            (self.file, self.is_behind) = (Some(path.clone()), true);
        }
        Ok(path)
    }

    /// Brings the game's file up to date. A failure is left in [`Self::fault`], and tried again next time.
    pub fn flush(&mut self, game: &Game) -> Option<Notice> {
        if !std::mem::take(&mut self.is_behind) && self.fault.is_none() {
            return None;
        }
        let displaced = self.file.clone().filter(|path| self.would_replace(game, path));
        self.fault = match &displaced {
            Some(path) if self.saving == Saving::OnFlush => {
                let taken = format!("something else has changed {}, so it is left alone", path.display());
                Some(Diagnostic::error(taken).because(Cause::WouldReplace))
            }
            _ => {
                self.file.take_if(|_| displaced.is_some());
                self.keep(game).err()
            }
        };
        let (from, to) = displaced.zip(self.file.clone()).filter(|_| self.fault.is_none())?;
        Some(Notice::Displaced { from, to })
    }

    fn keep(&mut self, game: &Game) -> Result<(), Diagnostic> {
        let is_automatic = self.saving == Saving::Always;
        if self.file.is_none() && is_automatic && (self.is_wanted || is_begun(game)) {
            let path = self.folder()?.add(game)?;
            self.adopt(&path);
            self.file = Some(path);
        }
        let Some(path) = self.file.clone() else { return Ok(()) };
        self.write(game, &path)?;
        if let Some(folder) = self.folder.as_ref().filter(|_| is_automatic) {
            folder.note(Latest { file: identity(&path), is_named: self.file == self.named, bots: self.bots.clone() });
        }
        Ok(())
    }

    /// Keeps a copy of a game that is about to lose moves, if it is being kept at all.
    pub fn set_aside(&self, game: &Game) -> Result<Option<PathBuf>, Diagnostic> {
        let path = self.file.as_ref().map(|_| self.folder()?.add(game)).transpose()?;
        path.iter().try_for_each(|path| record::save(game, path))?;
        Ok(path)
    }

    fn folder(&self) -> Result<&StateFolder, Diagnostic> {
        let homeless = || Diagnostic::error("there is no home folder to save the game in").because(Cause::File);
        self.folder.as_ref().ok_or_else(homeless)
    }
}

/// Whether anything has happened since the setup.
pub fn is_begun(game: &Game) -> bool {
    game.plies().len() > 1 || game.stopped.is_some()
}

fn contents(path: &Path) -> Option<Vec<u8>> {
    let file = path.metadata().ok()?;
    (file.is_file() && file.len() <= limits::RECORD_BYTES as u64).then(|| fs::read(path).ok()).flatten()
}

/// A pack may give its ruleset any name, and this one must lead into no other folder.
fn default_name(game: &Game) -> PathBuf {
    let name = &game.spec().name;
    let stem = if name.contains(['/', '\\', ':']) { disk::file_stem(name) } else { name.clone() };
    format!("{stem}.record").into()
}

/// Whether the record `new` is `old`, or goes on from it. A game that was given up does not go on.
fn is_stage_of(old: &str, new: &str) -> bool {
    fn lines(text: &str, keep: impl Fn(&str) -> bool) -> Vec<&str> {
        text.lines().map(str::trim).filter(|line| !line.is_empty() && keep(line)).collect()
    }
    let is_ending = |line: &str| line.starts_with("[Result ") || line.starts_with("[Termination ");
    let stays = |line: &str| !is_ending(line) && !line.starts_with("[Fingerprint ") && !line.starts_with("[Pack ");
    match old.lines().any(|line| line.starts_with("[Termination ")) {
        true => lines(old, stays) == lines(new, stays) && lines(old, is_ending) == lines(new, is_ending),
        false => lines(new, stays).starts_with(&lines(old, stays)),
    }
}
