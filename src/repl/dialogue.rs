//! Turns lines into requests to the room, and gives the bots their turns in between.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use super::commands::{self, Command};
use super::front::{Front, Halt};
use super::input::Input;
use super::sitting::Sitting;
use super::{help, messages};
use crate::diagnostic::{Cause, Diagnostic, Error, Severity, limits, printable};
use crate::notation::{Phrase, Reader, Written};
use crate::room::{Answer, Notice, Refusal, Reply, Request, Watch};
use crate::scene::text::{PLAIN, paint};

pub struct Dialogue<'a> {
    sitting: Sitting,
    front: Box<dyn Front>,
    stop: &'a AtomicBool,
    overwrite: bool,
    watch: Option<Watch>,
    wants_watch: bool,
    /// The screen no longer shows the game.
    is_stale: bool,
}

impl<'a> Dialogue<'a> {
    pub fn new(
        sitting: Sitting,
        front: Box<dyn Front>,
        stop: &'a AtomicBool,
        overwrite: bool,
        wants_watch: bool,
    ) -> Result<Self, Halt> {
        let watch = wants_watch.then(|| Watch::new(sitting.public().rules())).transpose()?;
        Ok(Self { sitting, front, stop, overwrite, watch, wants_watch, is_stale: true })
    }

    pub fn run(mut self, record: Option<PathBuf>) -> Result<(), Halt> {
        if let Some(file) = record {
            self.insist(|force| Request::Record { file: file.clone(), force })?;
        }
        let ended = self.converse();
        self.sitting.save();
        self.flush_warnings();
        match (ended, self.sitting.public().save_fault()) {
            (Err(halt @ (Halt::Refused(_) | Halt::Output(_))), _) => Err(halt),
            (_, Some(fault)) => {
                Err(Diagnostic::error(format!("the game is not saved: {}", fault.message)).because(Cause::File).into())
            }
            (_, None) => self.front.end(&self.sitting),
        }
    }

    fn converse(&mut self) -> Result<(), Halt> {
        self.front.begin(&mut self.sitting)?;
        self.front.follow(&mut self.sitting, &Answer::Replaced)?;
        loop {
            self.let_bots_play()?;
            if std::mem::take(&mut self.is_stale) {
                self.front.show(&mut self.sitting)?;
            }
            self.flush_warnings();
            if self.sitting.public().people().is_empty() && !self.front.is_attended() {
                return Ok(());
            }
            let input = self.front.read(&mut self.sitting, self.watch.as_mut())?;
            // A Ctrl-C from before this line is not meant for the bots that follow it.
            self.stop.store(false, Ordering::Relaxed);
            match input {
                Input::Line(line) => self.take(line.trim())?,
                Input::Changed => match self.reload() {
                    // No line asked for this, so no line is refused.
                    Err(Halt::Refused(error)) => self.front.warn(&error.styled()),
                    other => other?,
                },
                Input::Interrupted => self.front.warn("`quit` or Ctrl-D leaves."),
                Input::End => return Ok(()),
            }
        }
    }

    fn flush_warnings(&mut self) {
        self.sitting.messages.warnings.drain(..).for_each(|warning| self.front.warn(&warning));
    }

    fn let_bots_play(&mut self) -> Result<(), Halt> {
        while let Some(turn) = self.sitting.room.bot_turn() {
            self.front.show_bots_turn(&mut self.sitting)?;
            self.is_stale = true;
            match self.sitting.room.apply_bot_move(turn.think(self.stop)) {
                Ok(Reply { answer: Answer::Done, .. }) => self.sitting.messages.notices.push("Stopped.".into()),
                Ok(reply) => _ = self.receive(reply)?,
                Err(refusal) if self.front.is_attended() => {
                    self.sitting.messages.warnings.push(Error::from(refusal).styled());
                }
                Err(refusal) => return Err(refusal.into()),
            }
        }
        Ok(())
    }

