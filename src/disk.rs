//! The one door through which files are written. A file appears whole or not at all, and a link is followed.

use std::fs;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::diagnostic::{Cause, Diagnostic};

/// As many links as Linux follows.
const LINKS: usize = 40;

/// Replaces a file, or leaves it as it was. The caller knows that what it holds may go.
pub fn replace(path: &Path, text: &str) -> Result<(), Diagnostic> {
    replace_with(path, |out| out.write_all(text.as_bytes()))
}

/// Like [`replace`], for content that is too large to hold.
pub fn replace_with(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostic> {
    let buffered = |file: &mut dyn Write| {
        let mut out = BufWriter::new(file);
        write(&mut out).and_then(|()| out.flush())
    };
    match path.metadata() {
        // A pipe or a device is written to, never replaced.
        Ok(old) if !old.is_file() => fs::File::create(path).and_then(|mut file| buffered(&mut file)),
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("the file is read-only")),
        _ => target(path).and_then(AtomicWriteFile::open).and_then(|mut file| {
            buffered(&mut file)?;
            file.commit()
        }),
    }
    .map_err(|error| unwritable(path, &error))
}

/// Writes a new file, with the folders above it. If the name is taken, the cause is [`Cause::WouldReplace`].
pub fn create(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let write = |target: PathBuf| {
        let folder = target.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder).map_err(|_| io::Error::other("its folder cannot be made"))?;
        let mut file = tempfile::Builder::new().prefix(".rulebox-").make_in(folder, |it| fs::File::create_new(it))?;
        file.as_file_mut().write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist_noclobber(&target).map(drop).map_err(|error| error.error)
    };
    target(path).and_then(write).map_err(|error| unwritable(path, &error))
}

/// Where a write to `path` lands. Unlike `canonicalize`, it follows a link to a file that is not there yet.
pub fn target(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..LINKS {
        let Ok(next) = path.read_link() else { return Ok(path) };
        path = path.parent().unwrap_or(&path).join(next);
    }
    Err(io::Error::other("its links go in a circle"))
}

/// A ruleset's own name as the start of a file's: whatever it holds, it leads into no other folder.
pub fn file_stem(name: &str) -> String {
    name.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect()
}

pub fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    let path = path.display();
    let why = match error.kind() {
        ErrorKind::AlreadyExists => {
            let fault = Diagnostic::error(format!("{path} is there already")).because(Cause::WouldReplace);
            return fault.help("remove it, or choose another name");
        }
        ErrorKind::NotFound => "its folder is not there".into(),
        ErrorKind::StorageFull => "the disk is full".into(),
        ErrorKind::Other => error.to_string(),
        kind => kind.to_string(),
    };
    Diagnostic::error(format!("cannot write {path}: {why}")).because(Cause::File)
}
