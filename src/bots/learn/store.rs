//! Keeping what was learned: in this process, and in a folder if the program names one.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Course, Halt};
use crate::diagnostic::limits;
use crate::disk;
use crate::game::Rules;
use crate::spec::{Word, stable_hash};

/// Raise it with every change to what is learned, or to how that is stored.
const RECIPE: u32 = 4;
/// How many results are kept in memory. The oldest go first.
const IN_MEMORY: usize = 32;
const LARGEST_FILE: u64 = 64 << 20;
const ENDING: &str = "learned";

/// What a program gives the bots that learn in it. They are built far from the command line, in any thread.
pub struct Surroundings {
    pub cache: Option<PathBuf>,
    /// Hears what is being done, and what share of it is done. The last that it hears of each task is 1.
    pub progress: fn(&str, f64),
}

static SURROUNDINGS: OnceLock<Surroundings> = OnceLock::new();
static MEMORY: Mutex<Vec<(String, Arc<dyn Any + Send + Sync>)>> = Mutex::new(Vec::new());

/// Only the first call counts. With none, nothing is shown or written.
pub fn settle_in(surroundings: Surroundings) {
    _ = SURROUNDINGS.set(surroundings);
}

pub fn show(doing: &str, share: f64) {
    SURROUNDINGS.get().inspect(|it| (it.progress)(doing, share));
}

/// The result of `work`, which is done only if it is not kept.
pub fn recall<T: Serialize + DeserializeOwned + Send + Sync + 'static>(
    rules: &Rules,
    course: Course,
    part: &str,
    work: &dyn Fn() -> Result<T, Halt>,
) -> Result<Arc<T>, Halt> {
    let key = key(rules, course, part);
    // Held throughout, so that two bots do not both learn the same.
    let mut memory = MEMORY.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(kept) = memory.iter().find(|(known, _)| *known == key).and_then(|(_, it)| it.clone().downcast().ok()) {
        return Ok(kept);
    }
    let file = SURROUNDINGS.get().and_then(|it| it.cache.as_ref()).map(|folder| folder.join(format!("{key}.{ENDING}")));
    let stored = file.as_deref().and_then(|file| serde_json::from_str(&read(file, &key)?).ok());
    let result = Arc::new(match stored {
        Some(stored) => stored,
        None => work().inspect(|done| {
            // A cache that cannot be written costs only the wait.
            file.zip(serde_json::to_string(done).ok()).and_then(|(file, json)| write(&file, &key, &json));
        })?,
    });
    memory.push((key, result.clone()));
    let surplus = memory.len().saturating_sub(IN_MEMORY);
    memory.drain(..surplus);
    Ok(result)
}

fn key(rules: &Rules, course: Course, part: &str) -> String {
    let spec = rules.spec();
    // The fingerprint leaves out looks, but some of those are attributes, and take a place among the words.
    let words: Vec<_> = (0..spec.words.len()).map(|word| spec.words.text(Word::at(word))).collect();
    let attributes: Vec<_> = spec.attributes.iter().map(|it| (&it.name, &it.values)).collect();
    let values: Vec<Vec<_>> =
        spec.values.iter().map(|it| spec.zone_ids().map(|id| it.is_shown_in(id)).collect()).collect();
    let options: Vec<_> = spec.options.iter().map(|it| &it.chosen).collect();
    let is_option = |name: &String| spec.options.iter().any(|it| it.name == *name);
    let patches: Vec<_> = spec.settings.set.iter().filter(|(name, _)| !is_option(name)).collect();
    let content = (rules.fingerprint(), spec.seats.len(), options, patches, words, attributes, values);
    format!("{:016x}", stable_hash(&format!("{:?}", (env!("CARGO_PKG_VERSION"), RECIPE, content, course, part))))
}

/// The first line of a file, which tells whether the rest is whole and belongs under that name.
fn seal(key: &str, json: &str) -> String {
    format!("{key} {:016x}", stable_hash(json))
}

fn read(file: &Path, key: &str) -> Option<String> {
    file.metadata().ok().filter(|it| it.is_file() && it.len() <= LARGEST_FILE)?;
    let text = std::fs::read_to_string(file).ok()?;
    text.split_once('\n').filter(|(first, json)| *first == seal(key, json)).map(|(_, json)| json.into())
}

fn write(file: &Path, key: &str, json: &str) -> Option<()> {
    let folder = file.parent()?;
    disk::create_folder(folder).ok()?;
    // Whatever has this name is of no use, and a link or a pipe is not to be written through.
    _ = std::fs::remove_file(file);
    disk::replace(file, &format!("{}\n{json}", seal(key, json))).ok()?;
    let entries = folder.read_dir().ok()?.flatten().filter(|it| it.path().extension().is_some_and(|it| it == ENDING));
    let mut files: Vec<_> = entries.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.path()))).collect();
    files.sort();
    files.iter().rev().skip(limits::LEARNED_FILES).try_for_each(|(_, old)| std::fs::remove_file(old).ok())
}
