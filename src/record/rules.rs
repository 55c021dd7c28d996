//! Finds the rules that a record was played by.

use std::path::{Path, PathBuf};

use super::{Record, Tag, options};
use crate::diagnostic::{Cause, Diagnostic, Error, Place};
use crate::game::Rules;
use crate::spec::format::FORMAT;
use crate::spec::{Files, Home, Settings};

/// The rules loaded last, since records that come together are mostly of one game.
#[derive(Default)]
pub struct RulesCache {
    loaded: Vec<((Home, Settings), Rules)>,
    /// The ruleset last held against a pack, and its fingerprint if it can be read.
    original: Option<(Home, Option<String>)>,
}

impl RulesCache {
    fn fingerprint(&mut self, home: Home) -> Option<&str> {
        self.original.take_if(|(known, _)| *known != home);
        let read = || (home.clone(), Files::open(home).ok().map(|files| files.fingerprint()));
        self.original.get_or_insert_with(read).1.as_deref()
    }
}

impl Record {
    /// The rules in `instead` if given; else the copy kept beside the record, if it is sound; else those that `Game` names.
    pub fn rules(&self, instead: Option<&str>, cache: &mut RulesCache) -> Result<Rules, Error> {
        self.check_heading()?;
        let is_stray = self.follows && self.body.is_empty() && self.is_published();
        if let Some(rules) = instead.filter(|_| !is_stray) {
            let place = self.tag("Game").map_or_else(|| self.place(), |game| game.place.clone());
            return self.load(Home::find(rules, Path::new(""))?, &place, cache);
        }
        let Some(game) = self.tag("Game") else {
            let names = self.tags.iter().map(|tag| &tag.name);
            let misspelt = crate::diagnostic::prose::nearest("Game", names).and_then(|name| self.tag(name));
            let place = misspelt.or(self.tags.first()).map(|tag| tag.place.clone());
            let help = match self.follows && misspelt.is_none() && self.body.is_empty() {
                true => "a tag below the moves starts another record: move it to the top",
                false => "add `[Game \"NAME\"]`, or name its game with `--rules`",
            };
            return Err(Diagnostic::error("this record has no `Game` tag")
                .because(Cause::Syntax)
                .at(place)
                .help(help)
                .into());
        };
        let packed = self.pack().map(|pack| self.load(Home::File(pack), &game.place, cache));
        let mut named = || self.load(self.home(game)?, &game.place, cache);
        match packed {
            None => named(),
            Some(Ok(packed)) if self.is_of(&packed) => Ok(packed),
            // The copy is damaged or of other rules, and the original may be known to be the right ones.
            Some(packed) => {
                named().ok().filter(|named| self.tag("Fingerprint").is_some() && self.is_of(named)).map_or(packed, Ok)
            }
        }
    }

    fn load(&self, home: Home, game: &Place, cache: &mut RulesCache) -> Result<Rules, Error> {
        let key = (home, self.settings()?);
        if let Some((_, rules)) = cache.loaded.iter().find(|(known, _)| *known == key) {
            return Ok(rules.clone());
        }
        let files = Files::open(key.0.clone()).map_err(|fault| Error::from(fault).or_at(game))?;
        let files = files.with_pictures_of(self.tag("Pack").and(self.tag("Game")).and_then(|tag| self.home(tag).ok()));
        let rules = Rules::load(files, &key.1).map_err(|error| self.blame(error, game))?;
        cache.loaded.truncate(15);
        cache.loaded.insert(0, (key, rules.clone()));
        Ok(rules)
    }

    fn home(&self, game: &Tag) -> Result<Home, Diagnostic> {
        let folders = self.folders.iter().map(PathBuf::as_path).chain([Path::new("")]);
        let mut faults = Vec::new();
        for folder in folders {
            match Home::find(&game.value, folder) {
                Ok(home) => return Ok(home),
                Err(fault) => faults.push(fault),
            }
        }
        Err(faults.swap_remove(0).at(game.place.clone()))
    }

    /// What a person should know before the record is played by `rules`.
    pub fn remarks(&self, rules: &Rules, cache: &mut RulesCache) -> impl Iterator<Item = Diagnostic> + use<> {
        [self.misspelt_tag(), self.changed_rules(rules), self.outdated_pack(rules, cache)].into_iter().flatten()
    }

