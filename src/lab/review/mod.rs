//! Where a game was lost: what each move gave away, and what luck did.

mod findings;
mod forecast;

pub use findings::Account;

use super::Crew;
use super::stats::{self, average};
use crate::bots::BotSpec;
use crate::bots::appraisal::{Analyst, Appraisal, Deed, Values};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::limits::SEATS;
use crate::game::{Act, Game, Rules};
use crate::spec::{Seat, Seats, Spec};
use crate::state::{Move, Recall, Rng, View, Viewer};
use forecast::Prospects;

/// The risk that one move is called a mistake through noise alone. A game has many moves.
const ALPHA: f64 = 0.01;
/// However sure the search is of a smaller loss, its judgement is not that fine.
const SLIGHT: f64 = 0.02;

/// One position of the game.
struct Moment {
    number: usize,
    act: Option<(Seat, Move)>,
    /// Chance has set it up.
    is_dealt: bool,
    /// One for each seat that the review sees for. None if a record leaves open what that seat would see.
    views: Option<Vec<(Seat, View)>>,
    legal: Vec<Move>,
}

/// A game that is to be reviewed.
pub struct Reviewer {
    rules: Rules,
    /// A seat; or the referee, who sees for each seat in turn. To see all at once would be to expect a seat to act on
    /// what it does not know.
    viewer: Viewer,
    moments: Vec<Moment>,
    winners: Option<Seats>,
}

#[derive(Clone, Debug)]
pub struct Judgement {
    pub best: Move,
    /// The share of a win that the move gave away, and the standard error of that.
    pub loss: f64,
    pub noise: f64,
    pub is_mistake: bool,
    pub is_exact: bool,
    pub is_forced: bool,
}

/// The setup, a move or a referee's edit.
#[derive(Clone)]
pub struct Step {
    /// The moves made so far, with this one.
    pub number: usize,
    pub mover: Option<Seat>,
    /// As the viewer saw it. None for a referee's edit, and for a start that was laid out.
    pub deed: Option<Deed>,
    pub judgement: Option<Judgement>,
    /// Each seat's after it, as the viewer could tell; for the referee, as that seat could.
    pub chances: Option<Values>,
    /// By how much those are better than could be expected, if chance or something hidden had a say.
    pub luck: Option<Values>,
}

pub struct Review {
    pub rules: Rules,
    pub viewer: Viewer,
    pub bot: String,
    pub seed: u64,
    /// If the review was stopped, those that it had reached.
    pub steps: Vec<Step>,
    pub was_stopped: bool,
    /// None if the game has not ended, or the record does not tell how.
    pub winners: Option<Seats>,
}

/// What is found of one position, and of the step that leaves it.
#[derive(Default)]
struct Findings {
    judgement: Option<Judgement>,
    chances: Outlook,
    expected: Outlook,
    /// Of the first position: what could be expected before the setup.
    at_first: Outlook,
}

/// Each seat's chances, where they are known.
type Outlook = [Option<f32>; SEATS];

impl Moment {
    /// What led here, as these seats saw it.
    fn deed(&self, spec: &Spec, seats: Seats) -> Option<Deed> {
        match self.act {
            Some((seat, made)) if spec.action(made.action).secret && !seats.contains(seat) => {
                Some(Deed::Secret(made.action))
            }
            Some((_, made)) => Some(Deed::Move(made)),
            None => self.is_dealt.then_some(Deed::Setup),
        }
    }

    fn view(&self, seat: Seat) -> Option<&View> {
        self.views.iter().flatten().find(|(own, _)| *own == seat).map(|(_, view)| view)
    }

    /// Whether all its views show the same.
    fn is_shared(&self) -> bool {
        let views = || self.views.iter().flatten().map(|(_, view)| view);
        views().zip(views().skip(1)).all(|(a, b)| a.position == b.position)
            && views().all(|it| it.secret_moves.is_none())
    }
}

impl Reviewer {
    pub fn new(rules: &Rules, viewer: Viewer) -> Self {
        Self { rules: rules.clone(), viewer, moments: Vec::new(), winners: None }
    }

    fn seats(&self) -> Seats {
        if let Viewer::Seat(seat) = self.viewer { Seats::only(seat) } else { self.rules.spec().everyone() }
    }

    /// Takes the game after each of its plies. `is_known` unless what the viewer sees there rests on a guess.
    pub fn add(&mut self, game: &Game, is_known: bool) {
        let Some(ply) = game.plies().last() else { return };
        let view = |seat| (seat, game.bare_view(Viewer::Seat(seat), Recall::All));
        self.moments.push(Moment {
            number: ply.number,
            act: if let Act::Move(seat, made) = ply.act { Some((seat, made)) } else { None },
            is_dealt: ply.act == Act::Setup && game.layout().is_none(),
            views: is_known.then(|| self.seats().iter().map(view).collect()),
            legal: game.legal().to_vec(),
        });
    }

    /// `game` stands at its end, which may be where the players stopped.
    pub fn close(&mut self, game: &Game) {
        self.winners = game.winners().filter(|_| self.moments.last().is_some_and(|last| last.views.is_some()));
    }

