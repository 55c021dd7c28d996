//! Writes one seat's own record of a game. It is made from what that seat saw and from nothing else, so that it
//! cannot tell a secret.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write as _;
use std::path::Path;

use super::facts::{Sight, Subject};
use super::{SEAT_TAG, Steps, Unknowns, World};
use crate::diagnostic::{Cause, Diagnostic, Source};
use crate::game::{Act, Detail, Game, Hearing, Ply};
use crate::record::transcript::Transcript;
use crate::record::write::{PER_LINE, tags, write_tag};
use crate::record::{Record, is_own_tag};
use crate::spec::{Action, Atom, Kind, NONE, Seat, Seats, Spec};
use crate::state::{Chance, ChanceSource, Event, Given, Guessing, Hold, Recall, Spot, View, Viewer};

/// The first moves of each sort are tried in so many positions that the seat could have been in, and later ones in one.
const FIRST_MOVES: usize = 5;
const TRIALS: usize = 8;
/// How often the record is read back, to add what it turns out to lack.
const PROOFS: usize = 8;

/// An action, and whether the seat itself made the move. None for the setup and edits.
type Sort = Option<(Action, bool)>;

struct Writer<'g> {
    game: &'g Game,
    seat: Seat,
    sights: Vec<Sight>,
    /// For each ply, what it is known to have told the seat.
    learned: Vec<BTreeSet<Subject>>,
    /// What a sort of move has told it somewhere. A cell counts as its zone.
    telling: HashSet<(Sort, Subject)>,
}

pub fn seat_text(game: &Game, seat: Seat, folder: &Path, pack: Option<String>) -> Result<String, Diagnostic> {
    let mut writer = Writer { game, seat, sights: Vec::new(), learned: Vec::new(), telling: HashSet::new() };
    writer.watch()?;
    let is_kept = |name: &str| {
        is_own_tag(name) || game.spec().published.tag.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(name))
    };
    let mut heading = String::new();
    // Other tags and the comments were written by someone who may have seen more.
    tags(game, folder, pack)
        .iter()
        .filter(|(name, _)| is_kept(name))
        .for_each(|(name, value)| write_tag(&mut heading, name, value));
    write_tag(&mut heading, SEAT_TAG, game.spec().seat_name(seat));
    let mut text = writer.text(&heading);
    for _ in 0..PROOFS {
        if !writer.add_what_is_lacking(&text)? {
            break;
        }
        text = writer.text(&heading);
    }
    Ok(text)
}

