//! A transcript with unknowns, read as far as it can be before anything is guessed.

use std::rc::Rc;

use indexmap::IndexMap;

use super::facts::{Fact, Subject};
use crate::diagnostic::{Cause, Diagnostic, Place};
use crate::game::{Edit, Layout};
use crate::notation::{self, Phrase, texts};
use crate::record::Record;
use crate::record::outcomes::{Outcomes, never_seen};
use crate::record::result::Claim;
use crate::record::transcript::{Content, Entry, Sequel, Transcript};
use crate::spec::{NONE, Seat, Spec};

pub const CHANCE_TAG: &str = "Chance";
pub const SEAT_TAG: &str = "Seat";

pub enum Deed<'a> {
    Setup,
    Move(Phrase<'a>),
    /// A secret move with `?` for some of its arguments.
    Hidden(Phrase<'a>),
    Edit(Edit),
}

pub struct Step<'a> {
    pub deed: Deed<'a>,
    pub place: Place,
    /// Those of its whole line, whose moves use them in turn.
    pub outcomes: Rc<Outcomes>,
    pub starts_line: bool,
    pub ends_line: bool,
    pub facts: Vec<Fact>,
    pub comments: Vec<&'a str>,
}

pub struct Steps<'a> {
    pub record: &'a Record,
    pub layout: Option<Layout>,
    /// The setup comes first.
    pub steps: Vec<Step<'a>>,
    pub claims: Vec<Claim>,
    /// What is wrong with the line after the last step.
    pub fault: Option<Diagnostic>,
    /// Outcomes that are not written are unknown.
    pub is_partial: bool,
    pub writer: Option<Seat>,
    subjects: IndexMap<String, Subject>,
}

fn is_partial(record: &Record) -> bool {
    record.tag(CHANCE_TAG).is_some_and(|tag| tag.value.eq_ignore_ascii_case("partial"))
}

fn is_hidden(phrase: &Phrase, spec: &Spec) -> bool {
    let action = phrase.words.first().and_then(|verb| spec.find_action(verb.text));
    action.is_some_and(|action| spec.action(action).secret) && phrase.words.iter().any(|word| word.text == "?")
}

/// Whether a record leaves anything unknown, or tells what was learned.
pub fn has_unknowns(record: &Record, transcript: &Transcript, spec: &Spec) -> bool {
    let in_sequel = |sequel: &Sequel| {
        let mut outcomes = sequel.chance.iter().flat_map(|line| &line.outcomes);
        !sequel.learned.is_empty() || outcomes.any(|outcome| outcome.text.trim_end_matches('.') == "?")
    };
    let in_moves = |entry: &Entry| {
        let Content::Moves(phrases) = &entry.content else { return false };
        entry.line.text.contains('?') && phrases.iter().flat_map(|it| it.moves(spec)).any(|it| is_hidden(&it, spec))
    };
    is_partial(record)
        || in_sequel(&transcript.setup)
        || transcript.entries.iter().any(|entry| in_sequel(&entry.sequel) || in_moves(entry))
}

impl<'a> Steps<'a> {
    pub fn of(
        record: &'a Record,
        transcript: Transcript<'a>,
        layout: Option<Layout>,
        spec: &Spec,
    ) -> Result<Self, Diagnostic> {
        let writer = record.tag(SEAT_TAG).map(|tag| spec.find_seat(&tag.value).map_err(|it| it.at(tag.place.clone())));
        let mut all = Self {
            record,
            layout,
            steps: Vec::new(),
            claims: Vec::new(),
            fault: None,
            is_partial: is_partial(record),
            writer: writer.transpose()?,
            subjects: Subject::all(spec).map(|subject| (subject.name(spec), subject)).collect(),
        };
        let Transcript { setup, entries } = transcript;
        let place =
            setup.chance.first().map(|it| it.line.place(&[])).or_else(|| entries.first().map(|it| it.line.place(&[])));
        all.add(vec![(Deed::Setup, place.unwrap_or_else(|| record.place()))], &setup, entries.first(), spec)?;
        let is_title = |entry: &Entry| entry.may_be_title(spec) && entry.line.stands_apart();
        let mut lines = entries.iter().enumerate().take_while(|(_, entry)| !is_title(entry));
        let read = lines.try_for_each(|(at, entry)| all.add_entry(entry, entries.get(at + 1), spec));
        match read.and_then(|()| Claim::of_tag(record, spec)) {
            Ok(claim) => all.claims.extend(claim),
            Err(fault) => all.cut(all.steps.len(), fault),
        }
        Ok(all)
    }

