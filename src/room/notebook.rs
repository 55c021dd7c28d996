//! One seat's record of a game that is being played at a real table. Nothing is dealt here: the seat says what it
//! sees, and all else stays unknown.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Cause, Diagnostic, Error, Source, limits};
use crate::disk;
use crate::game::{Detail, Game, Rules};
use crate::notation::{Reader, Written, texts};
use crate::record::{self, Record, Replay, RulesCache};
use crate::spec::Seat;
use crate::state::Viewer;

pub struct Notebook {
    rules: Rules,
    pub seat: Seat,
    pub file: PathBuf,
    /// The record as it grew, one piece for each line that was typed.
    pages: Vec<String>,
    /// What the file held when it was last read or written.
    saved: Option<String>,
}

/// What the seat has seen and not yet said.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// For each outcome of the source in the last move, whether the seat saw it.
    Outcomes(String, Vec<bool>),
    Learned(String),
}

impl Notebook {
    pub fn begin(rules: &Rules, seat: &str, file: &Path, overwrite: bool) -> Result<Self, Diagnostic> {
        let seat = rules.spec().find_seat(seat)?;
        if !overwrite && file.metadata().is_ok_and(|it| it.len() > 0) {
            let fault =
                Diagnostic::error(format!("{} already holds something", file.display())).because(Cause::WouldReplace);
            return Err(fault.help("go on from it with `--resume`, choose another name, or add `--overwrite`"));
        }
        let game = Game::new(rules, 0, Detail::Quiet, None)?;
        let pages = vec![record::start_notes(&game, seat, file)?];
        Ok(Self { rules: rules.clone(), seat, file: file.into(), pages, saved: None })
    }

