//! Loading edited rules under a game in progress.

use std::path::Path;

use super::request::Cut;
use super::secrets;
use crate::diagnostic::{Cause, Diagnostic, Error, Source};
use crate::game::{Detail, Game, Rules, Stopped};
use crate::record::{self, Record, Replay};
use crate::scene::{self, Faces};
use crate::spec::Home;
use crate::state::Viewer;

/// Refuses rules that have no files to edit.
pub fn check_editable(rules: &Rules) -> Result<(), Diagnostic> {
    match &rules.files().top().home {
        Home::File(_) => Ok(()),
        Home::BuiltIn(name) => Err(Diagnostic::error(format!("{name} is built in, so its rules never change"))
            .help(format!("`rulebox new NAME --from {name}` makes a variant to edit"))),
        Home::Pack(path) => Err(Diagnostic::error(format!("these rules are the packed copy {}", path.display()))
            .help("to go on under the files that you edit, use `rulebox play --resume FILE --rules PATH`")),
    }
}

/// All of a game that should outlast an edit of its rules.
#[derive(Clone)]
pub struct Backup {
    /// Its record, which runs on through the moves that were taken back.
    text: String,
    /// How many plies stand.
    length: usize,
    stopped: Option<Stopped>,
}

impl Backup {
    /// The game is left as it was.
    pub fn of(game: &mut Game) -> Result<Self, Diagnostic> {
        let (length, stopped) = (game.plies().len(), game.stopped.take());
        while game.redo().is_ok_and(|went_on| went_on) {}
        let text = record::text(game, Path::new(""));
        rewind(game, length)?;
        game.stopped.clone_from(&stopped);
        Ok(Self { text, length, stopped })
    }

    /// The game under the rules as they now stand on disk, and where it ends early if it does.
    pub fn replay(&self, old: &Game, seed: u64, viewer: Viewer) -> Result<(Game, Option<Cut>), Error> {
        let rules = old.rules().reload()?;
        let source = Source::new("the game so far", &self.text);
        let record = Record::split(&source, Path::new(""))?.next();
        let mut record = record.ok_or_else(|| Diagnostic::error("the game so far cannot be read"))?;
        // The edit may well change who has won.
        record.tags.retain(|tag| tag.name != "Result");
        // A fault that lies in the rules is a broken edit, and one in the record is a move that they now forbid.
        let reason = |fault: Diagnostic| match &fault.place {
            Some(place) if place.source.name != source.name => Err(fault.or_because(Cause::Script)),
            _ => Ok((!secrets::are_kept_from(old, viewer)).then_some(fault.message)),
        };
        let mut replay = match Replay::start(&record, &rules, seed, Detail::Story) {
            Ok(replay) => replay,
            Err(fault) => {
                let cut = Cut::Setup { why: reason(fault)? };
                return Ok((Game::new(&rules, seed, Detail::Story, None).map_err(Diagnostic::from)?, Some(cut)));
            }
        };
        let (finished, mut game) = (replay.finish(), replay.game);
        let cut = match finished {
            Err(fault) if game.plies().len() < self.length => {
                let next = old.plies().get(game.plies().len());
                let story = next.map(|ply| scene::story(old.spec(), ply, viewer, Faces::Forgotten));
                Some(Cut::Move { told: story.and_then(|lines| lines.into_iter().next()), why: reason(fault)? })
            }
            _ => None,
        };
        rewind(&mut game, self.length)?;
        if cut.is_none() && game.to_move().is_some() {
            game.stopped.clone_from(&self.stopped);
        }
        Ok((game, cut))
    }
}

fn rewind(game: &mut Game, length: usize) -> Result<(), Diagnostic> {
    if game.plies().len() > length {
        game.undo(game.plies().len() - length)?;
    }
    game.take_printed();
    Ok(())
}
