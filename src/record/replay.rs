//! Plays a record's transcript move by move, checking each line against the rules.

use std::collections::VecDeque;

use super::line::{Line, located};
use super::outcomes::{Outcomes, never_seen};
use super::transcript::{Content, Entry, Transcript};
use super::{Record, early_end};
use crate::diagnostic::{Diagnostic, prose};
use crate::game::{Detail, Edit, Game, PlayError, Rules, Stopped};
use crate::notation::{Phrase, Token, texts};
use crate::spec::{Seats, Spec};
use crate::state::{ChanceSource, Mismatch, Move};

pub struct Replay<'a> {
    record: &'a Record,
    pub game: Game,
    /// Those still to be begun.
    entries: VecDeque<Entry<'a>>,
    /// A line of several moves takes a step for each.
    begun: Option<Begun<'a>>,
}

/// What is left of a line of moves.
struct Begun<'a> {
    entry: Entry<'a>,
    moves: VecDeque<Phrase<'a>>,
    chance: Outcomes,
}

impl<'a> Replay<'a> {
    /// Sets the game up. `seed` deals what the record leaves unseen, if the game goes on.
    pub fn start(record: &'a Record, rules: &Rules, seed: u64, detail: Detail) -> Result<Self, Diagnostic> {
        let Transcript { setup, entries } = Transcript::of(record);
        let chance = Outcomes::of(&setup, entries.first(), rules.spec())?;
        let first = chance.places.first().cloned().or_else(|| entries.first().map(|entry| entry.line.place(&[])));
        let place = first.or_else(|| record.tags.last().map(|tag| tag.place.clone()));
        let mut game = Game::new(rules, seed, detail, Some(&chance.given))
            .map_err(|error| chance.explain(error, rules.spec(), "the setup", place))?;
        record.heading.iter().map(String::as_str).chain(setup.comments).for_each(|comment| game.comment(comment));
        game.tags = record.tags.iter().map(|tag| (tag.name.clone(), tag.value.clone())).collect();
        Ok(Self { record, game, entries: entries.into(), begun: None })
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
        if let Some(begun) = self.begun.take() {
            return self.play(begun, None).map(|()| true);
        }
        let Some(entry) = self.entries.pop_front().filter(|entry| !self.is_next_title(entry)) else {
            return self.check_result().map(|()| false);
        };
        match &entry.content {
            Content::Unreadable(fault) => return Err((**fault).clone()),
            Content::Edit(words) => self.edit(&entry, words)?,
            Content::Moves(phrases) => {
                let moves: VecDeque<_> = phrases.iter().flat_map(|phrase| phrase.moves(self.game.spec())).collect();
                // A fault in the move itself comes before one in the chance that follows it.
                let first = moves.front().map(|phrase| self.interpret(&entry, phrase)).transpose()?;
                let chance = Outcomes::of(&entry.sequel, self.entries.front(), self.game.spec())?;
                self.play(Begun { entry, moves, chance }, first)?;
            }
        }
        Ok(true)
    }

    /// Makes the next move of a line, which is `known` if it has been interpreted already.
    fn play(&mut self, mut begun: Begun<'a>, known: Option<Move>) -> Result<(), Diagnostic> {
        let Some(phrase) = begun.moves.pop_front() else { return Ok(()) };
        let made = known.map_or_else(|| self.interpret(&begun.entry, &phrase), Ok)?;
        let mut later = Outcomes::default();
        while let Err(error) = self.game.play(made, Some(&begun.chance.given)) {
            match error {
                PlayError::Chance(Mismatch::LeftOver { index, .. }) if !begun.moves.is_empty() => {
                    begun.chance.defer(index, &mut later);
                }
                error => {
                    let (spec, place) = (self.game.spec(), begun.entry.line.place(&phrase.words));
                    let who = self.game.to_move().map_or("", |seat| spec.seat_name(seat));
                    return Err(begun.chance.explain(error, spec, who, Some(place)));
                }
            }
        }
        begun.entry.sequel.comments.drain(..).for_each(|comment| self.game.comment(comment));
        self.begun = (!begun.moves.is_empty()).then_some(Begun { chance: later, ..begun });
        Ok(())
    }

    fn interpret(&mut self, entry: &Entry, phrase: &Phrase) -> Result<Move, Diagnostic> {
        let line = &entry.line;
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
            Err(fault) if self.may_be_next_title(entry) => {
                fault.note("if this is the title of the next record, put a blank line above it")
            }
            Err(fault) => fault,
        };
        Err(located(fault, Some(line.place(&phrase.words))))
    }

    fn edit(&mut self, entry: &Entry, words: &[Token]) -> Result<(), Diagnostic> {
        let place = entry.line.place(words);
        let edit = Edit::parse(self.game.spec(), &texts(words)).map_err(|fault| fault.at(place.clone()))?;
        let chance = Outcomes::of(&entry.sequel, self.entries.front(), self.game.spec())?;
        let done = self.game.edit(edit, Some(&chance.given));
        done.map_err(|error| chance.explain(error, self.game.spec(), "this edit", Some(place)))?;
        entry.sequel.comments.iter().for_each(|comment| self.game.comment(comment));
        Ok(())
    }

    /// Whether a line stands just above the next record's tags, and is nothing like a move.
    fn may_be_next_title(&self, entry: &Entry) -> bool {
        let first = entry.line.text.split([' ', ':']).find(|word| !word.is_empty()).unwrap_or_default();
        let spec = self.game.spec();
        let names = spec.actions.iter().map(|action| &action.name).chain(spec.seats.iter().map(|seat| &seat.name));
        entry.is_above_next_record
            && !first.starts_with(|c: char| c.is_ascii_digit() || c == '!')
            && prose::nearest(first, names).is_none()
    }

    /// Directly under the moves of an unfinished game, it could as well be a damaged move.
    fn is_next_title(&self, entry: &Entry) -> bool {
        let Line { source, start, .. } = entry.line;
        let stands_apart = source.text[..start].trim_end_matches([' ', '\t', '\n']).len() + 1 < start;
        self.may_be_next_title(entry) && (stands_apart || self.game.to_move().is_none())
    }

    fn check_result(&mut self) -> Result<(), Diagnostic> {
        let Some(tag) = self.record.tag("Result").filter(|tag| !tag.value.is_empty()) else { return Ok(()) };
        let spec = self.game.spec();
        let claimed = winners(&tag.value.to_lowercase(), spec)
            .map_err(|fault| fault.at(tag.place.clone()).note("a `Result` is the winning seats, `draw` or `*`"))?;
        let how = self.record.tag("Termination").map(|tag| tag.value.to_lowercase());
        let early = how.and_then(|words| Some((early_end(&words)?, words)));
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

/// None for a game that has not ended.
fn winners(result: &str, spec: &Spec) -> Result<Option<Seats>, Diagnostic> {
    match result {
        "*" => return Ok(None),
        "draw" => return Ok(Some(Seats::NONE)),
        _ => {}
    }
    let is_seat = |word: &str| spec.find_seat(word).is_ok();
    let names = result.split([' ', ',']).flat_map(|word| {
        let is_whole = is_seat(word);
        word.split(move |c| !is_whole && matches!(c, '&' | '+'))
    });
    let names = names.filter(|name| !name.is_empty() && (*name != "and" || is_seat(name)));
    names.map(|name| spec.find_seat(name)).collect::<Result<_, _>>().map(Some)
}