    pub fn run(self, bot: &BotSpec, seed: u64, crew: &Crew) -> Result<Review, Diagnostic> {
        let ready = bot.prepare(&self.rules, &crew.learner(&self.rules), &[bot.course()])?.remove(0);
        let prospects = Prospects::gauge(&self.rules, &ready, crew);
        let analyse = |at: u64| {
            let mut analyst = Analyst::new(&self.rules, &ready, &prospects, Rng::new(seed, at), crew.stop);
            let number = self.moments[at as usize].number;
            let noted =
                |fault: Diagnostic| fault.note(format!("the review met this while it looked ahead from move {number}"));
            self.analyse(at as usize, &mut analyst).map_err(noted)
        };
        let found: Vec<Findings> =
            crew.results(self.moments.len() as u64, "positions", &analyse).collect::<Result<_, _>>()?;
        let steps: Vec<Step> = (0..found.len()).map(|at| self.step(at, &found)).collect();
        let (was_stopped, bot) = (steps.len() < self.moments.len(), bot.to_string());
        let winners = self.winners.filter(|_| !was_stopped);
        Ok(Review { rules: self.rules, viewer: self.viewer, bot, seed, steps, was_stopped, winners })
    }

    fn analyse(&self, at: usize, analyst: &mut Analyst) -> Result<Findings, Diagnostic> {
        let (spec, here, next) = (self.rules.spec(), &self.moments[at], self.moments.get(at + 1));
        let mut found = Findings::default();
        // The move comes first, so that its judgement is the same whoever the viewer is.
        if let Some((view, made)) =
            next.and_then(|next| next.act).and_then(|(seat, made)| Some((here.view(seat)?, made)))
        {
            found.judgement =
                Some(Judgement::of(&analyst.appraise(view, &here.legal, made)?, made, here.legal.len() == 1));
        }
        let is_secret = next.and_then(|next| next.act).is_some_and(|(_, made)| spec.action(made.action).secret);
        let is_shared = self.seats().len() == 1 || !is_secret && here.is_shared() && next.is_none_or(Moment::is_shared);
        for &(seat, ref view) in here.views.iter().flatten().take(if is_shared { 1 } else { usize::MAX }) {
            let note = |outlook: &mut Outlook, values: Option<Values>| {
                let told = if is_shared { spec.everyone() } else { Seats::only(seat) };
                told.iter().for_each(|seat| outlook[seat.index()] = values.map(|values| values[seat.index()]));
            };
            note(&mut found.chances, analyst.chances(view)?);
            if let Some((deed, after)) = next.and_then(|next| next.deed(spec, Seats::only(seat)).zip(next.view(seat))) {
                note(&mut found.expected, analyst.expectation(view, deed, after)?);
            }
            if here.is_dealt {
                note(&mut found.at_first, analyst.expectation(view, Deed::Setup, view)?);
            }
        }
        Ok(found)
    }

    fn step(&self, at: usize, found: &[Findings]) -> Step {
        let (moment, own, before) = (&self.moments[at], &found[at], at.checked_sub(1).map(|before| &found[before]));
        let expected = before.map_or(own.at_first, |before| before.expected);
        let luck: Outlook = std::array::from_fn(|seat| Some(own.chances[seat]? - expected[seat]?));
        let is_whole = self.rules.spec().everyone().iter().all(|seat| own.chances[seat.index()].is_some());
        Step {
            number: moment.number,
            mover: moment.act.map(|(seat, _)| seat),
            deed: moment.deed(self.rules.spec(), self.seats()),
            judgement: before.and_then(|before| before.judgement.clone()),
            chances: is_whole.then(|| own.chances.map(Option::unwrap_or_default)),
            luck: luck.iter().any(Option::is_some).then(|| luck.map(Option::unwrap_or_default)),
        }
    }
}

impl Judgement {
    fn of(appraisal: &Appraisal, made: Move, is_forced: bool) -> Self {
        let Appraisal { best, ref losses, is_exact } = *appraisal;
        let (loss, count) = (average(losses.iter().copied()), losses.len() as f64);
        let noise = (average(losses.iter().map(|it| (it - loss).powi(2))) / (count - 1.0).max(1.0)).sqrt();
        let is_clear = stats::student(losses.len() as u64, ALPHA).is_some_and(|it| loss > SLIGHT.max(it * noise));
        // The search's first choice may do worse than the move once both get the same effort.
        let best = if loss > 0.0 { best } else { made };
        let is_mistake = if is_exact { loss > 0.0 } else { is_clear };
        Self { best, loss: loss.clamp(0.0, 1.0), noise, is_mistake, is_exact, is_forced }
    }
}

impl Review {
    /// The moves that were judged.
    pub fn judged(&self) -> impl Iterator<Item = (&Step, Seat, &Judgement)> {
        self.steps.iter().filter_map(|step| Some((step, step.mover?, step.judgement.as_ref()?)))
    }

    /// As the viewer saw it: "place b1", "duel ?".
    pub fn spell(&self, step: &Step) -> String {
        let spec = self.rules.spec();
        match step.deed {
            Some(Deed::Move(made)) => made.spelt(spec),
            Some(Deed::Secret(action)) => format!("{} ?", spec.action(action).name),
            _ if step.number == 0 => "the setup".into(),
            _ => "an edit".into(),
        }
    }
}
