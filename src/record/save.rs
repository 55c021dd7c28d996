//! Saves a record, with a copy of its rules beside it if they are not built in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::write::{pack_name, text_with_pack};
use crate::diagnostic::{Cause, Diagnostic, Source, limits};
use crate::disk;
use crate::game::{Game, Rules};
use crate::spec::{Files, Home, Seat};

/// Saves a game in place of whatever is at `path`.
pub fn save(game: &Game, path: &Path) -> Result<(), Diagnostic> {
    let folder = disk::folder_of(path);
    let pack = Pack::beside(&folder, game.rules())?;
    disk::replace(path, &text_with_pack(game, &folder, pack.as_ref().map(|pack| pack.name.clone())))?;
    // A pipe has nothing beside it.
    pack.filter(|_| path.is_file()).map_or(Ok(()), |pack| pack.write(&folder))
}

/// Saves a game over no other file, as [`disk::create_numbered`] does.
pub fn save_new(game: &Game, folder: &Path, stem: &str) -> Result<PathBuf, Diagnostic> {
    let pack = Pack::beside(folder, game.rules())?;
    let text = text_with_pack(game, folder, pack.as_ref().map(|pack| pack.name.clone()));
    let path = disk::create_numbered(folder, stem, "record", &text)?;
    pack.map_or(Ok(()), |pack| pack.write(folder)).map(|()| path)
}

/// Records that are gathered for one file.
pub struct Collection {
    path: PathBuf,
    folder: PathBuf,
    text: String,
    /// By the fingerprint of their rules.
    packs: Vec<(String, Option<Pack>)>,
}

impl Collection {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), folder: disk::folder_of(path), text: String::new(), packs: Vec::new() }
    }

    pub fn add(&mut self, game: &Game) -> Result<(), Diagnostic> {
        let pack = self.pack_name(game.rules())?;
        self.push(&text_with_pack(game, &self.folder, pack));
        Ok(())
    }

    /// As one seat's own record.
    pub fn add_as(&mut self, game: &Game, seat: Seat) -> Result<(), Diagnostic> {
        let pack = self.pack_name(game.rules())?;
        super::unknown::seat_text(game, seat, &self.folder, pack).map(|text| self.push(&text))
    }

    /// Writes only the copy of the rules, and gives its name.
    pub(super) fn write_pack(self, rules: &Rules) -> Result<Option<String>, Diagnostic> {
        let Some(pack) = Pack::beside(&self.folder, rules)? else { return Ok(None) };
        let name = pack.name.clone();
        pack.write(&self.folder).map(|()| Some(name))
    }

    pub fn add_customary(&mut self, game: &Game) -> Result<(), Diagnostic> {
        super::customary::customary_text(game, &self.folder).map(|text| self.push(&text))
    }

    fn push(&mut self, text: &str) {
        self.text.extend([if self.text.is_empty() { "" } else { "\n" }, text]);
    }

    fn pack_name(&mut self, rules: &Rules) -> Result<Option<String>, Diagnostic> {
        let (_, pack) = match self.packs.iter().position(|(it, _)| it == rules.fingerprint()) {
            Some(at) => &self.packs[at],
            None => &*self.packs.push_mut((rules.fingerprint().into(), Pack::beside(&self.folder, rules)?)),
        };
        Ok(pack.as_ref().map(|pack| pack.name.clone()))
    }

    /// With no record, no file is written. One that holds anything else is replaced only with `overwrite`.
    pub fn write(self, overwrite: bool) -> Result<(), Diagnostic> {
        if self.text.is_empty() {
            return Ok(());
        }
        let is_kept = |old: Arc<Source>| self.text.starts_with(&old.text);
        if !overwrite && self.path.is_file() && !Source::read(&self.path, limits::RECORD_BYTES).is_ok_and(is_kept) {
            let fault = Diagnostic::error(format!("{} already holds something else", self.path.display()));
            return Err(fault.because(Cause::WouldReplace).help("give another name, or add `--overwrite`"));
        }
        disk::replace(&self.path, &self.text)?;
        let packs = self.packs.into_iter().filter_map(|(_, pack)| pack);
        packs.filter(|_| self.path.is_file()).try_for_each(|pack| pack.write(&self.folder))
    }
}

/// The copy of the rules that a new record names.
struct Pack {
    name: String,
    /// None if it is there already.
    unwritten: Option<String>,
}

impl Pack {
    /// The first name that is free or holds these rules. A file with anything else in it is neither trusted nor
    /// replaced, unless it is this very pack cut short.
    fn beside(folder: &Path, rules: &Rules) -> Result<Option<Self>, Diagnostic> {
        let mut names = (1..).map_while(|attempt| pack_name(rules, attempt)).peekable();
        if names.peek().is_none() {
            return Ok(None);
        }
        let text = rules.files().light_pack(&rules.spec().looks.pictures)?;
        Ok(names.find_map(|name| {
            let path = folder.join(&name);
            let must_write = match path.symlink_metadata() {
                Err(_) => true,
                Ok(_) if !path.is_file() => return None,
                Ok(entry) => match Source::read(&path, limits::RECORD_BYTES).ok()? {
                    old if old.text == text || holds(&path, rules) => false,
                    old if entry.is_file() && text.starts_with(&old.text) => true,
                    _ => return None,
                },
            };
            Some(Self { name, unwritten: must_write.then(|| text.clone()) })
        }))
    }

    fn write(self, folder: &Path) -> Result<(), Diagnostic> {
        self.unwritten.map_or(Ok(()), |text| disk::replace(&folder.join(self.name), &text))
    }
}

/// Only today's fingerprint will do here, since two rulesets may share one of an older form.
fn holds(pack: &Path, rules: &Rules) -> bool {
    let files = Files::open(Home::File(pack.into()));
    files.is_ok_and(|files| matches!(files.top().home, Home::Pack(_)) && files.fingerprint() == rules.fingerprint())
}
