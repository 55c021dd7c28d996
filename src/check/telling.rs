//! Finds where a ruleset's own words and numbers pass on what is hidden: `say`, public vars and values.

use super::findings::Found;
use crate::diagnostic::Diagnostic;
use crate::game::{Detail, Game, Rules};
use crate::script::Hook;
use crate::spec::{Seat, SeenBy, Spec, VarSpec};
use crate::state::{Chance, Computed, Event, Move, Recall, Rng, View, Viewer};

/// Positions imagined in search of one in which the same move can be made.
const TRIES: usize = 6;

/// Makes a move in two positions that look the same to an onlooker, and compares what it is told.
pub struct Twins {
    games: [Game; 2],
    rng: Rng,
}

/// A move, as an onlooker has it.
struct Seen {
    said: Vec<String>,
    events: Vec<Event>,
    view: View,
}

impl Twins {
    pub fn new(rules: &Rules, seed: u64) -> Self {
        let game = |stream| Game::unstarted(rules, Chance::quick(Rng::new(seed, stream)), Detail::Story);
        Self { games: [game(2), game(3)], rng: Rng::new(seed, 4) }
    }

    pub fn effort(&self) -> u64 {
        self.games.iter().map(Game::effort).sum()
    }

    /// Faults of the script are left to the playouts, which have a record to show for them.
    pub fn probe(&mut self, game: &Game, made: Move) -> Option<Found> {
        let (spec, mover) = (game.spec(), game.to_move()?);
        let onlooker = Seat::at(self.rng.below(spec.seats.len()));
        let (action, view) = (spec.action(made.action), game.bare_view(Viewer::Seat(onlooker), Recall::All));
        let is_unseen = action.secret && onlooker != mover;
        let [real, other] = &mut self.games;
        let twin_move = (0..TRIES).filter(|_| !action.reveals).find_map(|_| {
            other.resample(&view).ok()?;
            let alike = || other.legal().iter().filter(|it| **it == made || (is_unseen && it.action == made.action));
            alike().nth(self.rng.below(alike().count().max(1))).copied()
        })?;
        real.take_position(game).ok()?;
        let secrets = |game: &Game| -> Vec<i64> {
            spec.vars.iter().filter(|it| it.seen_by != SeenBy::All).flat_map(|it| held(game.position(), it)).collect()
        };
        let had_secret_vars = secrets(real) != secrets(other);
        let (here, mut there) = (Seen::of(real, made, onlooker)?, Seen::of(other, twin_move, onlooker)?);
        // A secret var that is cleared as it is told has been revealed on purpose.
        if had_secret_vars && secrets(real) == secrets(other) {
            return None;
        }
        let differs = |var: &&VarSpec| {
            var.seen_by == SeenBy::All && !held(&here.view.position, var).eq(held(&there.view.position, var))
        };
        let var = spec.vars.iter().find(differs);
        for var in spec.vars.iter().filter(|var| var.seen_by == SeenBy::All) {
            var.holders().for_each(|seat| there.view.position.set_var(var, seat, &here.view.position.var(var, seat)));
        }
        // A move that shows a pile to some of the seats is meant to tell of it.
        let shows = here.events.iter().any(|event| matches!(event, Event::Shown { kinds: None, .. }));
        if shows || (&here.events, &here.view) != (&there.events, &there.view) {
            return None;
        }
        let (name, verb) = (spec.seat_name(onlooker), &action.name);
        let help = format!(
            "if that is meant, give the action `{verb}` the key `reveals: true`; bots learn only from `show` and `reveal`"
        );
        if let Some(var) = var {
            let warning = Diagnostic::warning(format!(
                "the var `{}`, which everyone sees, passes on something that {name} cannot see",
                var.name
            ));
            let warning =
                warning.at(spec.place_of("vars", &var.name)).note(format!("it does so after `{}`", made.spelt(spec)));
            return Some(("telling-var", warning.help(help)));
        }
        let at = (0..here.said.len().max(there.said.len())).find(|&at| here.said.get(at) != there.said.get(at))?;
        let [said, other] =
            [here, there].map(|it| it.said.get(at).map_or("nothing".into(), |text| format!("\"{text}\"")));
        let warning =
            Diagnostic::warning(format!("what is said after `{verb}` passes on something that {name} cannot see"))
                .at(game.rules().script().place_of(&Hook::Action(made.action).name(spec)))
                .note(format!(
                    "after `{}` all are told {said}, and {other} where only hidden things differ",
                    made.spelt(spec)
                ));
        Some(("telling", warning.help(format!("use `g.tell` for one seat; or {help}"))))
    }
}

fn held<'a>(position: &'a crate::state::Position, var: &'a VarSpec) -> impl Iterator<Item = i64> {
    var.holders().flat_map(|seat| position.var(var, seat))
}

impl Seen {
    /// None if the move fails, or ends the game: then there is nothing left to keep secret.
    fn of(game: &mut Game, made: Move, onlooker: Seat) -> Option<Self> {
        game.play(made, None).ok()?;
        game.take_printed();
        game.to_move()?;
        let (spec, viewer) = (game.spec(), Viewer::Seat(onlooker));
        let (mut said, mut events) = (Vec::new(), Vec::new());
        for event in game.plies().last()?.events.iter().filter_map(|event| event.seen_by(viewer, spec)) {
            match event {
                Event::Said { text, to } => said.extend((to == spec.everyone()).then_some(text)),
                event => events.push(event),
            }
        }
        Some(Self { said, events, view: game.bare_view(viewer, Recall::Nothing) })
    }
}

/// Holds the values that a seat is shown to those that the rules would use.
pub fn values(game: &Game, seat: Seat) -> Option<Found> {
    let (rules, spec) = (game.rules(), game.spec());
    if spec.values.is_empty() {
        return None;
    }
    let view = game.bare_view(Viewer::Seat(seat), Recall::Nothing);
    let real = match rules.values(&view, game.position()).into_iter().collect::<Result<Vec<_>, _>>() {
        Ok(real) => real,
        Err(fault) => return Some(("value", fault.note("the screen would lack this value here"))),
    };
    let shown = rules.with_values(view).values;
    let odd = real.iter().find(|it| !shown.contains(it)).or_else(|| shown.iter().find(|it| !real.contains(it)))?;
    Some(("leaky-value", hidden_value(rules, spec, odd, seat)))
}

fn hidden_value(rules: &Rules, spec: &Spec, odd: &Computed, seat: Seat) -> Diagnostic {
    let value = &spec.values[odd.value];
    Diagnostic::error(format!(
        "the value `{}` depends on something that {} cannot see",
        value.name,
        spec.seat_name(seat)
    ))
    .at(rules.script().place_of(spec.words.text(value.function)))
    .note("it is worked out for the screen without what is hidden, so that seat is shown another than the rules use")
    .help("work it out from what lies open, or show it only where its viewers know enough, with `in: ZONE`")
}