    /// Carries out a line, or says why not.
    fn take(&mut self, line: &str) -> Result<(), Halt> {
        let command = match line.len() <= limits::LINE_BYTES {
            true => commands::read(line, self.sitting.public().spec()).map_err(Halt::from),
            false => Ok(None),
        };
        let done = command.and_then(|it| match it {
            Some(command) => self.obey(command).map(|()| true),
            None => self.play(line),
        });
        self.front.remember(line, matches!(done, Ok(true)));
        match done {
            Err(Halt::Refused(error)) => self.front.refuse(line, error),
            done => done.map(drop),
        }
    }

    /// Gives whether anyone may read the line again.
    fn play(&mut self, line: &str) -> Result<bool, Halt> {
        let cause = if line.len() > limits::LINE_BYTES { Cause::Limit } else { Cause::Syntax };
        let read = Reader::line(self.sitting.public().spec(), line);
        let (written, comment) = read.map_err(|it| Diagnostic::from(it).because(cause))?;
        let request = match written {
            Written::Blank if !line.is_empty() => return Ok(false),
            Written::Blank => return self.go_on().map(|()| false),
            Written::Edit(words) => {
                let words = words.iter().map(|word| word.text.to_owned()).collect();
                Request::Edit { words, comment: comment.map(str::to_owned) }
            }
            Written::Moves(phrases) => {
                self.check_for_commands(&phrases)?;
                Request::Line(line.into(), self.front.chaining())
            }
            _ => {
                let fault = Diagnostic::error("this line belongs in a record, and chance is dealt for you here");
                return Err(fault.because(Cause::Syntax).help("`load FILE` goes on from a record").into());
            }
        };
        Ok(!matches!(self.ask(request)?, Answer::Played { is_secret: true, .. }))
    }

    fn check_for_commands(&self, phrases: &[Phrase]) -> Result<(), Diagnostic> {
        let spec = self.sitting.public().spec();
        let moves = phrases.iter().flat_map(|phrase| phrase.moves(spec)).enumerate();
        // A move with no verb may happen to look like a command.
        let is_spelling = |word: &str| word.contains(char::is_numeric) || spec.find_kind(word).is_ok();
        let moves = moves.filter(|(_, it)| !it.words.first().is_some_and(|word| is_spelling(word.text)));
        let mut faults = moves.filter_map(|(at, it)| Some((at, commands::meant(it.words.first()?.text, spec)?)));
        match faults.next() {
            None => Ok(()),
            Some((0, fault)) => Err(fault),
            Some((_, it)) => {
                Err(Diagnostic { message: format!("{}, so none of this line was played", it.message), ..it })
            }
        }
    }

    /// An empty line lets the bots go on, or plays the only legal move.
    fn go_on(&mut self) -> Result<(), Halt> {
        let (public, is_attended) = (self.sitting.public(), self.front.is_attended());
        let request = public.person_to_move().map_or(Request::ResumeBots, |_| Request::OnlyMove);
        self.ask(request)?;
        self.is_stale |= is_attended;
        Ok(())
    }

    fn obey(&mut self, command: Command) -> Result<(), Halt> {
        let update = self.sitting.update();
        let answer = match command {
            Command::Help(word) => return self.front.say(&help::help(update.spec(), &word)?),
            Command::Rules => return self.front.say(&help::rules(update.rules())),
            Command::Moves => return self.front.say(&help::moves(update.spec(), update.choices()?)),
            Command::History(count) => {
                return self.front.say(&update.story(update.ply_count().saturating_sub(count), usize::MAX).concat());
            }
            Command::Show => {
                self.is_stale = true;
                return self.front.follow(&mut self.sitting, &Answer::Done);
            }
            Command::Reload => return self.reload(),
            Command::Quit => return Err(Halt::Quit),
            Command::Hint(bot) => self.ask(Request::Hint(bot))?,
            Command::Undo(count) => self.ask(Request::Undo(count))?,
            Command::Redo(count) => self.ask(Request::Redo(count))?,
            Command::Resign => self.ask(Request::Resign)?,
            Command::Eval(snippet) => self.ask(Request::Evaluate(snippet))?,
            Command::Save(file) => self.insist(|force| Request::Save { file: file.clone(), force })?,
            Command::Load(file) => self.insist(|force| Request::Load { file: file.clone(), force })?,
            Command::New(seed) => self.insist(|force| Request::New { seed, force })?,
        };
        let said = match answer {
            Answer::Saved(file) => paint(PLAIN, &format!("Saved in {}.", file.display())),
            Answer::Value(value) => printable(&value).into_owned(),
            Answer::Hint(hint) => match hint.think(self.stop)? {
                Some(made) => format!("Try `{}`.", made.spelt(self.sitting.public().spec())),
                None => "Stopped.".into(),
            },
            _ => return Ok(()),
        };
        self.flush_warnings();
        self.front.say(&[said])
    }

