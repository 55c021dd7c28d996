//! Saves a record, with a copy of its rules beside it if they are not built in.

use std::path::{Path, PathBuf};

use super::write::{pack_name, text_with_pack};
use crate::diagnostic::{Diagnostic, Source, limits};
use crate::disk;
use crate::game::{Game, Rules};
use crate::spec::{Files, Home};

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
        let text = rules.files().pack()?;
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
