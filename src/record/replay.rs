//! Plays a record's transcript move by move, checking each line against the rules.

use std::collections::VecDeque;

use super::line::located;
use super::outcomes::{Outcomes, never_seen};
use super::result::Claim;
use super::transcript::{Content, Entry, Transcript};
use super::unknown::{self, Steps, Unknowns};
use super::{Record, start};
use crate::diagnostic::{Cause, Diagnostic};
use crate::game::{Detail, Edit, Game, PlayError, Rules};
use crate::notation::{self, Leeway, Phrase, Token, texts};
use crate::spec::Seat;
use crate::state::{Chance, ChanceSource, Mismatch, Move};

pub struct Replay<'a> {
    pub(super) record: &'a Record,
    pub game: Game,
    /// Those still to be begun.
    entries: VecDeque<Entry<'a>>,
    /// A line of several moves takes a step for each.
    begun: Option<Begun<'a>>,
    /// The result that stands after the moves, once it has been met.
    closing: Option<Claim>,
    /// It takes the place of the entries, in a record that leaves anything unknown.
    pub(super) unknowns: Option<Unknowns<'a>>,
    /// None unless something had to be guessed.
    pub(super) witnesses: Option<Vec<Seat>>,
}

/// What is left of a line of moves.
struct Begun<'a> {
    entry: Entry<'a>,
    moves: VecDeque<Phrase<'a>>,
    /// None until its first move has been read.
    chance: Option<Outcomes>,
}

impl<'a> Replay<'a> {
    /// Sets the game up. `seed` deals what the record leaves unseen, and guesses what it leaves unknown.
    pub fn start(record: &'a Record, rules: &Rules, seed: u64, detail: Detail) -> Result<Self, Diagnostic> {
        record.check_variant(rules.spec())?;
        let (layout, layout_tag) = record.layout(rules.spec())?.unzip();
        let transcript = Transcript::of(record, rules.spec());
        if unknown::has_unknowns(record, &transcript, rules.spec()) {
            return Self::guess(record, Steps::of(record, transcript, layout, rules.spec())?, rules, seed);
        }
        let Transcript { setup, entries } = transcript;
        let chance = Outcomes::of(&setup, entries.first(), rules.spec())?;
        let first = chance.places.first().cloned().or_else(|| entries.first().map(|entry| entry.line.place(&[])));
        let place = first.or_else(|| record.tags.last().map(|tag| tag.place.clone()));
        let mut game = Game::unstarted(rules, Chance::seeded(seed, rules.spec()), detail);
        game.start_from(layout);
        game.set_up(Some(&chance.given)).map_err(|error| match (error, layout_tag) {
            (PlayError::Script(fault), Some(tag)) => start::unreadable(tag, *fault),
            (error, _) => chance.explain(error, rules.spec(), "the setup", place),
        })?;
        record.heading.iter().map(String::as_str).chain(setup.comments).for_each(|comment| game.comment(comment));
        game.tags = record.tags.iter().map(|tag| (tag.name.clone(), tag.value.clone())).collect();
        Ok(Self { record, game, entries: entries.into(), begun: None, closing: None, unknowns: None, witnesses: None })
    }

    fn guess(record: &'a Record, steps: Steps<'a>, rules: &Rules, seed: u64) -> Result<Self, Diagnostic> {
        let (unknowns, mut game) = Unknowns::explain(steps, rules, seed)?;
        // The game is whole, and if it is saved it is no longer one seat's.
        let is_kept =
            |name: &str| ![unknown::CHANCE_TAG, unknown::SEAT_TAG].iter().any(|it| it.eq_ignore_ascii_case(name));
        game.tags = record
            .tags
            .iter()
            .filter(|tag| is_kept(&tag.name))
            .map(|tag| (tag.name.clone(), tag.value.clone()))
            .collect();
        let (witnesses, entries) = (unknowns.are_any().then(|| unknowns.witnesses(rules)), VecDeque::new());
        Ok(Self { record, game, entries, begun: None, closing: None, unknowns: Some(unknowns), witnesses })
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
        if let Some(unknowns) = &mut self.unknowns {
            return unknowns.step(&mut self.game);
        }
        loop {
            let has_played = match self.begun.take() {
                Some(begun) => self.play(begun)?,
                None => match self.entries.pop_front() {
                    Some(entry) if !self.is_next_title(&entry) => self.begin(entry)?,
                    _ => return self.check_result().map(|()| false),
                },
            };
            if has_played {
                return Ok(true);
            }
        }
    }

    /// Gives whether it has made a step, and not only got ready to.
    fn begin(&mut self, entry: Entry<'a>) -> Result<bool, Diagnostic> {
        match &entry.content {
            Content::Unreadable(fault) => Err((**fault).clone()),
            Content::Edit(words) => self.edit(&entry, words).map(|()| true),
            Content::Moves(phrases) => {
                let moves = phrases.iter().flat_map(|phrase| phrase.moves(self.game.spec())).collect();
                self.begun = Some(Begun { entry, moves, chance: None });
                Ok(false)
            }
        }
    }

