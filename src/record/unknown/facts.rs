//! What a seat can learn from a move, as the `=` lines of its record say it.

use crate::diagnostic::{Diagnostic, Place};
use crate::game::Game;
use crate::spec::{Atom, Cell, Form, Kind, Seat, Seats, Spec, Ty, Zone};
use crate::state::{Event, Move, Position, Recall, Spot, Viewer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    /// The faces that the move brought there or showed there; or, if there are none, what lies there.
    Zone(Zone),
    Cell(Cell),
    Count(Zone),
    State(Cell, usize),
    Var(usize, Option<Seat>),
    Says,
    Turn,
    Playing,
    /// How many moves the writer may choose from.
    Choices,
    Winners,
    Scores,
    Reason,
}

/// A piece whose face the writer does not see. No kind can have this name.
pub const HIDDEN: &str = "?";

const OF_THE_GAME: [(&str, Subject); 7] = [
    ("says", Subject::Says),
    ("turn", Subject::Turn),
    ("playing", Subject::Playing),
    ("choices", Subject::Choices),
    ("winners", Subject::Winners),
    ("scores", Subject::Scores),
    ("reason", Subject::Reason),
];

impl Subject {
    pub fn all(spec: &Spec) -> impl Iterator<Item = Self> {
        let zones = || (0..spec.zones.len()).map(Zone::at);
        let cells =
            move || zones().filter(|&zone| spec.zone(zone).has_cells()).flat_map(|zone| spec.zone(zone).cells());
        let states = cells().flat_map(|cell| (0..spec.states.len()).map(move |field| Self::State(cell, field)));
        let vars =
            spec.vars.iter().enumerate().flat_map(|(at, var)| var.holders().map(move |seat| Self::Var(at, seat)));
        let places = zones().map(Self::Zone).chain(cells().map(Self::Cell)).chain(spec.zone_ids().map(Self::Count));
        places.chain(states).chain(vars).chain(OF_THE_GAME.map(|(_, subject)| subject))
    }

    pub fn name(self, spec: &Spec) -> String {
        match self {
            Self::Zone(zone) => spec.zone(zone).title.clone(),
            Self::Cell(cell) => spec.full_cell_name(cell),
            Self::Count(zone) => format!("{}.count", spec.zone(zone).title),
            Self::State(cell, field) => format!("{}.{}", spec.full_cell_name(cell), spec.states[field].name),
            Self::Var(var, seat) => spec.title_of(&spec.vars[var].name, seat),
            _ => {
                let word = OF_THE_GAME.iter().find(|(_, it)| *it == self).map_or("", |(word, _)| word);
                let is_taken = self != Self::Says && (spec.find_var(word).is_ok() || spec.find_zone(word).is_ok());
                if is_taken { format!("game.{word}") } else { word.into() }
            }
        }
        .to_lowercase()
    }

    pub fn is_screened(self, spec: &Spec) -> bool {
        matches!(self, Self::Cell(cell) if spec.zone(spec.zone_of(cell)).screened)
    }

    /// `names` holds every subject by its name.
    pub fn find(spec: &Spec, names: &indexmap::IndexMap<String, Self>, text: &str) -> Result<Self, Diagnostic> {
        let found = names.get(&text.to_lowercase()).copied().or_else(|| spec.find_cell(text).ok().map(Self::Cell));
        found.ok_or_else(|| {
            let fault = Diagnostic::error(format!("there is no zone, cell or var `{text}`")).lacking(text);
            fault.suggest(text, names.keys())
        })
    }

    /// A value as [`Glance::values`] would spell it.
    pub fn read(self, spec: &Spec, text: &str) -> Result<String, Diagnostic> {
        let atom = match self {
            Self::Says | Self::Reason | Self::Scores => return Ok(plain(text)),
            _ if text.eq_ignore_ascii_case("none") => return Ok("none".into()),
            Self::Cell(_) if text == HIDDEN => return Ok(text.into()),
            Self::Zone(_) | Self::Cell(_) => Atom::Kind,
            Self::Count(_) | Self::Choices => Atom::Number,
            Self::State(_, field) => spec.states[field].atom,
            Self::Var(var, _) => spec.vars[var].ty.item().unwrap_or(Atom::Number),
            Self::Turn | Self::Playing | Self::Winners => Atom::Seat,
        };
        match atom {
            Atom::Kind | Atom::Number | Atom::Boolean | Atom::Seat => Ok(spec.spell(atom, spec.read(atom, text)?)),
            _ => Ok(text.to_lowercase()),
        }
    }
}