impl Writer<'_> {
    fn viewer(&self) -> Viewer {
        Viewer::Seat(self.seat)
    }

    fn sort(&self, ply: &Ply) -> Sort {
        if let Act::Move(mover, made) = ply.act { Some((made.action, mover == self.seat)) } else { None }
    }

    fn is_hidden(&self, ply: &Ply) -> bool {
        matches!(ply.act, Act::Move(mover, made) if mover != self.seat && self.game.spec().action(made.action).secret)
    }

    /// Plays the game again, and notes what each ply told the seat of the unknowns.
    fn watch(&mut self) -> Result<(), Diagnostic> {
        let (rules, world, viewer) = (self.game.rules(), World::of(self.game), self.viewer());
        let mut game = world.start(rules, self.game.layout(), 0)?;
        let mut other = Game::unstarted(rules, Chance::seeded(0, rules.spec()), Detail::Quiet);
        other.start_from(self.game.layout().cloned());
        let (mut before, mut has_unknowns, mut counts) = (None::<View>, false, HashMap::<Sort, usize>::new());
        for (at, ply) in self.game.plies().iter().enumerate() {
            let sight = Sight::of(&game, viewer);
            self.check_edit(&game, &sight)?;
            has_unknowns |= self.is_hidden(ply) || ply.drawn.iter().any(|drawn| !drawn.seen.contains(self.seat));
            let mut learned = BTreeSet::new();
            if has_unknowns {
                learned.extend(self.revealed(ply, &sight));
                let count = counts.entry(self.sort(ply)).or_default();
                *count += 1;
                for _ in 0..if *count <= FIRST_MOVES || at + 1 == world.0.len() { TRIALS } else { 1 } {
                    let imagined = self.imagine(&mut other, before.as_ref(), ply);
                    learned.extend(imagined.iter().flat_map(|it| sight.differences(it, rules.spec(), viewer)));
                }
            }
            self.sights.push(sight);
            self.learned.push(BTreeSet::new());
            self.learn(at, learned);
            before = Some(game.bare_view(viewer, Recall::All));
            world.advance(&mut game)?;
        }
        Ok(())
    }

    /// A record has no way to say that an edit was made and not what it was.
    fn check_edit(&self, game: &Game, sight: &Sight) -> Result<(), Diagnostic> {
        let Some(Ply { act: Act::Edit(edit), events, number, .. }) = game.plies().last() else { return Ok(()) };
        let spec = game.spec();
        let var = edit.text.strip_prefix("set ").and_then(|rest| spec.find_var(rest.split(' ').next()?).ok());
        let is_secret =
            |(var, seat): (usize, _)| !spec.vars[var].seen_by.viewers(seat, spec.everyone()).contains(self.seat);
        let is_plain = |event: &Event| event.seen_by(self.viewer(), spec) == event.seen_by(Viewer::Referee, spec);
        if sight.events.len() == events.len() && events.iter().all(is_plain) && !var.is_some_and(is_secret) {
            return Ok(());
        }
        let seat = spec.seat_name(self.seat);
        let fault =
            Diagnostic::error(format!("a referee's edit after move {number} cannot be written as {seat} saw it"));
        Err(fault.because(Cause::Forbidden).help("write the record without `--as`"))
    }

    /// Where pieces came into the seat's sight that neither the move nor its chance names.
    fn revealed(&self, ply: &Ply, sight: &Sight) -> Vec<Subject> {
        let spec = self.game.spec();
        let drawn =
            ply.drawn.iter().filter(|it| it.seen.contains(self.seat) && matches!(it.source, ChanceSource::Zone(_)));
        let mut named: Vec<i64> = drawn.map(|drawn| drawn.value).collect();
        if let (Act::Move(_, made), false) = (&ply.act, self.is_hidden(ply)) {
            let args = made.arguments(spec);
            named.extend(args.filter(|(arg, _)| arg.atom == Atom::Kind).map(|(_, kind)| i64::from(kind)));
        }
        let mut is_news = |kind: Option<Kind>| {
            kind.is_some_and(|kind| {
                named.iter().position(|&it| it == i64::from(kind.0)).map(|at| named.swap_remove(at)).is_none()
            })
        };
        let sees = |zone| spec.zone(zone).viewers.contains(self.seat);
        let subject =
            |spot| if let Spot::Cell(cell) = spot { Subject::Cell(cell) } else { Subject::Zone(spot.zone(spec)) };
        let revealed = sight.events.iter().filter_map(|event| match *event {
            Event::Moved { piece, from, to, was_open: false } if !sees(from.zone(spec)) && is_news(piece.kind()) => {
                Some(subject(to))
            }
            Event::Turned { piece, cell } if !sees(spec.zone_of(cell)) && is_news(piece.kind()) => {
                Some(subject(if spec.zone(spec.zone_of(cell)).has_cells() {
                    Spot::Cell(cell)
                } else {
                    Spot::Zone(spec.zone_of(cell))
                }))
            }
            Event::Shown { zone, kinds: Some(_), .. } if !sees(zone) => Some(Subject::Zone(zone)),
            _ => None,
        });
        revealed.collect()
    }

    /// What the seat would have seen of a ply, had all that it did not know been otherwise.
    fn imagine(&self, other: &mut Game, before: Option<&View>, ply: &Ply) -> Option<Sight> {
        other.listen(Hearing::Nothing);
        before.map_or(Ok(()), |view| other.resample(view)).ok()?;
        let act = match ply.act {
            Act::Move(mover, made) if self.is_hidden(ply) => {
                let moves: Vec<_> = other.legal().iter().copied().filter(|it| it.action == made.action).collect();
                Act::Move(mover, *moves.get(other.rng().below(moves.len()))?)
            }
            _ => ply.act.clone(),
        };
        let outcome = |drawn: &crate::state::Drawn| match drawn.seen.contains(self.seat) {
            true => (super::given(drawn), Hold::Fixed),
            false => (Given { source: drawn.source, value: NONE }, Hold::Guess),
        };
        let (given, holds): (Vec<_>, _) = ply.drawn.iter().map(outcome).unzip();
        other.attempt(act, &given, Guessing { holds, is_partial: false, may_leave: false }, Hearing::Story).ok()?;
        Some(Sight::of(other, self.viewer()))
    }

    fn learn(&mut self, at: usize, subjects: impl IntoIterator<Item = Subject>) -> bool {
        let (sort, before) = (self.sort(&self.game.plies()[at]), self.learned[at].len());
        self.learned[at].extend(subjects);
        self.telling.extend(self.learned[at].iter().map(|&subject| (sort, widened(subject, self.game.spec()))));
        self.learned[at].len() > before
    }

    /// Reads the record back, and notes where a world that it allows parts from the game. False if none does.
    fn add_what_is_lacking(&mut self, text: &str) -> Result<bool, Diagnostic> {
        let (rules, viewer, source) = (self.game.rules(), self.viewer(), Source::new("the seat's record", text));
        let Some(record) = Record::split(&source, Path::new(""))?.next() else { return Ok(false) };
        let steps =
            Steps::of(&record, Transcript::of(&record, rules.spec()), self.game.layout().cloned(), rules.spec())?;
        let (mut unknowns, game) = Unknowns::explain(steps, rules, 0)?;
        if !unknowns.are_any() {
            return Ok(false);
        }
        unknowns.find_rivals(rules)?;
        let mut has_learned = false;
        for (world, mut game) in [(unknowns.world, game)].into_iter().chain(unknowns.rivals) {
            for at in 0..world.0.len() {
                let differences = self.sights[at].differences(&Sight::of(&game, viewer), rules.spec(), viewer);
                if !differences.is_empty() {
                    has_learned |= self.learn(at, differences);
                    break;
                }
                world.advance(&mut game)?;
            }
        }
        // A fault here would be met by whoever reads the record. More facts may yet lead the search past it.
        unknowns.steps.fault.filter(|_| !has_learned).map_or(Ok(has_learned), Err)
    }

    fn text(&self, heading: &str) -> String {
        let (spec, mut out) = (self.game.spec(), format!("{heading}\n"));
        for (at, ply) in self.game.plies().iter().enumerate() {
            let _ = match &ply.act {
                Act::Setup => Ok(()),
                Act::Edit(edit) => writeln!(out, "! {}", edit.text),
                Act::Move(mover, made) if self.is_hidden(ply) => {
                    let action = spec.action(made.action);
                    writeln!(out, "{}: {}{}", spec.seat_name(*mover), action.name, " ?".repeat(action.args.len()))
                }
                Act::Move(mover, made) => writeln!(out, "{}: {}", spec.seat_name(*mover), made.spelt(spec)),
            };
            for source in ChanceSource::all(spec) {
                let spelt = |seen: Seats, value| {
                    if seen.contains(self.seat) { spec.spell(source.atom(spec), value) } else { "?".into() }
                };
                let outcomes: Vec<String> =
                    ply.drawn.iter().filter(|it| it.source == source).map(|it| spelt(it.seen, it.value)).collect();
                outcomes
                    .chunks(PER_LINE)
                    .for_each(|run| _ = writeln!(out, "* {}: {}", source.name(spec), run.join(" ")));
            }
            self.write_facts(&mut out, at);
        }
        out
    }

    /// What is known to have been news, and whatever happened of a sort that has been news elsewhere.
    fn write_facts(&self, out: &mut String, at: usize) {
        let (spec, sort) = (self.game.spec(), self.sort(&self.game.plies()[at]));
        let (glance, before) = (self.sights[at].glance(spec), self.sights[at.saturating_sub(1)].glance(spec));
        let has_happened = |subject: Subject| match subject {
            Subject::Zone(zone) if spec.zone(zone).has_cells() => false,
            Subject::Zone(_) | Subject::Cell(_) => !glance.faces(subject).is_empty(),
            Subject::Says => !glance.values(subject).is_empty(),
            Subject::Var(..) | Subject::State(..) => glance.values(subject) != before.values(subject),
            _ => false,
        };
        let is_telling = self.telling.iter().any(|(it, _)| *it == sort);
        let is_likely =
            |subject: Subject| self.telling.contains(&(sort, widened(subject, spec))) && has_happened(subject);
        for subject in
            Subject::all(spec).take_while(|_| is_telling).filter(|it| self.learned[at].contains(it) || is_likely(*it))
        {
            let (name, values) = (subject.name(spec), glance.values(subject));
            match subject {
                Subject::Zone(_) | Subject::Cell(_) if values.is_empty() => {}
                // That nothing was shown there follows from what was said.
                _ if subject.is_screened(spec) && values == ["none"] && self.learned[at].contains(&Subject::Says) => {}
                _ if values.is_empty() => _ = writeln!(out, "= {name}:"),
                _ => {
                    let lines = values.chunks(if subject == Subject::Says { 1 } else { PER_LINE });
                    lines.for_each(|values| _ = writeln!(out, "= {name}: {}", values.join(" ")));
                }
            }
        }
    }
}

fn widened(subject: Subject, spec: &Spec) -> Subject {
    let first = |cell| crate::spec::Cell::at(spec.zone(spec.zone_of(cell)).span.start);
    match subject {
        Subject::Cell(cell) => Subject::Cell(first(cell)),
        Subject::State(cell, field) => Subject::State(first(cell), field),
        _ => subject,
    }
}
