//! The one door through which files are written. A file appears whole or not at all, and a link is followed.

use std::fs;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::diagnostic::{Cause, Diagnostic};

/// As many links as Linux follows.
const LINKS: usize = 40;

/// Names tried for a file before giving up.
const ATTEMPTS: usize = 10_000;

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
    match is_special(path) {
        // A pipe or a device is written to, never replaced.
        true => fs::File::create(path).and_then(|mut file| buffered(&mut file)),
        false => begin(path).and_then(|mut file| {
            buffered(&mut file)?;
            file.commit()
        }),
    }
    .map_err(|error| unwritable(path, &error))
}

/// Like [`replace`], for a file that only its owner may read, where the platform can say so.
pub fn replace_private(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let mut options = AtomicWriteFile::options();
    #[cfg(unix)]
    {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        atomic_write_file::unix::OpenOptionsExt::preserve_mode(&mut options, false);
    }
    let write = |mut file: AtomicWriteFile| file.write_all(text.as_bytes()).and_then(|()| file.commit());
    target(path).and_then(|target| options.open(target)).and_then(write).map_err(|error| unwritable(path, &error))
}

/// Finds what would keep [`replace`] from starting, and changes nothing.
pub fn check_replaceable(path: &Path) -> Result<(), Diagnostic> {
    if is_special(path) {
        return Ok(());
    }
    begin(path).and_then(AtomicWriteFile::discard).map_err(|error| unwritable(path, &error))
}

fn begin(path: &Path) -> io::Result<AtomicWriteFile> {
    if path.metadata().is_ok_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("the file is read-only"));
    }
    AtomicWriteFile::open(target(path)?)
}

/// A pipe, a device or a folder.
fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|entry| !entry.is_file())
}

/// Writes a new file, with the folders above it. If the name is taken, the cause is [`Cause::WouldReplace`].
pub fn create(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    let write = |target: PathBuf| {
        let folder = target.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder).map_err(|_| io::Error::other("its folder cannot be made"))?;
        let mut file = tempfile::Builder::new().prefix(".rulebox-").make_in(folder, |it| fs::File::create_new(it))?;
        file.as_file_mut().write_all(content.as_ref())?;
        file.as_file().sync_all()?;
        file.persist_noclobber(&target).map(drop).map_err(|error| error.error)
    };
    target(path).and_then(write).map_err(|error| unwritable(path, &error))
}

/// Writes a new file under the first free name of `STEM.ENDING`, `STEM-2.ENDING` and so on, unless one of them
/// holds this text already. Nobody chose these names, so a link that has one is not written through.
pub fn create_numbered(folder: &Path, stem: &str, ending: &str, text: &str) -> Result<PathBuf, Diagnostic> {
    for attempt in 1..=ATTEMPTS {
        let path = folder.join(numbered(stem, attempt, ending));
        if path.symlink_metadata().is_err() {
            match create(&path, text) {
                Err(fault) if fault.cause == Cause::WouldReplace => {}
                created => return created.map(|()| path),
            }
        }
        let may_be_same = path.metadata().is_ok_and(|old| old.is_file() && old.len() == text.len() as u64);
        if may_be_same && fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            return Ok(path);
        }
    }
    Err(unwritable(&folder.join(numbered(stem, ATTEMPTS, ending)), &ErrorKind::AlreadyExists.into()))
}

/// The name for an attempt, counted from 1.
pub fn numbered(stem: &str, attempt: usize, ending: &str) -> String {
    if attempt == 1 { format!("{stem}.{ending}") } else { format!("{stem}-{attempt}.{ending}") }
}

/// Refuses a name that is taken by anything but an empty folder.
pub fn check_vacant(folder: &Path) -> Result<(), Diagnostic> {
    if folder.symlink_metadata().is_ok() && !folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(unwritable(folder, &ErrorKind::AlreadyExists.into()).help("choose another name"));
    }
    match folder.ancestors().skip(1).find(|above| above.exists()) {
        Some(above) if !above.is_dir() => Err(unwritable(folder, &io::Error::other("a file is in its way"))),
        _ => Ok(()),
    }
}

/// Fills a folder that is new or empty with all of these files, or with none.
pub fn create_all(folder: &Path, files: &[(&str, impl AsRef<[u8]>)]) -> Result<(), Diagnostic> {
    check_vacant(folder)?;
    let is_empty = folder.is_dir();
    for (done, (name, text)) in files.iter().enumerate() {
        let Err(fault) = create(&folder.join(name), text) else { continue };
        files[..done].iter().for_each(|(name, _)| _ = fs::remove_file(folder.join(name)));
        let made = files.iter().flat_map(|(name, _)| Path::new(name).ancestors().skip(1));
        made.filter(|inner| *inner != Path::new("")).for_each(|inner| _ = fs::remove_dir(folder.join(inner)));
        if !is_empty {
            _ = fs::remove_dir(folder);
        }
        return Err(fault);
    }
    Ok(())
}

/// Makes a folder, with those above it, unless it is there.
pub fn create_folder(folder: &Path) -> Result<(), Diagnostic> {
    fs::create_dir_all(folder).map_err(|error| {
        let why = match error.kind() {
            ErrorKind::AlreadyExists | ErrorKind::NotADirectory => "a file is in its way".into(),
            kind => kind.to_string(),
        };
        Diagnostic::error(format!("cannot make the folder {}: {why}", folder.display())).because(Cause::File)
    })
}

/// Whether replacing the one would replace the other.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let real = |path| target(path).map(|target| resolved(&target)).ok();
    !is_special(a) && real(a).is_some_and(|a| Some(a) == real(b))
}

/// The folder in which a file really lies, spelt as in `path` unless that is a link.
pub fn folder_of(path: &Path) -> PathBuf {
    let linked = (path.is_symlink() && !is_special(path)).then(|| target(path).ok()).flatten();
    linked.as_deref().unwrap_or(path).parent().unwrap_or(Path::new("")).into()
}

/// Like `canonicalize`, for a path whose end may be still to be made.
pub fn resolved(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let real = path.ancestors().find_map(|above| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?)));
    real.unwrap_or(path).components().collect()
}

/// Escapes the characters of a line of JSON that reading a file would tidy away, such as odd spaces and line ends.
pub fn exact_json(json: &str) -> String {
    let mut exact = String::with_capacity(json.len());
    for c in json.chars() {
        match c {
            ' '..='~' => exact.push(c),
            _ if c.is_alphanumeric() => exact.push(c),
            _ => exact.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
        }
    }
    exact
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
        ErrorKind::PermissionDenied => "you may not write there".into(),
        ErrorKind::IsADirectory => "it is a folder".into(),
        ErrorKind::StorageFull => "the disk is full".into(),
        ErrorKind::Other => error.to_string(),
        kind => kind.to_string(),
    };
    Diagnostic::error(format!("cannot write {path}: {why}")).because(Cause::File)
}
