//! The files that reports are written to.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::diagnostic::Diagnostic;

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
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
            || read.is_ok_and(|length| length == 0 || start == opening.as_bytes())
    }
}

/// Finds what is wrong with a path before the work is done.
pub fn check_output(path: &Path, output: Output) -> Result<(), Diagnostic> {
    let cause = match path.parent().filter(|folder| !Path::new(".").join(folder).is_dir()) {
        Some(folder) => format!("there is no folder {}", folder.display()),
        None if path.is_dir() => "it is a folder".into(),
        None if path.is_file() && !output.may_replace(path) => "it holds something other than a report".into(),
        None => return Ok(()),
    };
    Err(Diagnostic::error(format!("cannot write {}: {cause}", path.display())).help("give another name"))
}
