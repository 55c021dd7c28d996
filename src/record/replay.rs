//! Plays a record move by move, checking each line against the rules.

use std::collections::VecDeque;

use super::Record;
use super::read::Line;
use crate::diagnostic::{Diagnostic, Place, prose};
use crate::game::{Detail, Edit, Game, PlayError, Rules, Stopped, Termination};
use crate::notation::{Phrase, Token, Written, texts};
use crate::spec::{Seats, Spec};
use crate::state::{ChanceSource, Given, Mismatch, Move};

pub struct Replay<'a> {
    record: &'a Record,
    lines: Lines<'a>,
    pub game: Game,
    /// The rest of a line of several moves, and the outcomes that they have not used.
    pending: VecDeque<(Line<'a>, Phrase<'a>)>,
    chance: Outcomes,
}

/// The lines still to be played.
struct Lines<'a> {
    record: &'a Record,
    next: usize,
}

/// What follows a move, up to the next.
#[derive(Default)]
struct Outcomes {
    given: Vec<Given>,
    places: Vec<Place>,
    comments: Vec<String>,
    /// The line that ended them, if it cannot be read.
    unreadable: Option<Diagnostic>,
}

impl<'a> Replay<'a> {
    /// Sets the game up. `seed` deals what the record leaves unseen, if the game goes on.
    pub fn start(record: &'a Record, rules: &Rules, seed: u64, detail: Detail) -> Result<Self, Diagnostic> {
        let mut lines = Lines { record, next: record.body.start };
        let chance = lines.outcomes(rules.spec())?;
        let first = chance.places.first().cloned().or_else(|| lines.peek().map(|line| line.place(&[])));
        let place = first.or_else(|| record.tags.last().map(|tag| tag.place.clone()));
        let mut game = Game::new(rules, seed, detail, Some(&chance.given))
            .map_err(|error| chance.explain(error, rules.spec(), "the setup", place))?;
        record.heading.iter().chain(&chance.comments).for_each(|comment| game.comment(comment));
        game.tags = record.tags.iter().map(|tag| (tag.name.clone(), tag.value.clone())).collect();
        Ok(Self { record, lines, game, pending: VecDeque::new(), chance: Outcomes::default() })
    }

    /// The game at the end of a record.
    pub fn whole(record: &'a Record, rules: &Rules, seed: u64, detail: Detail) -> Result<Game, Diagnostic> {
        let mut replay = Self::start(record, rules, seed, detail)?;
        replay.finish()?;
        Ok(replay.game)
    }

    /// Plays the rest of the record, as far as it is legal.
    pub fn finish(&mut self) -> Result<(), Diagnostic> {
        while self.step()? {}
        Ok(())
    }

    /// Plays the next move or edit. At the end it checks the `Result`, and gives false. After an error the
    /// game stands before the line that caused it.
    pub fn step(&mut self) -> Result<bool, Diagnostic> {
        if self.pending.is_empty() {
            let Some(line) = self.lines.take().filter(|line| !self.is_next_title(line)) else {
                return self.check_result().map(|()| false);
            };
            let (written, comment) = line.read()?;
            self.chance = Outcomes::default();
            self.chance.comments.extend(comment.map(str::to_owned));
            match written {
                Written::Moves(phrases) => {
                    self.pending.extend(phrases.iter().flat_map(|it| it.moves(self.game.spec())).map(|it| (line, it)));
                }
                Written::Edit(words) => return self.edit(&line, &words).map(|()| true),
                _ => {}
            }
            // A fault in the move itself comes before one in the chance that follows it.
            self.pending.front().cloned().map(|(line, phrase)| self.interpret(&line, &phrase)).transpose()?;
            self.gather()?;
        }
        let Some((line, phrase)) = self.pending.pop_front() else { return Ok(true) };
        let made = self.interpret(&line, &phrase)?;
        let mut later = Outcomes::default();
        loop {
            match self.game.play(made, Some(&self.chance.given)) {
                Ok(()) => break,
                Err(PlayError::Chance(Mismatch::LeftOver { index, .. })) if !self.pending.is_empty() => {
                    self.chance.defer(index, &mut later);
                }
                Err(error) => {
                    let who = self.game.to_move().map_or("", |seat| self.game.spec().seat_name(seat));
                    return Err(self.chance.explain(error, self.game.spec(), who, Some(line.place(&phrase.words))));
                }
            }
        }
        std::mem::replace(&mut self.chance, later).comments.iter().for_each(|comment| self.game.comment(comment));
        Ok(true)
    }

    fn gather(&mut self) -> Result<(), Diagnostic> {
        let mut chance = self.lines.outcomes(self.game.spec())?;
        chance.comments.splice(..0, self.chance.comments.drain(..));
        self.chance = chance;
        Ok(())
    }