    fn reload(&mut self) -> Result<(), Halt> {
        // This reload takes in whatever has been saved so far.
        self.watch.iter_mut().for_each(|watch| _ = watch.has_changed());
        match (self.ask(Request::Reload), &mut self.watch) {
            (Err(Halt::Refused(error)), Some(watch)) => {
                watch.include(&error);
                Err(Halt::Refused(error))
            }
            // A program expects the bots to answer.
            (Ok(_), _) if !self.front.is_attended() => self.ask(Request::ResumeBots).map(drop),
            (done, _) => done.map(drop),
        }
    }

    fn send(&mut self, request: Request) -> Result<Reply, Refusal> {
        let (client, revision) = (self.front.client(&self.sitting, &request), self.sitting.public().revision);
        self.sitting.room.apply(client, revision, request)
    }

    fn ask(&mut self, request: Request) -> Result<Answer, Halt> {
        let reply = self.send(request)?;
        self.receive(reply)
    }

    /// Like [`Self::ask`], for a request that may cost a file or a game. It is forced if the user agrees to that.
    fn insist(&mut self, request: impl Fn(bool) -> Request) -> Result<Answer, Halt> {
        let refusal = match self.send(request(self.overwrite)) {
            Ok(reply) => return self.receive(reply),
            Err(refusal) => refusal,
        };
        let (question, declined, help) = match &refusal {
            Refusal::WouldReplace(file) => {
                let declined = format!("{} is left as it was", file.display());
                ("Replace it?", declined, "choose another name, or start with `--overwrite`")
            }
            Refusal::WouldLose(_) => {
                ("Leave it anyway?", "the game goes on".into(), "`save FILE` first, or start with `--overwrite`")
            }
            _ => return Err(refusal.into()),
        };
        let cost = messages::brief(&refusal.into());
        let fault = match self.front.confirm(&format!("{cost}. {question}"))? {
            Some(true) => return self.ask(request(true)),
            Some(false) => Diagnostic::error(declined),
            None => Diagnostic::error(cost).help(help),
        };
        Err(fault.because(Cause::WouldReplace).into())
    }

    fn receive(&mut self, Reply { answer, notices }: Reply) -> Result<Answer, Halt> {
        match answer {
            // What `eval` prints was asked for, and it is refused where there are secrets to keep.
            Answer::Value(_) => notices.into_iter().for_each(|notice| self.sitting.messages.add(notice)),
            _ => self.sitting.note(notices),
        }
        if matches!(answer, Answer::Replaced | Answer::Reloaded) && self.wants_watch {
            self.watch_again();
        }
        if matches!(answer, Answer::Played { .. } | Answer::Replaced | Answer::Reloaded) {
            self.is_stale = true;
            self.front.follow(&mut self.sitting, &answer)?;
        }
        Ok(answer)
    }

    /// The ruleset's files may be others now, or none.
    fn watch_again(&mut self) {
        let rules = self.sitting.public().rules();
        let watch = match self.watch.take() {
            Some(mut watch) => watch.follow(rules).map(|()| watch),
            None => Watch::new(rules),
        };
        match watch {
            Ok(watch) => self.watch = Some(watch),
            Err(fault) => {
                let warning = Diagnostic { severity: Severity::Warning, ..fault };
                self.sitting.messages.add(Notice::Warning(warning.note("`--watch` has nothing to watch in this game")));
            }
        }
    }
}
