//! Loading edited rules under a game in progress.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use notify_debouncer_mini::notify::{RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{DebounceEventResult, DebouncedEventBatch, Debouncer, new_debouncer};

use super::{Halt, Session};
use crate::diagnostic::{Diagnostic, Source, prose};
use crate::game::{Detail, Game, Rules};
use crate::record::{self, Record, Replay};
use crate::spec::Home;

/// Long enough for an editor to finish writing a file.
const SETTLING: Duration = Duration::from_millis(100);

pub type Watcher = Debouncer<RecommendedWatcher>;

/// Refuses rules that have no files to edit.
fn check_editable(rules: &Rules) -> Result<(), Diagnostic> {
    match &rules.files().top().home {
        Home::File(_) => Ok(()),
        Home::BuiltIn(name) => Err(Diagnostic::error(format!("{name} is built in, so its rules never change"))
            .help(format!("`rulebox new NAME --from {name}` makes a variant to edit"))),
        Home::Pack(path) => Err(Diagnostic::error(format!("these rules are the packed copy {}", path.display()))
            .help("to go on under the files that you edit, use `rulebox play --resume FILE --rules PATH`")),
    }
}

/// Calls `wake` whenever a file of the ruleset or of its bases is saved.
pub fn watch(rules: &Rules, wake: impl Fn() + Send + 'static) -> Result<Watcher, Diagnostic> {
    check_editable(rules)?;
    // Folders are watched, since many editors save by putting a new file in the old one's place.
    let layers = rules.files().layers().filter(|layer| matches!(layer.home, Home::File(_)));
    let files = layers.flat_map(|layer| layer.script.iter().chain([&layer.yaml]));
    let folder = |name: &str| Path::new(".").join(name).canonicalize().ok()?.parent().map(Path::to_owned);
    let folders: BTreeSet<PathBuf> = files.filter_map(|source| folder(&source.name)).collect();
    let entries = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
    let mut stamps: HashMap<PathBuf, _> = entries.map(|entry| (entry.path(), stamp(&entry.path()))).collect();
    let on_events = move |events: DebounceEventResult| {
        let Ok(DebouncedEventBatch::Events(events)) = events else {
            // Events were missed, and a save may be among them.
            return wake();
        };
        let paths = events.into_iter().map(|event| event.path).filter(|path| is_rules_file(path));
        // Reading a file is an event too.
        let changed = paths.filter(|path| stamps.insert(path.clone(), stamp(path)).flatten() != stamp(path));
        if changed.count() > 0 {
            wake();
        }
    };
    let failed = |error| Diagnostic::error(format!("cannot watch the rules: {error}")).help("use `reload` instead");
    let mut watcher = new_debouncer(SETTLING, on_events).map_err(failed)?;
    for folder in &folders {
        watcher.watcher().watch(folder, RecursiveMode::NonRecursive).map_err(failed)?;
    }
    Ok(watcher)
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())))
}

fn is_rules_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    [".yaml", ".yml", ".rhai"].iter().any(|ending| name.ends_with(ending)) && !name.ends_with(".pack.yaml")
}

impl Session {
    /// Replays the game under the rules as they now stand on disk. A broken edit changes nothing.
    pub(super) fn reload(&mut self) -> Result<(), Halt> {
        check_editable(self.game.rules())?;
        let text = self.uncut.clone().unwrap_or_else(|| record::text(&self.game, Path::new("")));
        let (game, stop) = self.replayed(&text).map_err(|halt| match halt {
            Halt::Refused(mut error) => {
                error
                    .faults
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.notes.push("the old rules stay in force".into()));
                Halt::Refused(error)
            }
            other => other,
        })?;
        let seating = self.options.seating(&game, self.seed)?;
        let moves = prose::counted(game.plies().last().map_or(0, |ply| ply.number), "move");
        match &stop {
            None => self.notice(format!("Reloaded the rules, and replayed {moves}.")),
            Some(why) => {
                self.notice(format!("Reloaded the rules, and replayed {moves}. {why}."));
                match self.uncut.is_none().then(|| self.keeper.set_aside(&self.game)) {
                    Some(Ok(Some(path))) => self.notice(format!("The whole game is kept in {}.", path.display())),
                    Some(Err(fault)) => self.warnings.push(fault.styled()),
                    _ => {}
                }
            }
        }
        self.replace_game(game, seating)?;
        self.uncut = stop.map(|_| text);
        Ok(())
    }

    /// The game under the reloaded rules, and why it ends early if it does.
    fn replayed(&self, text: &str) -> Result<(Game, Option<String>), Halt> {
        let rules = self.game.rules().reload()?;
        let source = Source::new("the game so far", text);
        let mut record = Record::split(&source, Path::new(""))?.next().ok_or(Halt::Quit)?;
        // The edit may well change who has won.
        record.tags.retain(|tag| tag.name != "Result");
        let cause = |fault: Diagnostic| match &fault.place {
            Some(place) if place.source.name != source.name => Err(fault),
            _ if self.has_secrets_to_keep() => Ok("the reason may be secret, and `--open` would give it".into()),
            _ => Ok(fault.message),
        };
        let mut replay = match Replay::start(&record, &rules, self.seed, Detail::Story) {
            Ok(replay) => replay,
            Err(fault) => {
                let why = format!("The setup has changed, so this is a new game: {}", cause(fault)?);
                return Ok((Game::new(&rules, self.seed, Detail::Story, None)?, Some(why)));
            }
        };
        let stop = match replay.finish() {
            Ok(()) if replay.game.to_move().is_some() => {
                replay.game.stopped.clone_from(&self.game.stopped);
                None
            }
            Ok(()) => None,
            Err(fault) => {
                let (next, why) = (self.game.plies().get(replay.game.plies().len()), cause(fault)?);
                let spec = self.game.spec();
                let told =
                    next.map(|ply| crate::scene::story(spec, ply, self.viewer(), crate::scene::Faces::Forgotten));
                let made = told.map_or("The next move".into(), |story| format!("`{}`", story[0]));
                Some(format!("{made} can no longer be played: {why}"))
            }
        };
        replay.game.take_printed();
        Ok((replay.game, stop))
    }
}
