//! The chance that a record gives for a move, and what to say when it does not fit.

use super::line::located;
use super::transcript::{ChanceLine, Entry, Sequel};
use crate::diagnostic::{Cause, Diagnostic, Place, limits, prose};
use crate::game::PlayError;
use crate::spec::{NONE, Spec};
use crate::state::{ChanceSource, Given, Mismatch};

#[derive(Default)]
pub struct Outcomes {
    pub given: Vec<Given>,
    pub places: Vec<Place>,
    /// The fault of the line that ended them, which may have been meant as chance too.
    unreadable: Option<Diagnostic>,
}

impl Outcomes {
    pub fn of(sequel: &Sequel, next: Option<&Entry>, spec: &Spec) -> Result<Self, Diagnostic> {
        let mut outcomes = Self { unreadable: next.and_then(Entry::fault).cloned(), ..Self::default() };
        sequel.chance.iter().try_for_each(|line| outcomes.add(line, spec))?;
        Ok(outcomes)
    }

    fn add(&mut self, ChanceLine { line, source, outcomes }: &ChanceLine, spec: &Spec) -> Result<(), Diagnostic> {
        let (token, name) = (*source, source.text.to_lowercase());
        let Some(source) = ChanceSource::all(spec).find(|source| source.name(spec) == name) else {
            let fault = Diagnostic::error(format!("there is no source of chance `{name}`")).at(line.place(&[token]));
            return Err(fault.lacking(&name).suggest(&name, ChanceSource::all(spec).map(|source| source.name(spec))));
        };
        for &outcome in outcomes {
            let (place, text) = (line.place(&[outcome]), outcome.text.trim_end_matches('.'));
            let value = if text == "?" { Ok(NONE) } else { source.read(spec, text) };
            let value = value.map_err(|fault| fault.or_because(Cause::Chance).at(place.clone()))?;
            if self.given.len() >= limits::SCRIPT_STEPS as usize {
                return Err(Diagnostic::past_limit("no move uses so many outcomes").at(place));
            }
            self.given.push(Given { source, value });
            self.places.push(place);
        }
        Ok(())
    }

    /// Keeps an outcome, and those of its source that follow, for the next move of the same line.
    pub fn defer(&mut self, index: usize, later: &mut Self) {
        let source = self.given[index].source;
        let tail: Vec<_> = self.given.drain(index..).zip(self.places.drain(index..)).collect();
        for (given, place) in tail {
            let into = if given.source == source { &mut *later } else { &mut *self };
            into.given.push(given);
            into.places.push(place);
        }
    }

    /// `who` is the seat that moved, and `place` its move.
    pub fn explain(&self, error: PlayError, spec: &Spec, who: &str, place: Option<Place>) -> Diagnostic {
        let told = |index: usize| {
            let Given { source, value } = self.given[index];
            let spelt = if value == NONE { "?".into() } else { spec.spell(source.atom(spec), value) };
            (source, source.name(spec), spelt, self.places[index].clone())
        };
        let fault = match error {
            PlayError::Script(fault) => return located(*fault, place),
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
        };
        fault.or_because(Cause::Chance)
    }
}

pub fn never_seen() -> Diagnostic {
    Diagnostic::error("`?` can stand only for an outcome of chance, or for an argument of a secret move")
        .because(Cause::IllegalMove)
        .help("everyone saw this move: write down what it was")
}
