//! Tells whether a ruleset's files have changed. It looks them up by path each time, so it misses no save that comes
//! during a reload, and follows a file, link or folder that is put in another's place.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::reload::check_editable;
use crate::diagnostic::{Diagnostic, Error, Source, limits};
use crate::game::Rules;
use crate::spec::Home;

const TEXTS: [&str; 4] = ["yaml", "yml", "rhai", "md"];
const SHEETS_AND_PICTURES: [&str; 11] =
    ["csv", "tsv", "xlsx", "ods", "png", "jpg", "jpeg", "gif", "webp", "avif", "svg"];

pub struct Watch {
    /// The YAML and script of each ruleset in the chain.
    sources: BTreeSet<PathBuf>,
    stamps: BTreeMap<PathBuf, Stamp>,
}

#[derive(PartialEq, Eq)]
struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
    /// Of a source. Two saves of one length may fall within a tick of the disk's clock.
    bytes: Option<Vec<u8>>,
}

impl Watch {
    pub fn new(rules: &Rules) -> Result<Self, Diagnostic> {
        check_editable(rules)?;
        let layers = rules.files().layers().filter(|layer| matches!(layer.home, Home::File(_)));
        let loaded: Vec<_> = layers.flat_map(|layer| layer.script.iter().chain([&layer.yaml])).collect();
        let sources = loaded.iter().map(|source| PathBuf::from(&source.name)).collect();
        let mut stamps = scan(&sources);
        let is_outdated = |source: &Source| {
            Source::read(Path::new(&source.name), limits::RULES_BYTES).is_ok_and(|now| now.text != source.text)
        };
        if loaded.iter().any(|source| is_outdated(source)) {
            // It was saved while it was being loaded.
            stamps.clear();
        }
        Ok(Self { sources, stamps })
    }

    /// Goes on with rules that have just been loaded, whose files may be others.
    pub fn follow(&mut self, rules: &Rules) -> Result<(), Diagnostic> {
        let next = Self::new(rules)?;
        if next.sources != self.sources {
            *self = next;
        }
        Ok(())
    }

    /// Also watches the files that a broken edit has brought in, since mending it may take a save there.
    pub fn include(&mut self, error: &Error) {
        let places = error.faults.iter().filter_map(|fault| fault.place.as_ref());
        let files = places.map(|place| PathBuf::from(&place.source.name)).filter(|path| path.is_file());
        let added: BTreeSet<PathBuf> = files.filter(|path| self.sources.insert(path.clone())).collect();
        for (path, stamp) in scan(&added) {
            if added.contains(&path) || !self.stamps.contains_key(&path) {
                self.stamps.insert(path, stamp);
            }
        }
    }

    /// Whether any file was saved, added or removed since this was last asked.
    pub fn has_changed(&mut self) -> bool {
        let before = std::mem::replace(&mut self.stamps, scan(&self.sources));
        before != self.stamps
    }
}

fn scan(sources: &BTreeSet<PathBuf>) -> BTreeMap<PathBuf, Stamp> {
    let stamp = |path: PathBuf| {
        let file = path.metadata().ok().filter(fs::Metadata::is_file)?;
        let is_read = sources.contains(&path) && file.len() <= limits::RULES_BYTES as u64;
        let bytes = is_read.then(|| fs::read(&path).ok()).flatten();
        Some((path, Stamp { modified: file.modified().ok(), length: file.len(), bytes }))
    };
    let mut stamps: BTreeMap<_, _> = sources.iter().cloned().filter_map(stamp).collect();
    let yamls = stamps.iter().filter(|(path, _)| !has_ending(path, &["rhai"]));
    let text = |stamp: &Stamp| Source::decode("", stamp.bytes.as_deref().unwrap_or_default());
    let others: BTreeSet<PathBuf> = yamls.flat_map(|(path, stamp)| companions(path, &text(stamp).text)).collect();
    stamps.extend(others.into_iter().filter(|path| !sources.contains(path)).filter_map(stamp));
    stamps
}

/// The files around a ruleset's YAML that it may use, whether it does so yet or not. Records, logs and an editor's
/// own files are none of them, or each move and keystroke would be a change.
fn companions(yaml: &Path, text: &str) -> Vec<PathBuf> {
    let entries = |folder: &Path| {
        let names = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten().map(|it| it.file_name());
        let is_shown = |name: &std::ffi::OsString| !name.to_string_lossy().starts_with(['.', '~', '#']);
        names.filter(is_shown).take(limits::WATCHED_ENTRIES).map(|name| folder.join(name)).collect::<BTreeSet<_>>()
    };
    let is_named = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_apart = |c: Option<char>| !c.is_some_and(|c| c.is_alphanumeric() || "-_.".contains(c));
        let is_word =
            |at: usize| is_apart(text[..at].chars().last()) && is_apart(text[at + name.len()..].chars().next());
        // A bare word is too likely to be just that.
        (path.is_dir() || path.extension().is_some()) && text.match_indices(&*name).any(|(at, _)| is_word(at))
    };
    // A ruleset that is a single file may lie among all of a user's folders.
    let has_own_folder = Home::File(yaml.to_owned()).stem().is_none();
    let (mut found, mut folders) = (Vec::new(), VecDeque::new());
    for path in entries(yaml.parent().unwrap_or(Path::new(""))) {
        let is_saved_game = has_ending(&path, &["record", "pack.yaml"]);
        if path.is_dir() {
            folders.extend((has_own_folder || is_named(&path)).then_some(path));
        } else if !is_saved_game
            && (has_ending(&path, &TEXTS) || has_ending(&path, &SHEETS_AND_PICTURES) || is_named(&path))
        {
            found.push(path);
        }
    }
    let mut budget = limits::WATCHED_ENTRIES;
    while let Some(folder) = folders.pop_front().filter(|_| budget > 0) {
        for path in entries(&folder) {
            budget = budget.saturating_sub(1);
            if path.is_dir() {
                folders.push_back(path);
            } else if has_ending(&path, &SHEETS_AND_PICTURES) || (!has_ending(&path, &["record"]) && is_named(&path)) {
                found.push(path);
            }
        }
    }
    found
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    endings.iter().any(|ending| name.strip_suffix(ending).is_some_and(|rest| rest.ends_with('.')))
}