    /// Makes the next move of a line. False if it holds no more.
    fn play(&mut self, mut begun: Begun<'a>) -> Result<bool, Diagnostic> {
        let (line, rules) = (begun.entry.line, self.game.rules().clone());
        let Some(phrase) = begun.moves.front_mut() else { return self.close(begun).map(|()| false) };
        let place = line.place(phrase.next_words(rules.spec()));
        if self.closing.is_some() {
            let fault = Diagnostic::error("this comes after the game's result").because(Cause::GameOver);
            return Err(fault.at(place).help("if another game starts here, give it a tag such as `[Round \"2\"]`"));
        }
        if notation::score(place.text()).is_some() && !phrase.starts_with_move(&mut self.game) {
            self.closing = Some(Claim::read(place.text(), place.clone(), rules.spec())?);
            phrase.skip_word();
            begun.moves.pop_front_if(|phrase| phrase.rest().is_empty());
            self.begun = Some(begun);
            return Ok(false);
        }
        let before = phrase.rest().first().copied();
        let made = self.interpret(&begun.entry, phrase)?;
        let is_forced = phrase.rest().first().copied() == before;
        if phrase.is_followed_by_comment(&mut self.game, made)? {
            begun.moves.clear();
        }
        begun.moves.pop_front_if(|phrase| phrase.rest().is_empty());
        // A fault in the move itself comes before one in the chance that follows it.
        let mut chance = self.chance_of(&mut begun)?;
        let mut later = Outcomes::default();
        while let Err(error) = self.game.play(made, Some(&chance.given)) {
            match error {
                PlayError::Chance(Mismatch::LeftOver { index, .. }) if !begun.moves.is_empty() => {
                    chance.defer(index, &mut later);
                }
                error => {
                    let who = self.game.to_move().map_or("", |seat| rules.spec().seat_name(seat));
                    return Err(chance.explain(error, rules.spec(), who, Some(place)));
                }
            }
        }
        if !is_forced {
            begun.entry.sequel.comments.drain(..).for_each(|comment| self.game.comment(comment));
        }
        self.begun = (!begun.moves.is_empty()).then_some(Begun { chance: Some(later), ..begun });
        Ok(true)
    }

    fn chance_of(&self, begun: &mut Begun) -> Result<Outcomes, Diagnostic> {
        let read = || Outcomes::of(&begun.entry.sequel, self.entries.front(), self.game.spec());
        begun.chance.take().map_or_else(read, Ok)
    }

    /// Ends a line whose last word was no move, and so took no chance.
    fn close(&mut self, mut begun: Begun) -> Result<(), Diagnostic> {
        if let Some(place) = self.chance_of(&mut begun)?.places.first() {
            return Err(Diagnostic::error("no move draws this outcome").because(Cause::Chance).at(place.clone()));
        }
        begun.entry.sequel.comments.iter().for_each(|comment| self.game.comment(comment));
        Ok(())
    }

    fn interpret(&mut self, entry: &Entry, phrase: &mut Phrase) -> Result<Move, Diagnostic> {
        let (line, leeway) =
            (&entry.line, if self.record.is_published() { Leeway::Forced } else { Leeway::RunTogether });
        let fault = match phrase.take(&mut self.game, leeway) {
            Ok(made) => return Ok(made),
            Err(fault) => fault,
        };
        let spec = self.game.spec();
        if let Err(fault) = phrase.check_seat(&self.game) {
            let named = phrase.seat.map(|seat| seat.text.to_lowercase());
            let is_source = ChanceSource::all(spec).any(|source| Some(source.name(spec)) == named.as_deref());
            let fault = if is_source { fault.help("a line of chance starts with `*`") } else { fault };
            return Err(fault.at(line.place(phrase.seat.as_slice())));
        }
        if let Some(&unseen) = phrase.rest().iter().find(|word| word.text == "?") {
            return Err(never_seen().at(line.place(&[unseen])));
        }
        let fault = match entry.may_be_title(self.game.spec()) {
            true => fault.note("if this is the title of the next record, put a blank line above it"),
            false => fault,
        };
        Err(located(fault, Some(line.place(phrase.next_words(spec)))))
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

    /// Directly under the moves of an unfinished game, it could as well be a damaged move.
    fn is_next_title(&self, entry: &Entry) -> bool {
        entry.may_be_title(self.game.spec())
            && (entry.line.stands_apart() || self.game.to_move().is_none())
            && !self.is_all_moves(entry)
    }

    /// Whether a line with no verb is legal from end to end, which no title is.
    fn is_all_moves(&self, entry: &Entry) -> bool {
        let (Content::Moves(phrases), Ok(mut ahead)) = (&entry.content, self.game.fork()) else { return false };
        let mut is_any = false;
        for mut phrase in phrases.iter().flat_map(|phrase| phrase.moves(self.game.spec())) {
            while let Some(word) = phrase.rest().first().filter(|word| notation::score(word.text).is_none()) {
                is_any |= word.text.contains(char::is_numeric);
                if !phrase.take(&mut ahead, Leeway::RunTogether).is_ok_and(|made| ahead.play(made, None).is_ok()) {
                    return false;
                }
            }
        }
        is_any
    }

    fn check_result(&mut self) -> Result<(), Diagnostic> {
        let tagged = Claim::of_tag(self.record, self.game.spec())?;
        tagged.iter().chain(&self.closing).try_for_each(|claim| claim.settle(self.record, &mut self.game))?;
        // A later claim may have stopped a game that an earlier one calls unfinished.
        tagged.map_or(Ok(()), |claim| claim.settle(self.record, &mut self.game))
    }
}
