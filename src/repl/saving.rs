//! Keeps the game on disk, and never writes over another.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Error, Source, limits};
use crate::game::{Detail, Game};
use crate::record::{self, Record, Replay, RulesCache};

/// Where history and autosaves are kept.
pub fn state_folder() -> Option<PathBuf> {
    let named = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let base = named("XDG_STATE_HOME").or_else(|| named("LOCALAPPDATA"));
    Some(base.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("rulebox"))
}

fn autosaves() -> Option<PathBuf> {
    Some(state_folder()?.join("games"))
}

/// The game that was last played in a terminal: where it is kept, and which bots played in it.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub struct Latest {
    pub file: PathBuf,
    /// The file was named with `--record`, and is no autosave.
    pub is_named: bool,
    /// Each as `SEAT=BOT`.
    pub bots: Vec<String>,
}

impl Latest {
    fn path() -> Option<PathBuf> {
        Some(state_folder()?.join("latest.json"))
    }

    pub fn read() -> Result<Self, Diagnostic> {
        let latest = Self::path().and_then(|path| serde_json::from_slice(&fs::read(path).ok()?).ok());
        latest.ok_or_else(|| Diagnostic::error("no game has been saved yet").help("name one: `--resume FILE`"))
    }

    /// The game itself is saved, so a failure here is no reason to interrupt it.
    pub(super) fn note(file: &Path, is_named: bool, bots: Vec<String>) {
        let latest = Self { file: identity(file), is_named, bots };
        let (Some(path), Ok(text)) = (Self::path(), serde_json::to_string(&latest)) else { return };
        if Self::read().ok() != Some(latest) {
            _ = path.parent().map(fs::create_dir_all);
            _ = crate::disk::replace(&path, &text);
        }
    }
}

/// A game at the end of its record.
pub struct Resumed {
    pub game: Game,
    pub warnings: Vec<Diagnostic>,
    /// The record's file, if the game holds all that the file does.
    pub file: Option<PathBuf>,
}

/// Goes on from the last record of a file. Under changed rules, that is as far as it stays legal.
pub fn resume(path: &Path, instead: Option<&str>, seed: u64, interpret: bool) -> Result<Resumed, Error> {
    let records = Record::open(path)?.enumerate().last();
    let (earlier, record) = records.ok_or_else(|| Diagnostic::error(format!("{} is empty", path.display())))?;
    let mut cache = RulesCache::default();
    let rules = record.rules(instead, &mut cache)?;
    let rules = if interpret { rules.interpreted() } else { rules };
    let mut warnings: Vec<Diagnostic> = record.remarks(&rules, &mut cache).collect();
    let may_stop = instead.is_some() || record.changed_rules(&rules).is_some();
    let mut replay = Replay::start(&record, &rules, seed, Detail::Story)?;
    let mut is_whole = earlier == 0;
    match replay.finish() {
        Err(fault) if may_stop => {
            let severity = crate::diagnostic::Severity::Warning;
            warnings.push(Diagnostic { severity, ..fault }.note("the game goes on from just before this"));
            is_whole = false;
        }
        Err(fault) => return Err(fault.note("to go on from before this, mend it or cut the record off here").into()),
        Ok(()) => {}
    }
    if earlier > 0 {
        warnings.push(Diagnostic::warning(format!("{} holds {} games; this is the last", path.display(), earlier + 1)));
    }
    replay.game.take_printed();
    Ok(Resumed { game: replay.game, warnings, file: is_whole.then(|| path.to_owned()) })
}

#[derive(Default)]
pub struct Keeper {
    /// Where the game is saved as it goes.
    pub file: Option<PathBuf>,
    /// Whether a game that has no file gets one in the state folder.
    pub automatic: bool,
    /// The files that hold this game, with what they held when last read or written.
    own: HashMap<PathBuf, Vec<u8>>,
}

impl Keeper {
    /// Starts on another game, and leaves the files of the last alone. `from` is the record that it came from.
    pub fn turn_to(&mut self, from: Option<&Path>) {
        self.own.clear();
        from.into_iter().for_each(|path| self.adopt(path));
        let is_autosave = |path: &&Path| identity(path).parent() == autosaves().map(|it| identity(&it)).as_deref();
        self.file = from.filter(|_| self.automatic).filter(is_autosave).map(Path::to_owned);
    }

    /// Takes what a file holds now to be this game's, to be replaced without asking.
    pub fn adopt(&mut self, path: &Path) {
        self.own.extend(path.is_file().then(|| fs::read(path).ok()).flatten().map(|bytes| (identity(path), bytes)));
    }

    /// Whether saving here would lose something that the game does not hold.
    pub fn would_replace(&self, game: &Game, path: &Path) -> bool {
        if !path.is_file()
            || self.own.get(&identity(path)).is_some_and(|ours| fs::read(path).is_ok_and(|it| it == *ours))
        {
            return false;
        }
        let Ok(old) = Source::read(path, limits::RECORD_BYTES) else { return true };
        let new = record::text(game, path.parent().unwrap_or(Path::new("")));
        let mut new = substance(&new);
        !substance(&old.text).all(|line| new.next() == Some(line))
    }

    pub fn save(&mut self, game: &Game, path: &Path) -> Result<(), Diagnostic> {
        record::save(game, path).inspect(|()| self.adopt(path))
    }

    /// Saves the game where it is kept, if anywhere. An autosave begins with the first move.
    pub fn keep(&mut self, game: &Game) -> Result<(), Diagnostic> {
        if let Some(path) = self.file.clone().filter(|path| self.would_replace(game, path)) {
            let taken = format!("something else has changed {}, so it is left alone", path.display());
            self.file = None;
            self.keep(game)?;
            return Err(Diagnostic::error(taken).note(self.whereabouts()));
        }
        if self.file.is_none() && self.automatic && game.plies().len() > 1 {
            self.file = Some(new_autosave(game)?);
        }
        self.file.clone().map_or(Ok(()), |path| self.save(game, &path))
    }

    /// Keeps a copy of a game that is about to lose moves, if it is being kept at all.
    pub fn set_aside(&self, game: &Game) -> Result<Option<PathBuf>, Diagnostic> {
        let path = self.file.as_ref().map(|_| new_autosave(game)).transpose()?;
        path.iter().try_for_each(|path| record::save(game, path))?;
        Ok(path)
    }

    fn whereabouts(&self) -> String {
        let saved = |path: &PathBuf| format!("this game is now saved in {}", path.display());
        self.file.as_ref().map_or("`save FILE` keeps this game".into(), saved)
    }
}

/// The lines of a record that stay as they are when its game goes on.
fn substance(text: &str) -> impl Iterator<Item = &str> {
    let changes =
        |line: &str| ["[Result ", "[Termination ", "[Fingerprint ", "[Pack "].iter().any(|it| line.starts_with(it));
    text.lines().map(str::trim).filter(move |line| !line.is_empty() && !changes(line))
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Claims a name that no other game has, even one that starts in the same second.
fn new_autosave(game: &Game) -> Result<PathBuf, Diagnostic> {
    let folder = autosaves().ok_or_else(|| Diagnostic::error("there is no home folder to save the game in"))?;
    let failed =
        |error: std::io::Error| Diagnostic::error(format!("cannot write in {}: {}", folder.display(), error.kind()));
    fs::create_dir_all(&folder).map_err(failed)?;
    let name: String = game.spec().name.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    let mut stamp = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    loop {
        let path = folder.join(format!("{name}-{stamp}.record"));
        match fs::File::create_new(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => stamp += 1,
            created => return created.map(|_| path).map_err(failed),
        }
    }
}
