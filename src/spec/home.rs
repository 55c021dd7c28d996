//! From the name of a game to where its ruleset lies.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::released;
use crate::diagnostic::{Cause, Diagnostic, prose};

pub(super) static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/rulesets");

/// The names of the built-in rulesets, in order.
pub fn built_in_names() -> Vec<String> {
    let games = BUILT_IN.dirs().filter(|folder| folder.contains(folder.path().join("game.yaml")));
    let mut names: Vec<_> = games.map(|folder| folder.path().to_string_lossy().into_owned()).collect();
    names.sort();
    names
}

/// Where a ruleset lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Home {
    BuiltIn(String),
    /// The path of its YAML file.
    File(PathBuf),
    /// The path of the pack that holds it.
    Pack(PathBuf),
}

impl Home {
    /// Looks for `game` among the built-ins and, as a path, from `folder`. A bare name that is both means
    /// the built-in if format 1 had it, and otherwise the user's own: a new game takes nobody's name.
    pub fn find(game: &str, folder: &Path) -> Result<Self, Diagnostic> {
        Self::find_among(&built_in_names(), game, folder, &[])
    }

    /// The base of the last of `variants`, each of which extends the next.
    pub(super) fn find_base(built_in: &[String], game: &str, variants: &[&Self]) -> Result<Self, Diagnostic> {
        match variants.last() {
            Some(Self::File(path)) => {
                Self::find_among(built_in, game, path.parent().unwrap_or(Path::new("")), variants)
            }
            _ => Ok(Self::BuiltIn(game.into())),
        }
    }

    fn find_among(built_in: &[String], game: &str, folder: &Path, variants: &[&Self]) -> Result<Self, Diagnostic> {
        let name = game.trim().to_lowercase().replace([' ', '_'], "-");
        if released::is_of_format_1(&name) {
            return Ok(Self::BuiltIn(name));
        }
        let written = [game.trim().to_owned(), game.trim().replace('\\', "/")];
        let candidates = written.iter().filter(|path| !path.is_empty()).flat_map(|path| {
            let (path, with) = (folder.join(path), |ending: &str| folder.join(format!("{path}.{ending}")));
            [path.join("game.yaml"), path.join("game.yml"), path, with("yaml"), with("yml")]
        });
        let mut own = candidates.filter(|path| path.is_file()).map(Self::File);
        if built_in.contains(&name) {
            return Ok(own.find(|own| !variants.iter().any(|it| it.is(own))).unwrap_or(Self::BuiltIn(name)));
        }
        if let Some(own) = own.next() {
            return Ok(own);
        }
        if !game.is_empty() && folder.join(game).is_dir() {
            let names = folder.join(game).read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
            let is_yaml = |name: &String| [".yaml", ".yml"].iter().any(|it| name.to_lowercase().contains(it));
            let help = match names.map(|name| name.to_string_lossy().into_owned()).filter(is_yaml).min() {
                Some(name) => format!("it holds {name}: rename that, or give its own path"),
                None => "name the ruleset's YAML file, or start one with `rulebox new`".into(),
            };
            let fault = Diagnostic::error(format!("the folder {game} holds no game.yaml"));
            return Err(fault.because(Cause::File).help(help));
        }
        let help = match prose::nearest(&name, built_in) {
            Some(name) => format!("did you mean `{name}`?"),
            None => "`rulebox list` shows the built-in games; give any other by the path of its folder or file".into(),
        };
        Err(Diagnostic::error(format!("there is no game `{game}`")).lacking(game).help(help))
    }

    /// The stem of a ruleset that is a file of its own, and not a folder's `game.yaml`.
    pub fn stem(&self) -> Option<String> {
        let (Self::File(path) | Self::Pack(path)) = self else { return None };
        path.file_stem().map(|stem| stem.to_string_lossy().into_owned()).filter(|stem| stem != "game")
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::BuiltIn(name) => name.clone(),
            Self::File(path) | Self::Pack(path) => self.stem().unwrap_or_else(|| {
                real(path).parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned()
            }),
        }
    }

    /// Whether both are one ruleset, by whatever paths.
    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(one), Self::File(other)) => real(one) == real(other),
            _ => self == other,
        }
    }
}

/// Where a path leads once its links are followed.
pub(super) fn real(path: &Path) -> PathBuf {
    Path::new(".").join(path).canonicalize().unwrap_or_else(|_| path.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::tests::folder;

    #[test]
    fn a_users_own_ruleset_beats_a_later_built_in_and_not_one_of_format_1() {
        let built_in = ["chess", "go", "draughts", "hex"].map(String::from);
        let own =
            folder(&[("chess/game.yaml", ""), ("go.yaml", ""), ("draughts/one.record", ""), ("hex/game.yaml", "")]);
        let file = |path| Home::File(own.path().join(path));
        let find = |game| Home::find_among(&built_in, game, own.path(), &[]).unwrap();
        assert_eq!([find("chess"), find("go")], [file("chess/game.yaml"), file("go.yaml")]);
        assert_eq!([find("draughts"), find("hex")], ["draughts", "hex"].map(|it| Home::BuiltIn(it.into())));

        let base = |game, variant: Home| Home::find_base(&built_in, game, &[&variant]).unwrap();
        assert_eq!(base("chess", file("go.yaml")), file("chess/game.yaml"));
        assert_eq!(base("chess", file("chess/game.yaml")), Home::BuiltIn("chess".into()));
        assert_eq!(base("go", file("go.yaml")), Home::BuiltIn("go".into()));
        assert_eq!(base("chess", Home::BuiltIn("go".into())), Home::BuiltIn("chess".into()));
    }
}
