//! One game with its seats and viewers. It knows no terminal, socket or thread.
//!
//! A front end sends a client's requests to [`Room::apply`], and draws what [`Room::update_for`] gives it. Since it has
//! no other way to the game, its secrets are kept and its moves are saved. Bots think outside the room, between
//! [`Room::bot_turn`] and [`Room::apply_bot_move`].

mod folder;
mod moves;
mod notebook;
mod reload;
mod request;
mod resume;
mod saving;
mod seating;
mod secrets;
#[cfg(feature = "serve")]
pub mod table;
#[cfg(test)]
mod tests;
mod thinking;
mod update;
mod watch;

use std::path::Path;

pub use folder::StateFolder;
pub use notebook::{Notebook, Question};
pub use request::{Answer, Chaining, Client, Cut, Notice, Refusal, Reply, Request, Revision};
pub use resume::Start;
pub use saving::Saving;
pub use thinking::{BotMove, BotTurn};
pub use update::Update;
pub use watch::Watch;

use crate::bots::BotSpec;
use crate::diagnostic::{Cause, Diagnostic, Error, Source};
use crate::game::{Edit, Game};
use crate::state::{Recall, Rng, Viewer};
use reload::Backup;
use saving::SaveFiles;
use seating::Seating;
use thinking::Hint;

/// What holds for every game in a room. Seats go by name, since another game or other rules may renumber them.
pub struct Options {
    pub bots: Vec<(String, BotSpec)>,
    /// The seats that the front end shows to someone. A game that lacks one is refused.
    pub viewed_seats: Vec<String>,
    /// Bots wait after so many moves in a row.
    pub max_moves: usize,
    pub allows_edits: bool,
    /// How much people are helped to remember.
    pub recall: Recall,
    /// Records are loaded to run on rhai alone.
    pub interpret: bool,
    pub saving: Saving,
    pub folder: Option<StateFolder>,
}

impl Options {
    /// Each as `SEAT=BOT`.
    pub fn bot_settings(&self) -> Vec<String> {
        self.bots.iter().map(|(seat, bot)| format!("{seat}={bot}")).collect()
    }

    fn seating(&self, game: &Game, seed: u64) -> Result<Seating, Diagnostic> {
        self.viewed_seats.iter().try_for_each(|seat| game.spec().find_seat(seat).map(drop))?;
        Seating::new(game, &self.bots, seed)
    }

    fn reseating(&self, game: &Game, seed: u64) -> Result<Seating, Diagnostic> {
        self.seating(game, seed).map_err(|fault| {
            Diagnostic { help: None, ..fault }.note("a bot plays that seat here, or the game is shown as it sees it")
        })
    }
}

pub struct Room {
    options: Options,
    game: Game,
    seed: u64,
    revision: Revision,
    seating: Seating,
    files: SaveFiles,
    /// The game from before a reload cut it short, so that mending the edit brings the rest back.
    uncut: Option<Backup>,
}

impl Room {
    /// The notices are the host's. Nothing is written before the first request or [`Self::flush`].
    pub fn open(start: Start, options: Options) -> Result<(Self, Vec<Notice>), Diagnostic> {
        let Start { mut game, seed, warnings, file } = start;
        let seating = options.seating(&game, seed)?;
        let mut files = SaveFiles::new(options.saving, options.folder.clone(), options.bot_settings());
        files.turn_to(file.as_deref());
        let mut notices: Vec<Notice> =
            warnings.into_iter().map(Notice::Warning).chain(script_warnings(&game)).collect();
        notices.extend(game.take_printed().into_iter().map(Notice::Printed));
        Ok((Self { options, game, seed, revision: 0, seating, files, uncut: None }, notices))
    }