/// Letter case and spacing do not count in what was said.
fn plain(text: &str) -> String {
    crate::diagnostic::printable(text).to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

pub struct Fact {
    pub subject: Subject,
    pub values: Vec<String>,
    pub place: Place,
}

/// How a position differs from a fact.
#[derive(Default)]
pub struct Gap {
    pub lacking: Vec<String>,
    pub surplus: Vec<String>,
}

impl Fact {
    /// None if it holds. Where the writer is not known, neither is which of the things that happened it saw.
    pub fn gap(&self, glance: &Glance, knows_writer: bool) -> Option<Gap> {
        let (spec, found) = (glance.spec, glance.values(self.subject));
        let gap = Gap::between(&self.values, &found);
        let holds = match self.subject {
            // Behind a screen, an empty cell looks like one whose piece has not been shown.
            Subject::Cell(cell) if self.subject.is_screened(spec) && self.values == ["none"] => {
                let viewers = spec.zone(spec.zone_of(cell)).viewers;
                glance.position.top(cell).is_none_or(|piece| (piece.seen - viewers).is_empty())
            }
            Subject::Cell(cell) if self.values == [HIDDEN] => glance.position.top(cell).is_some(),
            Subject::Zone(zone) if spec.zone(zone).form == Form::Stack => {
                let mut found = found.iter();
                self.values.iter().all(|value| found.any(|it| it == value))
            }
            Subject::Zone(_) | Subject::Cell(_) if !knows_writer && !gap.lacking.is_empty() => {
                let lying = Glance { events: &[], ..*glance }.values(self.subject);
                Gap::between(&self.values, &lying).lacking.is_empty()
            }
            Subject::Zone(_) | Subject::Cell(_) | Subject::Turn => gap.lacking.is_empty(),
            Subject::Says if !knows_writer && !self.values.is_empty() => gap.lacking.is_empty(),
            Subject::Var(var, _) if matches!(spec.vars[var].ty, Ty::List(_)) => self.values == found,
            Subject::Says | Subject::Scores => self.values == found,
            _ => gap.lacking.is_empty() && gap.surplus.is_empty(),
        };
        (!holds).then_some(gap)
    }
}

impl Gap {
    fn between(wanted: &[String], found: &[String]) -> Self {
        let mut gap = Self { lacking: Vec::new(), surplus: found.to_vec() };
        for value in wanted {
            match gap.surplus.iter().position(|it| it == value) {
                Some(at) => _ = gap.surplus.swap_remove(at),
                None => gap.lacking.push(value.clone()),
            }
        }
        gap
    }
}

/// A position, and what happened on the way there.
#[derive(Clone, Copy)]
pub struct Glance<'a> {
    pub spec: &'a Spec,
    pub position: &'a Position,
    pub events: &'a [Event],
    pub choices: usize,
}

