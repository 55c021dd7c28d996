//! Running the binary, and keeping snapshots.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    /// Standard output of a run that must succeed.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}\n{}", self.out, self.err);
        self.out
    }

    /// Standard error of a run that must be refused.
    #[track_caller]
    pub fn refused(self) -> String {
        assert_eq!(self.status, 1, "{}\n{}", self.out, self.err);
        self.err
    }
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Runs `rulebox` in the project's root, with no input.
pub fn rulebox(args: &[&str]) -> Run {
    rulebox_in(root(), args, "")
}

pub fn rulebox_in(folder: &Path, args: &[&str], input: &str) -> Run {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_rulebox"));
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    let output = command.current_dir(folder).args(args).env("NO_COLOR", "1").write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let run = Run { status: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) };
    assert!((0..=2).contains(&run.status) && !run.err.contains("panicked"), "{args:?} crashed: {}", run.err);
    run
}

/// Like [`rulebox_in`], for a command line with no spaces in its arguments, and no input.
pub fn typed(folder: impl AsRef<Path>, line: &str) -> Run {
    rulebox_in(folder.as_ref(), &line.split(' ').collect::<Vec<_>>(), "")
}

/// What a command that must succeed prints with `--json`.
#[track_caller]
pub fn json_of(folder: impl AsRef<Path>, line: &str) -> Value {
    serde_json::from_str(&typed(folder, &format!("{line} --json")).ok()).unwrap()
}

/// A temporary folder that holds these files.
pub fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// The entries of a folder of the project whose names end so, in order, as paths from the root.
pub fn files(folder: impl AsRef<Path>, ending: &str) -> Vec<PathBuf> {
    let names = root().join(&folder).read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let mut paths: Vec<_> =
        names.filter(|name| name.to_string_lossy().ends_with(ending)).map(|name| folder.as_ref().join(name)).collect();
    paths.sort();
    paths
}

/// A page as Chromium has it once its scripts have run.
pub fn dom(page: &Path) -> String {
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let mut browser = Command::new("chromium");
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--dump-dom"]);
    browser.args(["--disable-background-networking", "--disable-component-update"]);
    browser
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", page.with_file_name("profile").display()));
    String::from_utf8(browser.arg(page).output().unwrap().stdout).unwrap()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Holds `text` against `snapshots/GROUP/NAME.snap`.
#[track_caller]
pub fn snapshot(group: &str, name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(root().join("snapshots").join(group));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}