    pub fn update_for(&self, viewer: Viewer) -> Update<'_> {
        let Self { game, seating, files, revision, .. } = self;
        Update { game, seating, files, viewer, recall: self.options.recall, revision: *revision }
    }

    /// What the script tells the seat to move, if the viewer may hear it. Unlike an update, this runs the script.
    pub fn prompt_for(&mut self, viewer: Viewer) -> Option<String> {
        self.update_for(viewer).legal()?;
        self.game.prompt()
    }

    /// Carries out a request that was made at `revision`. If saving then fails, [`Update::save_fault`] says why.
    pub fn apply(&mut self, client: Client, revision: Revision, request: Request) -> Result<Reply, Refusal> {
        if request.needs_host() && !client.is_host {
            return Err(Refusal::new(Cause::Forbidden, "only the host may do that"));
        }
        if revision != self.revision {
            return Err(Refusal::Stale);
        }
        let (client, mut notices) = (Client { seats: client.seats & self.seating.people, ..client }, Vec::new());
        let answer = self.carry_out(client, request, &mut notices).inspect_err(|_| _ = self.game.take_printed())?;
        let mut reply = self.settle(answer, notices);
        reply.notices.retain(|notice| client.is_host || matches!(notice, Notice::NotPlayed { .. }));
        Ok(reply)
    }

    /// The turn of a bot that is to move and has not been stopped.
    pub fn bot_turn(&mut self) -> Option<BotTurn> {
        let seat = self.seating.bot_to_move(&self.game).filter(|_| !self.seating.bots_wait)?;
        Some(BotTurn { problem: self.seating.lend(&self.game, seat)?, seat, revision: self.revision })
    }

    /// Makes a bot's move, unless the game has changed while it thought. If it was stopped or has failed, the bots wait.
    /// The reply is the host's.
    pub fn apply_bot_move(&mut self, BotMove { turn, choice }: BotMove) -> Result<Reply, Refusal> {
        if turn.revision != self.revision {
            return Err(Refusal::Stale);
        }
        self.seating.take_back(turn.seat, turn.problem);
        self.seating.bots_wait = true;
        let Some(made) = choice? else { return Ok(Reply { answer: Answer::Done, notices: Vec::new() }) };
        self.game.play(made, None)?;
        let streak = self.seating.streak + 1;
        let is_halted = streak >= self.options.max_moves && self.seating.bot_to_move(&self.game).is_some();
        (self.seating.streak, self.seating.bots_wait) = (streak, is_halted);
        Ok(self.settle(Answer::PLAYED, is_halted.then_some(Notice::BotsHalted(streak)).into_iter().collect()))
    }

    /// Saves whatever is not saved yet.
    pub fn flush(&mut self) -> Option<Notice> {
        self.files.flush(&self.game)
    }

    /// Follows everything that is carried out.
    fn settle(&mut self, answer: Answer, mut notices: Vec<Notice>) -> Reply {
        if matches!(answer, Answer::Played { .. } | Answer::Replaced | Answer::Reloaded) {
            self.uncut.take_if(|_| !matches!(answer, Answer::Reloaded));
            self.revision += 1;
            self.files.is_behind = true;
        }
        notices.extend(self.game.take_printed().into_iter().map(Notice::Printed));
        if self.files.saving == Saving::Always {
            notices.extend(self.flush());
        }
        Reply { answer, notices }
    }

    fn carry_out(&mut self, client: Client, request: Request, notices: &mut Vec<Notice>) -> Result<Answer, Refusal> {
        let (game, people, recall) = (&mut self.game, self.seating.people, self.options.recall);
        let (answer, do_bots_wait) = match request {
            Request::OnlyMove => (moves::play_only_move(game, client)?, false),
            Request::Line(text, chaining) => {
                (moves::Line { text: &text, chaining, client, recall }.play(game, notices)?, false)
            }
            Request::Resign => {
                game.resign(moves::resigner(game, client, people)?);
                (Answer::PLAYED, false)
            }
            Request::ResumeBots => (Answer::Done, false),
            Request::Undo(_) if game.stopped.is_some() => {
                game.stopped = None;
                notices.push(Notice::Reopened);
                (Answer::PLAYED, false)
            }
            Request::Undo(count) => {
                notices.push(moves::undo(game, people, count)?);
                (Answer::PLAYED, true)
            }
            Request::Redo(count) => (moves::redo(game, people, count).map(|()| Answer::PLAYED)?, people.is_empty()),
            Request::Edit { words, comment } => (self.edit(&words, comment.as_deref())?, false),
            Request::Hint(bot) => return self.hint(client, &bot).map(Answer::Hint),
            Request::Evaluate(snippet) => return self.evaluate(client, &snippet, notices),
            Request::Save { file, force } => return self.files.save(game, file, force).map(Answer::Saved),
            Request::Record { file, force } => return self.files.record_in(game, file, force).map(|()| Answer::Done),
            Request::Load { file, force } => return self.load(&file, force, notices),
            Request::New { seed, force } => {
                let start = Start::fresh(self.game.rules(), seed.unwrap_or_else(|| self.next_seed()))?;
                return self.turn_to(start, force, notices).inspect(|_| notices.push(Notice::NewGame));
            }
            Request::Reload => return self.reload(client.viewer, notices),
        };
        (self.seating.bots_wait, self.seating.streak) = (do_bots_wait, 0);
        Ok(answer)
    }

    fn edit(&mut self, words: &[String], comment: Option<&str>) -> Result<Answer, Refusal> {
        if !self.options.allows_edits {
            let fault = Diagnostic::error("only a referee may edit the position").because(Cause::Forbidden);
            return Err(fault.help("start with `--open`").into());
        }
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        self.game.edit(Edit::parse(self.game.spec(), &words)?, None).map_err(Diagnostic::from)?;
        comment.into_iter().for_each(|comment| self.game.comment(comment));
        Ok(Answer::PLAYED)
    }

    fn hint(&self, client: Client, bot: &BotSpec) -> Result<Box<Hint>, Refusal> {
        self.update_for(client.viewer).choices()?;
        Ok(Box::new(Hint(self.seating.adviser(bot, &self.game, moves::mover(&self.game)?))))
    }

    fn evaluate(&self, client: Client, snippet: &str, notices: &mut Vec<Notice>) -> Result<Answer, Refusal> {
        if secrets::are_kept_from(&self.game, client.viewer) {
            let fault = Diagnostic::error("`eval` could show any secret").because(Cause::Forbidden);
            return Err(fault.help("start with `--open`").into());
        }
        let tried = self.game.try_out(&Source::new("eval", snippet));
        let (value, printed) = tried.map_err(|fault| fault.or_because(Cause::Script))?;
        notices.extend(printed.into_iter().map(Notice::Printed));
        Ok(Answer::Value(value))
    }

    /// Seats the bots that the options now name. One that is thinking will find the game changed.
    fn reseat(&mut self) -> Result<(), Diagnostic> {
        self.seating = self.options.seating(&self.game, self.seed)?;
        self.files.bots = self.options.bot_settings();
        self.revision += 1;
        Ok(())
    }

    /// It follows from the last, so that one seed settles a whole sitting.
    fn next_seed(&self) -> u64 {
        Rng::new(self.seed, 1).next_u64()
    }

    fn load(&mut self, file: &Path, force: bool, notices: &mut Vec<Notice>) -> Result<Answer, Refusal> {
        // It may be this game's own file.
        notices.extend(self.flush());
        let with_ending = file.with_added_extension("record");
        let file = if !file.exists() && with_ending.exists() { &with_ending } else { file };
        if file == Path::new("-") {
            return Err(Diagnostic::error("standard input is being read for moves").help("name a file").into());
        }
        let start = Start::resume(file, None, self.next_seed(), self.options.interpret)?;
        self.turn_to(start, force, notices).inspect(|_| notices.push(Notice::Loaded(file.to_owned())))
    }

    /// Leaves this game for another. Its files stay as they are.
    fn turn_to(&mut self, start: Start, force: bool, notices: &mut Vec<Notice>) -> Result<Answer, Refusal> {
        let seating = self.options.reseating(&start.game, start.seed)?;
        notices.extend(self.flush());
        match &self.files.fault {
            _ if !saving::is_begun(&self.game) => {}
            Some(fault) if !force => return Err(Refusal::WouldLose(fault.message.clone())),
            Some(_) => {}
            None => notices.extend(self.files.file.clone().map(Notice::LastGameIn)),
        }
        self.files.turn_from(&self.game, start.file.as_deref());
        (self.game, self.seed, self.seating) = (start.game, start.seed, seating);
        notices.extend(script_warnings(&self.game).chain(start.warnings.into_iter().map(Notice::Warning)));
        Ok(Answer::Replaced)
    }

    fn reload(&mut self, viewer: Viewer, notices: &mut Vec<Notice>) -> Result<Answer, Refusal> {
        reload::check_editable(self.game.rules())?;
        self.replay(viewer, notices).map_err(|mut error| {
            error.faults.last_mut().into_iter().for_each(|last| last.notes.push("the old rules stay in force".into()));
            error.into()
        })
    }

    fn replay(&mut self, viewer: Viewer, notices: &mut Vec<Notice>) -> Result<Answer, Error> {
        let backup = self.uncut.clone().map_or_else(|| Backup::of(&mut self.game), Ok)?;
        let (game, cut) = backup.replay(&self.game, self.seed, viewer)?;
        let seating = self.options.reseating(&game, self.seed)?;
        let (is_cut, was_cut) = (cut.is_some(), self.uncut.is_some());
        notices.push(Notice::Reloaded { moves: game.plies().last().map_or(0, |ply| ply.number), cut });
        if is_cut && !was_cut && saving::is_begun(&self.game) {
            match self.files.set_aside(&self.game) {
                Ok(copy) => notices.extend(copy.map(Notice::WholeGameIn)),
                // No file holds the moves anyway.
                Err(fault) if self.files.fault.is_some() => notices.push(Notice::Warning(fault)),
                Err(fault) => return Err(fault.note("this edit cuts the game short, so a copy must be kept").into()),
            }
        }
        // A bot's move would take the place of those that can still come back.
        let bots_wait = (is_cut && saving::is_begun(&self.game)) || (self.seating.bots_wait && !was_cut);
        (self.game, self.seating, self.uncut) = (game, seating, is_cut.then_some(backup));
        self.seating.bots_wait = bots_wait;
        notices.extend(script_warnings(&self.game));
        Ok(Answer::Reloaded)
    }
}

fn script_warnings(game: &Game) -> impl Iterator<Item = Notice> {
    game.rules().script().warnings().cloned().map(Notice::Warning)
}