impl Glance<'_> {
    /// The faces that events showed at a zone or a cell.
    pub fn faces(&self, subject: Subject) -> Vec<Kind> {
        let is_at = |spot: Spot| match subject {
            Subject::Zone(zone) => spot.zone(self.spec) == zone,
            Subject::Cell(cell) => spot == Spot::Cell(cell),
            _ => false,
        };
        let mut faces = Vec::new();
        for event in self.events {
            match *event {
                Event::Moved { piece, to, .. } if is_at(to) => faces.extend(piece.kind()),
                Event::Turned { piece, cell } if is_at(Spot::Cell(cell)) => faces.extend(piece.kind()),
                Event::Shown { zone, kinds: Some(ref kinds), .. } if is_at(Spot::Zone(zone)) => {
                    faces.extend(kinds.iter().flat_map(|&(kind, count)| std::iter::repeat_n(kind, count)));
                }
                _ => {}
            }
        }
        faces
    }

    pub fn values(&self, subject: Subject) -> Vec<String> {
        let (spec, position) = (self.spec, self.position);
        let seats = |seats: Seats| seats.iter().map(|seat| spec.seat_name(seat).to_owned()).collect();
        let none = || vec!["none".to_owned()];
        match subject {
            Subject::Zone(_) | Subject::Cell(_) => {
                let kinds = match (self.faces(subject), subject) {
                    (faces, _) if !faces.is_empty() => faces,
                    (_, Subject::Zone(zone)) => position
                        .contents(spec, zone)
                        .flat_map(|(kind, count)| std::iter::repeat_n(kind, count))
                        .collect(),
                    (_, Subject::Cell(cell)) if let Some(piece) = position.top(cell) => {
                        let Some(kind) = piece.kind() else { return vec![HIDDEN.into()] };
                        vec![kind]
                    }
                    _ => return none(),
                };
                kinds.into_iter().map(|kind| spec.kind_name(kind).into()).collect()
            }
            Subject::Count(zone) => vec![position.size(zone).to_string()],
            Subject::State(cell, field) => position.top(cell).map_or_else(none, |piece| {
                vec![spec.spell(spec.states[field].atom, position.state(spec, piece, field))]
            }),
            Subject::Var(var, seat) => {
                let (var, atom) = (&spec.vars[var], spec.vars[var].ty.item().unwrap_or(Atom::Number));
                position
                    .var(var, seat)
                    .into_iter()
                    .map(|item| position.spell(spec, atom, item).to_lowercase())
                    .collect()
            }
            Subject::Says => {
                let said = |event: &Event| if let Event::Said { text, .. } = event { Some(plain(text)) } else { None };
                self.events.iter().filter_map(said).filter(|text| !text.is_empty()).collect()
            }
            Subject::Turn => {
                position.to_move().map_or_else(none, |seat| seats(Seats::only(seat) | Seats::only(position.turn)))
            }
            Subject::Playing => seats(position.playing),
            Subject::Choices => vec![self.choices.to_string()],
            Subject::Winners => position.ending.map_or_else(none, |ending| seats(ending.winners)),
            Subject::Scores => position.scores.iter().map(|&score| spec.spell_score(score)).collect(),
            Subject::Reason => {
                let reason = position.ending.map_or("", |ending| spec.words.text(ending.reason));
                reason.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(plain).collect()
            }
        }
    }
}

/// All that a viewer is shown of a game's last ply.
#[derive(PartialEq, Eq)]
pub struct Sight {
    position: Position,
    pub events: Vec<Event>,
    legal: Vec<Move>,
}

impl Sight {
    pub fn of(game: &Game, viewer: Viewer) -> Self {
        let may_list = game.to_move().is_some_and(|seat| viewer.is_in(Seats::only(seat), game.spec()));
        let legal = if may_list { game.legal().to_vec() } else { Vec::new() };
        Self { position: game.bare_view(viewer, Recall::Nothing).position, events: seen_events(game, viewer), legal }
    }

    pub fn glance<'a>(&'a self, spec: &'a Spec) -> Glance<'a> {
        Glance { spec, position: &self.position, events: &self.events, choices: self.legal.len() }
    }

    /// What would tell the two apart. A zone's cells speak for it.
    pub fn differences(&self, other: &Self, spec: &Spec, viewer: Viewer) -> Vec<Subject> {
        if self == other {
            return Vec::new();
        }
        let is_seen = |subject: &Subject| match *subject {
            Subject::Var(var, seat) => viewer.is_in(spec.vars[var].seen_by.viewers(seat, spec.everyone()), spec),
            _ => true,
        };
        let differs = |subject: &Subject| self.glance(spec).values(*subject) != other.glance(spec).values(*subject);
        let all: Vec<Subject> = Subject::all(spec).filter(is_seen).filter(differs).collect();
        let has_cell_in = |zone| all.iter().any(|it| matches!(*it, Subject::Cell(cell) if spec.zone_of(cell) == zone));
        let is_told = |subject: &Subject| match *subject {
            Subject::Zone(zone) | Subject::Count(zone) => has_cell_in(zone),
            Subject::Choices => all.len() > 1,
            _ => false,
        };
        all.iter().copied().filter(|subject| !is_told(subject)).collect()
    }
}

pub fn seen_events(game: &Game, viewer: Viewer) -> Vec<Event> {
    let events = game.plies().last().into_iter().flat_map(|ply| &ply.events);
    events.filter_map(|event| event.seen_by(viewer, game.spec())).collect()
}