    fn interpret(&mut self, line: &Line, phrase: &Phrase) -> Result<Move, Diagnostic> {
        phrase.check_seat(&self.game).map_err(|fault| {
            let (spec, named) = (self.game.spec(), phrase.seat.map(|seat| seat.text.to_lowercase()));
            let is_source = ChanceSource::all(spec).any(|source| Some(source.name(spec)) == named.as_deref());
            if is_source { fault.help("a line of chance starts with `*`") } else { fault }
                .at(line.place(phrase.seat.as_slice()))
        })?;
        if let Some(&unseen) = phrase.words.iter().find(|word| word.text == "?") {
            return Err(never_seen().at(line.place(&[unseen])));
        }
        let fault = match phrase.interpret(&mut self.game) {
            Ok(made) => return Ok(made),
            Err(fault) if self.may_be_next_title(line) => {
                fault.note("if this is the title of the next record, put a blank line above it")
            }
            Err(fault) => fault,
        };
        Err(located(fault, Some(line.place(&phrase.words))))
    }

    fn edit(&mut self, line: &Line, words: &[Token]) -> Result<(), Diagnostic> {
        let edit = Edit::parse(self.game.spec(), &texts(words)).map_err(|fault| fault.at(line.place(words)))?;
        self.gather()?;
        let done = self.game.edit(edit, Some(&self.chance.given));
        done.map_err(|error| self.chance.explain(error, self.game.spec(), "this edit", Some(line.place(words))))?;
        self.chance.comments.iter().for_each(|comment| self.game.comment(comment));
        Ok(())
    }

    /// Whether a line stands just above the next record's tags, and is nothing like a move.
    fn may_be_next_title(&self, line: &Line) -> bool {
        let first = line.text.split([' ', ':']).find(|word| !word.is_empty()).unwrap_or_default();
        let spec = self.game.spec();
        let names = spec.actions.iter().map(|action| &action.name).chain(spec.seats.iter().map(|seat| &seat.name));
        self.record.is_followed
            && line.source.text[line.start + line.text.len()..self.record.body.end].trim().is_empty()
            && !first.starts_with(|c: char| c.is_ascii_digit() || c == '!')
            && prose::nearest(first, names).is_none()
    }

    /// Directly under the moves of an unfinished game, it could as well be a damaged move.
    fn is_next_title(&self, line: &Line) -> bool {
        let stands_apart = line.source.text[..line.start].trim_end_matches([' ', '\t', '\n']).len() + 1 < line.start;
        self.may_be_next_title(line) && (stands_apart || self.game.to_move().is_none())
    }

    fn check_result(&mut self) -> Result<(), Diagnostic> {
        let Some(tag) = self.record.tag("Result").filter(|tag| !tag.value.is_empty()) else { return Ok(()) };
        let spec = self.game.spec();
        let claimed = match tag.value.to_lowercase().as_str() {
            "*" => None,
            "draw" => Some(Seats::NONE),
            seats => {
                let names = seats.split([' ', ',', '&', '+']).filter(|name| !name.is_empty());
                let names = names.filter(|name| *name != "and" || spec.find_seat(name).is_ok());
                let seats = names.map(|name| spec.find_seat(name)).collect::<Result<Seats, _>>();
                Some(seats.map_err(|fault| {
                    fault.at(tag.place.clone()).note("a `Result` is the winning seats, `draw` or `*`")
                })?)
            }
        };
        let how = self.record.tag("Termination").map(|tag| tag.value.to_lowercase());
        let ways = [("resign", Termination::Resigned), ("agree", Termination::Agreed)];
        let early = how.and_then(|words| Some((ways.iter().find(|(stem, _)| words.contains(stem))?.1, words)));
        match (claimed, self.game.winners(), early) {
            (claimed, actual, _) if claimed == actual => {}
            (Some(winners), None, Some((how, words))) => self.game.stopped = Some(Stopped { winners, how, words }),
            (_, actual, _) => {
                let fault = Diagnostic::error(format!(
                    "the tag says that {}, but {}",
                    spec.result(claimed),
                    spec.result(actual)
                ));
                let help = if actual.is_none() {
                    "if the players stopped early, add `[Termination \"resigned\"]`"
                } else {
                    "correct the tag"
                };
                return Err(fault.at(tag.place.clone()).help(help));
            }
        }
        Ok(())
    }
}

