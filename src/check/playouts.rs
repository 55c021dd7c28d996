//! Seeded random games, watched for faults.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::findings::Findings;
use super::secrets::{Prober, offering_place};
use super::telling::{self, Twins};
use crate::diagnostic::{Diagnostic, Severity, prose};
use crate::game::{Act, Detail, Game, Rules};
use crate::script::Hook;
use crate::spec::{Action, Atom, Kind, Seats, Word};
use crate::state::{Chance, Move, Rng};

/// A game is given up after so many moves.
const LONGEST: usize = 2000;
/// Each sort of position is probed the first so many times that it is met, in the usual game and in each other.
const FIRST_PROBES: (usize, usize) = (16, 2);
/// After that, one in so many is.
const PROBE_RATE: usize = 40;
/// A game goes in a circle if, for this many moves, it has stayed among positions that it has all worn out.
const CIRCLE: usize = 1000;
/// Visits for each legal move, after which random play has all but surely tried every way out.
const WORN_OUT: usize = 20;
/// In fewer finished games, a seat may go without a move by chance.
const ENOUGH_GAMES: usize = 10;

const MOST_SLIPS: usize = 200;

pub struct Playouts<'a> {
    pub findings: Findings<'a>,
    pub games: usize,
    pub moves: usize,
    /// By name, since options may add and remove actions and kinds.
    pub offered: HashSet<String>,
    pub used: HashSet<String>,
    /// Each ability that was carried out, as its kind and event.
    pub fired: HashSet<(String, String)>,
    rng: Rng,
    /// The work that may still be done, if that is limited.
    effort: Option<u64>,
    /// The slips that were met. Each is met twice as dearly, so after a few no more are looked for.
    slips: usize,
}

/// What is kept between the games of one choice of options.
struct Watch {
    prober: Prober,
    twins: Twins,
    /// How often each question was put with each set of actions.
    met: HashMap<(Option<Word>, Vec<Action>), usize>,
    first_probes: usize,
    unseen: Vec<Kind>,
    moved: Seats,
    ended: usize,
    unfinished: Vec<Game>,
}

impl<'a> Playouts<'a> {
    pub fn new(seed: u64, findings: Findings<'a>, effort: Option<u64>) -> Self {
        let (offered, used, fired) = Default::default();
        Self { findings, games: 0, moves: 0, offered, used, fired, rng: Rng::new(seed, 0), effort, slips: 0 }
    }

    /// Plays until either limit is reached. False if time ran out first.
    pub fn run(&mut self, rules: &Rules, (games, moves): (usize, usize)) -> bool {
        let spec = rules.spec();
        let (prober, unseen) = (Prober::new(rules, self.rng.next_u64()), spec.kind_ids().collect());
        let first_probes = if self.games == 0 { FIRST_PROBES.0 } else { FIRST_PROBES.1 };
        let (met, moved, unfinished) = Default::default();
        let twins = Twins::new(rules, self.rng.clone().next_u64());
        let mut watch = Watch { prober, twins, first_probes, met, unseen, moved, ended: 0, unfinished };
        let (before, mut played) = (self.moves, 0);
        while played < games && self.moves - before < moves && self.has_time() {
            self.play(rules, played, &mut watch);
            played += 1;
        }
        self.games += played;
        let actions = watch.met.keys().flat_map(|(_, actions)| actions);
        self.offered.extend(actions.map(|&action| spec.action(action).name.clone()));
        let used = spec.kind_ids().filter(|kind| !watch.unseen.contains(kind));
        self.used.extend(used.map(|kind| spec.kind_name(kind).to_owned()));
        if let Some(idle) = (spec.everyone() - watch.moved).iter().next().filter(|_| watch.ended >= ENOUGH_GAMES) {
            let warning = Diagnostic::warning(format!("{} never got to move", spec.seat_name(idle)));
            let handler = rules.script().place_of(&Hook::Action(Action(0)).name(spec));
            let help = "the turn passes only when the script calls `g.end_turn()` or `g.give_turn(seat)`";
            self.findings.add(warning.at(handler).help(help));
        }
        if let Some(game) = watch.unfinished.first() {
            self.findings.add_played("endless", unending(rules, watch.ended), game, None);
        }
        self.has_time()
    }

    fn has_time(&self) -> bool {
        self.effort != Some(0)
    }

    /// Takes the work of this game and its probes off what is left. `paid` is how much of it already was.
    fn pay(&mut self, game: &Game, watch: &Watch, paid: &mut u64) {
        let done = game.effort() + watch.effort();
        let due = done - std::mem::replace(paid, done);
        self.effort = self.effort.map(|left| left.saturating_sub(due));
    }

    /// Makes a move or the setup. A slip on the way is noted, and then the game goes on as it would in play.
    fn attempt(&mut self, game: &mut Game, act: Act) -> bool {
        for is_strict in [self.slips < MOST_SLIPS, false] {
            game.set_strict(is_strict);
            let done = if let Act::Move(_, made) = act { game.play(made, None) } else { game.set_up(None) };
            game.set_strict(false);
            let (fired, spec) = (game.take_fired(), game.spec());
            self.fired.extend(
                fired.iter().map(|it| (spec.kind_name(it.kind(spec)).into(), spec.words.text(it.event(spec)).into())),
            );
            let Err(fault) = done.map_err(Diagnostic::from) else { return true };
            if fault.severity != Severity::Warning {
                self.findings.add_played("error", fault, game, Some(act));
                break;
            }
            self.slips += 1;
            self.findings.add_played("slip", fault, game, None);
        }
        false
    }

