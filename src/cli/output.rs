//! The files that reports are written to.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Cause, Diagnostic};
use crate::disk;

#[derive(Clone, Copy)]
pub enum Output {
    Page,
    Sheet,
}

impl Output {
    /// Whether replacing this file would lose nothing but an earlier report.
    fn may_replace(self, path: &Path) -> bool {
        let (extension, opening) = match self {
            Self::Page => ("html", "<!DOCTYPE html>"),
            Self::Sheet => ("csv", "game,"),
        };
        let mut start = Vec::new();
        let read = File::open(path).and_then(|file| file.take(opening.len() as u64).read_to_end(&mut start));
        // Of a link, it is the name at its other end that tells.
        disk::resolved(path).extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
            || read.is_ok_and(|length| length == 0 || start == opening.as_bytes())
    }
}

/// Finds what is wrong with a path before the work is done.
pub fn check_output(path: &Path, output: Output) -> Result<(), Diagnostic> {
    let (why, cause) = match path.parent().filter(|folder| !Path::new(".").join(folder).is_dir()) {
        Some(folder) => (format!("there is no folder {}", folder.display()), Cause::File),
        None if path.is_dir() => ("it is a folder".into(), Cause::File),
        None if path.is_file() && !output.may_replace(path) => {
            ("it holds something other than a report".into(), Cause::WouldReplace)
        }
        None => return disk::check_replaceable(path),
    };
    Err(refused(path, &why).because(cause))
}

/// Like [`check_output`], and also keeps each from replacing another, or a file that the command reads.
pub fn check_outputs(outputs: &[(&Path, Output)], inputs: &[PathBuf]) -> Result<(), Diagnostic> {
    for (index, &(path, output)) in outputs.iter().enumerate() {
        check_output(path, output)?;
        if outputs[..index].iter().any(|(other, _)| disk::is_same_file(path, other)) {
            return Err(refused(path, "`--csv` and `--html` both name it").because(Cause::WouldReplace));
        }
        if inputs.iter().any(|input| disk::is_same_file(path, input)) {
            return Err(refused(path, "this command also reads it").because(Cause::WouldReplace));
        }
    }
    Ok(())
}

fn refused(path: &Path, why: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot write {}: {why}", path.display())).help("give another name")
}