    /// Keeps only so many steps, after which comes this fault.
    pub fn cut(&mut self, length: usize, fault: Diagnostic) {
        self.steps.truncate(length);
        self.claims.clear();
        self.fault = Some(fault);
    }

    fn add_entry(&mut self, entry: &Entry<'a>, next: Option<&Entry>, spec: &Spec) -> Result<(), Diagnostic> {
        let (line, mut deeds) = (&entry.line, Vec::new());
        match &entry.content {
            Content::Unreadable(fault) => return Err((**fault).clone()),
            Content::Edit(words) => {
                let edit = Edit::parse(spec, &texts(words)).map_err(|fault| fault.at(line.place(words)))?;
                deeds.push((Deed::Edit(edit), line.place(words)));
            }
            Content::Moves(phrases) => {
                for phrase in phrases.iter().flat_map(|it| it.moves(spec)).flat_map(|it| it.one_by_one(spec)) {
                    let place = line.place(&phrase.words);
                    if !self.claims.is_empty() {
                        return Err(Diagnostic::error("this comes after the game's result")
                            .because(Cause::GameOver)
                            .at(place));
                    } else if notation::score(place.text()).is_some() && spec.find_kind(place.text()).is_err() {
                        self.claims.push(Claim::read(place.text(), place.clone(), spec)?);
                    } else if is_hidden(&phrase, spec) {
                        deeds.push((Deed::Hidden(phrase), place));
                    } else if let Some(&unseen) = phrase.words.iter().find(|word| word.text == "?") {
                        return Err(never_seen().at(line.place(&[unseen])));
                    } else {
                        deeds.push((Deed::Move(phrase), place));
                    }
                }
            }
        }
        self.add(deeds, &entry.sequel, next, spec)
    }

    fn add(
        &mut self,
        deeds: Vec<(Deed<'a>, Place)>,
        sequel: &Sequel<'a>,
        next: Option<&Entry>,
        spec: &Spec,
    ) -> Result<(), Diagnostic> {
        let (outcomes, facts, count) =
            (Rc::new(Outcomes::of(sequel, next, spec)?), self.facts(sequel, spec)?, deeds.len());
        if let Some(place) = outcomes.places.first().filter(|_| count == 0) {
            return Err(Diagnostic::error("no move draws this outcome").because(Cause::Chance).at(place.clone()));
        }
        self.steps.extend(deeds.into_iter().enumerate().map(|(at, (deed, place))| {
            let (outcomes, starts_line, ends_line) = (outcomes.clone(), at == 0, at + 1 == count);
            Step { deed, place, outcomes, starts_line, ends_line, facts: Vec::new(), comments: Vec::new() }
        }));
        if let Some(last) = self.steps.last_mut() {
            last.facts.extend(facts);
            last.comments.extend(&sequel.comments);
        }
        Ok(())
    }

    /// Lines on one subject are one fact.
    fn facts(&self, sequel: &Sequel, spec: &Spec) -> Result<Vec<Fact>, Diagnostic> {
        let mut facts: IndexMap<Subject, Fact> = IndexMap::new();
        for learned in &sequel.learned {
            let (line, name) = (learned.line, learned.source);
            let subject = Subject::find(spec, &self.subjects, name.text).map_err(|it| it.at(line.place(&[name])))?;
            let fact =
                facts.entry(subject).or_insert_with(|| Fact { subject, values: Vec::new(), place: line.place(&[]) });
            let says_nothing = |text: &str| text.is_empty() || (text == "?" && matches!(subject, Subject::Zone(_)));
            for &value in learned.outcomes.iter().filter(|value| !says_nothing(value.text)) {
                fact.values.push(subject.read(spec, value.text).map_err(|fault| fault.at(line.place(&[value])))?);
            }
        }
        Ok(facts.into_values().collect())
    }

    /// Whether something may have to be guessed at a step.
    pub fn is_open(&self, at: usize) -> bool {
        let Some(step) = self.steps.get(at) else { return false };
        self.is_partial || matches!(step.deed, Deed::Hidden(_)) || step.outcomes.given.iter().any(|it| it.value == NONE)
    }
}