    fn misspelt_tag(&self) -> Option<Diagnostic> {
        self.tags.iter().find_map(|tag| {
            let is_slip = |own: &&str| strsim::damerau_levenshtein(&own.to_lowercase(), &tag.name.to_lowercase()) == 1;
            let meant =
                ["Options", "Players", "Result"].into_iter().find(is_slip).filter(|own| self.tag(own).is_none())?;
            let warning = Diagnostic::warning(format!("the tag `{}` has no effect", tag.name));
            Some(warning.at(tag.place.clone()).help(format!("did you mean `{meant}`?")))
        })
    }

    /// Someone who has just edited the rules may expect a replay to show it.
    fn outdated_pack(&self, rules: &Rules, cache: &mut RulesCache) -> Option<Diagnostic> {
        let game = self.tag("Game").filter(|_| matches!(rules.files().top().home, Home::Pack(_)))?;
        let home = self.home(game).ok()?;
        let Home::File(path) = home.clone() else { return None };
        (cache.fingerprint(home)? != rules.files().fingerprint_as_written()).then(|| {
            let note = Diagnostic::remark("this game goes by the copy of its rules that was saved with it");
            note.help(format!("`--rules {}` uses them as they are now", path.display()))
        })
    }

    /// A warning, if the record was made under other rules than these.
    pub fn changed_rules(&self, rules: &Rules) -> Option<Diagnostic> {
        let tag = self.tag("Fingerprint").filter(|_| !self.is_of(rules))?;
        let warning = Diagnostic::warning("the rules have changed since this game was recorded").at(tag.place.clone());
        Some(warning.note("it is replayed as far as it stays legal"))
    }

    /// Whether it was made under these rules, as far as it says.
    fn is_of(&self, rules: &Rules) -> bool {
        let stored = self.tag("Fingerprint").map(|tag| tag.value.to_lowercase());
        stored.is_none_or(|stored| stored == rules.fingerprint() || rules.files().has_fingerprint(&stored))
    }

    /// Only the last part of the name counts, so that the tag leads into no other folder.
    fn pack(&self) -> Option<PathBuf> {
        let name = Path::new(&self.tag("Pack")?.value).file_name()?;
        self.folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file())
    }

    /// Refuses tags that cannot be read, and a format that this version cannot know.
    pub fn check_heading(&self) -> Result<(), Diagnostic> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let Some(tag) = self.tag("Format") else { return Ok(()) };
        let (message, help) = match tag.value.trim_end_matches(".0").parse::<i64>() {
            Ok(FORMAT) => return Ok(()),
            Ok(format) if format > FORMAT => (
                format!("this record is of format {format}, newer than the format {FORMAT} that this version reads"),
                "install a newer rulebox".into(),
            ),
            _ => (format!("there is no format `{}`", tag.value), format!("write `[Format \"{FORMAT}\"]`")),
        };
        Err(Diagnostic::error(message).at(tag.place.clone()).help(help))
    }

    pub fn settings(&self) -> Result<Settings, Diagnostic> {
        let refused =
            |tag: &Tag, message: String| Diagnostic::error(message).because(Cause::Syntax).at(tag.place.clone());
        let count = |tag: &Tag| {
            tag.value.parse().map_err(|_| refused(tag, format!("`{}` is not a number of players", tag.value)))
        };
        let players = self.tag("Players").filter(|tag| !tag.value.is_empty()).map(count).transpose()?;
        let pairs = self.tag("Options").map(|tag| options::read(&tag.value).map_err(|message| refused(tag, message)));
        Ok(Settings { players, set: pairs.transpose()?.unwrap_or_default() })
    }

    /// Points faults in the settings at the tag that holds them.
    fn blame(&self, mut error: Error, game: &Place) -> Error {
        for fault in &mut error.faults {
            if fault.place.as_ref().is_none_or(|place| place.source.name == Settings::SOURCE) {
                let tag = self.tag(if fault.cause == Cause::PlayerCount { "Players" } else { "Options" });
                fault.place = Some(tag.map_or(game, |tag| &tag.place).clone());
            }
        }
        error
    }
}