    pub fn resume(file: &Path, seat: &str, instead: Option<&str>) -> Result<Self, Error> {
        let source = Source::read(file, limits::RECORD_BYTES)?;
        let records: Vec<Record> = Record::split(&source, &disk::folder_of(file))?.take(2).collect();
        let [record] = &records[..] else {
            return Err(Diagnostic::error(format!("{} holds more than one game", file.display())).into());
        };
        let rules = record.rules(instead, &mut RulesCache::default())?;
        let seat = rules.spec().find_seat(seat)?;
        let pages = record::notes_by_move(record, rules.spec(), seat)?;
        Ok(Self { rules, seat, file: file.into(), pages, saved: Some(source.text.clone()) })
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Replays the record, and hands its end to `look`.
    pub fn read<T>(&self, look: impl FnOnce(&Replay) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
        let source: Arc<Source> = Source::new(&self.file.display().to_string(), &self.pages.concat());
        let record = Record::split(&source, Path::new(""))?.next();
        let record = record.ok_or_else(|| Diagnostic::error("the record is empty"))?;
        let mut replay = Replay::start(&record, &self.rules, 0, Detail::Story)?;
        replay.weigh_unknowns()?;
        replay.finish()?;
        look(&replay)
    }

    /// The first thing that the seat must still say about the last move, but for those in `passed`.
    pub fn question(&self, replay: &Replay, passed: &[Question]) -> Option<Question> {
        let (spec, drawn) = (self.rules.spec(), replay.last_drawn());
        let unsaid = drawn.iter().filter(|(it, is_guessed)| *is_guessed && it.seen.contains(self.seat));
        let outcomes = unsaid.map(|(first, _)| {
            let all = drawn.iter().filter(|(it, _)| it.source == first.source);
            // Those up to the last that is written are on a line already, each as itself or as `?`.
            let written = all.clone().enumerate().filter(|(_, it)| !it.1).last().map_or(0, |(at, _)| at + 1);
            let seen = all.skip(written).map(|(it, _)| it.seen.contains(self.seat));
            Question::Outcomes(first.source.name(spec).into(), seen.collect())
        });
        let outcomes = outcomes.filter(|it| matches!(it, Question::Outcomes(_, seen) if seen.contains(&true)));
        let learned = replay.open_questions(Viewer::Seat(self.seat)).into_iter().map(Question::Learned);
        outcomes.chain(learned).find(|question| !passed.contains(question))
    }

    /// The line of the record that an answer makes. Fewer outcomes than were asked for will do for now.
    pub fn answer(question: &Question, typed: &str) -> Result<String, Diagnostic> {
        let (source, seen) = match question {
            Question::Learned(subject) => return Ok(format!("= {subject}: {typed}")),
            Question::Outcomes(source, seen) => (source, seen),
        };
        let mut words = typed.split([' ', ',']).filter(|word| !word.is_empty()).peekable();
        let outcomes: Vec<&str> = seen
            .iter()
            .map_while(|&is_seen| words.peek().copied().and_then(|_| if is_seen { words.next() } else { Some("?") }))
            .collect();
        match words.next() {
            Some(extra) => Err(Diagnostic::error(format!("`{extra}` is one too many")).because(Cause::Chance)),
            None => Ok(format!("* {source}: {}", outcomes.join(" "))),
        }
    }

    /// Adds a line and hands the record's new end to `look`; or, if nothing explains the line, changes nothing.
    pub fn add<T>(
        &mut self,
        line: &str,
        mover: Option<Seat>,
        look: impl FnOnce(&Self, &Replay) -> T,
    ) -> Result<T, Diagnostic> {
        let line = self.as_written(line, mover)?;
        self.pages.push(format!("{line}\n"));
        let looked = self.read(|replay| Ok(look(self, replay)));
        // The line is in front of whoever typed it, and is in no file.
        let is_in_record = |fault: &Diagnostic| {
            fault.place.as_ref().is_some_and(|it| it.source.name == self.file.display().to_string())
        };
        let looked = looked.map_err(|fault| {
            if is_in_record(&fault) { Diagnostic { notes: Vec::new(), ..fault }.at(None) } else { fault }
        });
        looked.inspect_err(|_| _ = self.pages.pop())
    }

    /// A move gets its seat, and another seat's secret move needs no more than its verb.
    fn as_written(&self, line: &str, mover: Option<Seat>) -> Result<String, Diagnostic> {
        let spec = self.rules.spec();
        let phrases = match Reader::line(spec, line)?.0 {
            Written::Moves(phrases) => phrases,
            Written::Tags(_) => {
                return Err(Diagnostic::error("a tag here would start another record").because(Cause::Syntax));
            }
            _ => return Ok(line.into()),
        };
        let ([phrase], Some(mover)) = (&phrases[..], mover) else { return Ok(line.into()) };
        let seat = if phrase.seat.is_none()
            && phrase.moves(spec).len() == 1
            && phrase.has_verb(spec)
            && line.starts_with(char::is_alphabetic)
        {
            format!("{}: ", spec.seat_name(mover))
        } else {
            String::new()
        };
        let secret = match texts(&phrase.words)[..] {
            [verb] if mover != self.seat && line.ends_with(verb) => {
                spec.find_action(verb).map(|it| spec.action(it)).filter(|it| it.secret)
            }
            _ => None,
        };
        Ok(format!("{seat}{line}{}", " ?".repeat(secret.map_or(0, |action| action.args.len()))))
    }

    pub fn last_lines(&self, count: usize) -> Vec<String> {
        let pages = self.pages[1..].iter().skip((self.pages.len() - 1).saturating_sub(count));
        pages.flat_map(|page| page.lines()).map(|line| crate::diagnostic::printable(line).into_owned()).collect()
    }

    /// Takes back the last lines that were typed.
    pub fn undo(&mut self, count: usize) -> Result<(), Diagnostic> {
        if self.pages.len() == 1 {
            return Err(Diagnostic::error("there is nothing to undo"));
        }
        self.pages.truncate(self.pages.len().saturating_sub(count).max(1));
        Ok(())
    }

    /// Leaves the file alone if something else has changed it.
    pub fn save(&mut self) -> Result<(), Diagnostic> {
        let now = Source::read(&self.file, limits::RECORD_BYTES).ok().filter(|_| self.file.is_file());
        if now.zip(self.saved.as_ref()).is_some_and(|(now, saved)| now.text != *saved) {
            let fault =
                Diagnostic::error(format!("something else has changed {}, so it is left alone", self.file.display()));
            return Err(fault.because(Cause::WouldReplace).help("`save FILE` keeps the record elsewhere"));
        }
        let text = self.pages.concat();
        disk::replace(&self.file, &text)?;
        self.saved = Some(Source::new("", &text).text.clone());
        Ok(())
    }

    /// Keeps the record in a new file from now on.
    pub fn save_as(&mut self, file: PathBuf) -> Result<(), Diagnostic> {
        disk::create(&file, self.pages.concat())?;
        (self.file, self.saved) = (file, None);
        Ok(())
    }
}