    fn play(&mut self, rules: &Rules, number: usize, watch: &mut Watch) {
        // Narration is worked out only where someone reads it, and can fail too.
        let detail = if (self.games + number).is_multiple_of(8) { Detail::Story } else { Detail::Quiet };
        let mut game = Game::unstarted(rules, Chance::seeded(self.rng.next_u64(), rules.spec()), detail);
        let mut paid = game.effort() + watch.effort();
        game.take_fired();
        if !self.attempt(&mut game, Act::Setup) {
            self.moves += 1;
            return self.pay(&game, watch, &mut paid);
        }
        // Each position of the game's last stretch, with its visits and its number of legal moves.
        let mut visits: HashMap<u64, (usize, usize)> = HashMap::new();
        for ply in 0..LONGEST {
            watch.note_kinds(&game);
            game.take_printed();
            let Some(seat) = game.to_move() else {
                watch.ended += 1;
                return;
            };
            watch.moved = watch.moved | Seats::only(seat);
            let mut actions: Vec<Action> = game.legal().iter().map(|made| made.action).collect();
            actions.sort_unstable();
            actions.dedup();
            let Some(made) = self.choose(&game, &actions, number.is_multiple_of(2)) else { return };
            let met = watch.met.entry((game.position().agenda.last().map(|step| step.name), actions)).or_default();
            *met += 1;
            let is_ambiguous = game.check_spelling(made).is_err();
            if is_ambiguous || *met <= watch.first_probes || self.rng.below(PROBE_RATE) == 0 {
                let mut found = watch.prober.probe(&mut game, seat);
                found.extend(
                    [seat, rules.spec().everyone().after(seat).unwrap_or(seat)]
                        .into_iter()
                        .find_map(|seat| telling::values(&game, seat)),
                );
                found.extend(watch.twins.probe(&game, made));
                for (sort, fault) in found {
                    self.findings.add_played(sort, fault, &game, None);
                }
            }
            if is_ambiguous {
                return;
            }
            if ply >= LONGEST - CIRCLE {
                visits.entry(FxBuildHasher.hash_one(game.position())).or_insert((0, game.legal().len())).0 += 1;
            }
            self.moves += 1;
            let goes_on = self.attempt(&mut game, Act::Move(seat, made));
            self.pay(&game, watch, &mut paid);
            if !goes_on || !self.has_time() {
                return;
            }
        }
        if game.to_move().is_none() {
            watch.ended += 1;
        } else if visits.values().all(|&(visits, moves)| visits >= WORN_OUT * moves) {
            self.circle(game, &visits);
        } else if watch.unfinished.is_empty() {
            watch.unfinished.push(game);
        }
    }

    /// Choosing the action first gives a rare one its turn beside one with a hundred moves.
    fn choose(&mut self, game: &Game, actions: &[Action], uniformly: bool) -> Option<Move> {
        let action = *actions.get(self.rng.below(actions.len().max(1)))?;
        let moves = || game.legal().iter().filter(|made| uniformly || made.action == action);
        moves().nth(self.rng.below(moves().count())).copied()
    }

    /// Reports a game that cannot end, cut back to where it entered its circle.
    fn circle(&mut self, mut game: Game, circle: &HashMap<u64, (usize, usize)>) {
        let mut step = LONGEST;
        while step > 0 {
            let before = game.plies().len();
            if game.undo(step).is_err() || !circle.contains_key(&FxBuildHasher.hash_one(game.position())) {
                while game.plies().len() < before && game.redo().unwrap_or(false) {}
            }
            step /= 2;
        }
        let (moves, size) = (prose::counted(game.plies().len() - 1, "move"), prose::counted(circle.len(), "position"));
        let fault = Diagnostic::error(format!("after {moves}, this game stayed within {size} and never ended"))
            .at(ending_place(game.rules()))
            .help("end the game in `outcome` when nothing can change any more");
        self.findings.add_played("circle", fault, &game, None);
    }
}

impl Watch {
    fn effort(&self) -> u64 {
        self.prober.effort() + self.twins.effort()
    }
    /// A kind is in use once it lies anywhere, or a move can name it.
    fn note_kinds(&mut self, game: &Game) {
        let spec = game.spec();
        if self.unseen.is_empty() {
            return;
        }
        let mut seen = vec![false; spec.kinds.len()];
        let zones = spec.zone_ids().chain([spec.the_box()]);
        zones.flat_map(|zone| game.position().contents(spec, zone)).for_each(|(kind, _)| seen[kind.index()] = true);
        for made in game.legal() {
            let args = made.arguments(spec);
            args.filter(|(arg, _)| arg.atom == Atom::Kind).for_each(|(_, kind)| seen[kind as usize] = true);
        }
        self.unseen.retain(|kind| !seen[kind.index()]);
    }
}

fn ending_place(rules: &Rules) -> Option<crate::diagnostic::Place> {
    rules.script().place_of("outcome").or_else(|| offering_place(rules, None))
}

/// Random play may just be too aimless for a sound game, so this is an error only if nothing could end it.
fn unending(rules: &Rules, ended: usize) -> Diagnostic {
    let fault = if !rules.script().can_end() {
        Diagnostic::error("nothing in the script ends the game")
            .help("add `fn outcome(g)`, and call `g.win(seat, \"reason\")` or `g.tie(\"reason\")` in it")
    } else {
        let which = if ended == 0 { "no random game ended" } else { "some random games did not end" };
        Diagnostic::warning(format!("{which} within {LONGEST} moves"))
            .help("check that an ending can always be reached; if players can stall, limit the turns")
    };
    fault.at(ending_place(rules))
}
