//! The user's own folder, with the autosaves and a note of the game last played.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::base_strategy::{BaseStrategy, Windows, Xdg};
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Cause, Diagnostic};
use crate::game::Game;
use crate::{disk, record};

#[derive(Clone, Debug)]
pub struct StateFolder(pub PathBuf);

/// The game that was last autosaved or recorded beside autosaves: where it is kept, and which bots played in it.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Latest {
    pub file: PathBuf,
    /// The file was named by the user, and is no autosave.
    pub is_named: bool,
    /// Each as `SEAT=BOT`.
    pub bots: Vec<String>,
}

impl StateFolder {
    /// None if the user has no home.
    pub fn find() -> Option<Self> {
        // Stored autosaves lie where these variables say, in this order, whatever the platform.
        let is_set = |name| std::env::var_os(name).is_some_and(|path| Path::new(&path).is_absolute());
        let base = match is_set("LOCALAPPDATA") && !is_set("XDG_STATE_HOME") {
            true => Windows::new().ok()?.cache_dir(),
            false => Xdg::new().ok()?.state_dir()?,
        };
        Some(Self(base.join("rulebox")))
    }

    pub fn latest(&self) -> Option<Latest> {
        serde_json::from_slice(&fs::read(self.0.join("latest.json")).ok()?).ok()
    }

    /// The game itself is saved, so a failure here is no reason to interrupt it.
    pub(super) fn note(&self, latest: Latest) {
        let Ok(text) = serde_json::to_string(&latest) else { return };
        if self.latest() != Some(latest) {
            let path = self.0.join("latest.json");
            _ = if path.exists() { disk::replace(&path, &text) } else { disk::create(&path, &text) };
        }
    }

    pub(super) fn holds(&self, file: &Path) -> bool {
        identity(file).parent() == Some(&identity(&self.0.join("games")))
    }

    /// Saves a game under a name that no other has, even one that starts in the same second.
    pub(super) fn add(&self, game: &Game) -> Result<PathBuf, Diagnostic> {
        let (folder, name) = (self.0.join("games"), disk::file_stem(&game.spec().name));
        let text = record::text(game, &folder);
        let mut stamp = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        loop {
            let path = folder.join(format!("{name}-{stamp}.record"));
            match disk::create(&path, &text) {
                Err(fault) if fault.cause == Cause::WouldReplace => stamp += 1,
                created => return created.map(|()| path),
            }
        }
    }
}

/// The same for every path to one file.
pub(super) fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
