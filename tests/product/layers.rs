//! Holds the imports of `src/` to the table in `docs/architecture.md`.

use std::fs;
use std::path::Path;

use crate::support::root;

/// All the Rust at or under a path, but for tests.
fn code(path: &Path) -> String {
    match path.read_dir() {
        _ if path.file_stem().is_some_and(|name| name == "tests") => String::new(),
        Ok(entries) => entries.map(|entry| code(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|it| it == "rs") => {
            fs::read_to_string(path).unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()
        }
        Err(_) => String::new(),
    }
}

#[test]
fn imports_run_downward() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows =
        page.lines().skip_while(|line| !line.starts_with("| module")).skip(2).map_while(|it| it.split('|').nth(1));
    let layers: Vec<Vec<&str>> = rows.map(|row| row.split('`').skip(1).step_by(2).collect()).collect();
    let mut known = vec!["build", "lib", "main", "manual"];
    for (depth, module) in layers.iter().enumerate().flat_map(|(depth, row)| row.iter().map(move |it| (depth, it))) {
        let path = root().join("src").join(module);
        let code = code(&if path.exists() { path } else { path.with_extension("rs") });
        for higher in layers[..depth].concat() {
            assert!(!code.contains(&format!("crate::{higher}:")), "{module} imports {higher}");
        }
        known.push(module);
    }
    for entry in root().join("src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        assert!(known.contains(&path.file_stem().unwrap().to_str().unwrap()), "{path:?} is in no layer");
    }
}