impl<'a> Lines<'a> {
    fn peek(&self) -> Option<Line<'a>> {
        Line::all(&self.record.source, self.next..self.record.body.end).next()
    }

    fn take(&mut self) -> Option<Line<'a>> {
        let line = self.peek()?;
        let rest = &line.source.text[line.start..self.record.body.end];
        self.next = rest.find('\n').map_or(self.record.body.end, |end| line.start + end + 1);
        Some(line)
    }

    /// Takes the chance, comments and blank lines up to the next move.
    fn outcomes(&mut self, spec: &Spec) -> Result<Outcomes, Diagnostic> {
        let mut chance = Outcomes::default();
        while let Some(line) = self.peek() {
            match if line.text.is_empty() { Ok((Written::Blank, None)) } else { line.read() } {
                Ok((Written::Blank, comment)) => chance.comments.extend(comment.map(str::to_owned)),
                Ok((Written::Chance { source, outcomes }, comment)) => {
                    chance.comments.extend(comment.map(str::to_owned));
                    chance.add(spec, &line, source, &outcomes)?;
                }
                other => {
                    chance.unreadable = other.err();
                    break;
                }
            }
            self.take();
        }
        Ok(chance)
    }
}

impl Outcomes {
    fn add(&mut self, spec: &Spec, line: &Line, name: Token, outcomes: &[Token]) -> Result<(), Diagnostic> {
        let (token, name) = (name, name.text.to_lowercase());
        let Some(source) = ChanceSource::all(spec).find(|source| source.name(spec) == name) else {
            let fault = Diagnostic::error(format!("there is no source of chance `{name}`")).at(line.place(&[token]));
            return Err(fault.suggest(&name, ChanceSource::all(spec).map(|source| source.name(spec))));
        };
        for &outcome in outcomes {
            let (place, text) = (line.place(&[outcome]), outcome.text.trim_end_matches('.'));
            let value = if text == "?" { Err(never_seen()) } else { source.read(spec, text) };
            self.given.push(Given { source, value: value.map_err(|fault| fault.at(place.clone()))? });
            self.places.push(place);
            if self.given.len() > crate::diagnostic::limits::SCRIPT_STEPS as usize {
                return Err(Diagnostic::error("no move uses so many outcomes").at(line.place(&[outcome])));
            }
        }
        Ok(())
    }

    /// Keeps an outcome, and those of its source that follow, for the next move of the same line.
    fn defer(&mut self, index: usize, later: &mut Self) {
        let source = self.given[index].source;
        let tail: Vec<_> = self.given.drain(index..).zip(self.places.drain(index..)).collect();
        for (given, place) in tail {
            let into = if given.source == source { &mut *later } else { &mut *self };
            into.given.push(given);
            into.places.push(place);
        }
    }

    /// `who` is the seat that moved, and `place` its move.
    fn explain(&self, error: PlayError, spec: &Spec, who: &str, place: Option<Place>) -> Diagnostic {
        let told = |index: usize| {
            let Given { source, value } = self.given[index];
            (source, source.name(spec), spec.spell(source.atom(spec), value), self.places[index].clone())
        };
        match error {
            PlayError::Script(fault) => located(*fault, place),
            PlayError::Chance(Mismatch::Missing { source, needed, given }) => {
                self.unreadable.clone().unwrap_or_else(|| {
                    let (name, said) = (
                        source.name(spec),
                        if given == 0 { "does not say what".into() } else { format!("gives only {given}") },
                    );
                    let help = format!("add a line `* {name}: ...` with {}", prose::counted(needed - given, "outcome"));
                    Diagnostic::error(format!("{who} draws {needed} from `{name}` here, and the record {said}"))
                        .at(place)
                        .help(help)
                })
            }
            PlayError::Chance(Mismatch::Impossible { index }) => match told(index) {
                (ChanceSource::Zone(_), name, value, place) => {
                    Diagnostic::error(format!("`{name}` has no {value} left to draw")).at(place)
                }
                (_, name, value, place) => Diagnostic::error(format!("`{name}` cannot come up {value}")).at(place),
            },
            PlayError::Chance(Mismatch::LeftOver { index, needed }) => {
                let (_, name, value, place) = told(index);
                let drawn = if needed == 0 { "nothing".into() } else { format!("only {needed}") };
                Diagnostic::error(format!("`{value}` is one outcome too many: {who} draws {drawn} from `{name}` here"))
                    .at(place)
                    .help("a piece is written when it is first drawn or seen, and not again until it is shuffled")
            }
        }
    }
}

/// A script's fault keeps its own place, and notes the line of the record.
fn located(fault: Diagnostic, place: Option<Place>) -> Diagnostic {
    match (&fault.place, place) {
        (Some(_), Some(place)) => fault.note(format!("while replaying {place}")),
        (None, place) => fault.at(place),
        _ => fault,
    }
}

fn never_seen() -> Diagnostic {
    Diagnostic::error("`?` stands for something that the writer never saw, and this version cannot replay that")
        .help("write down what it was, or anything that it could have been")
}
