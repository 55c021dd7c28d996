//! One suite for all of `rulesets/`, over seeded random games.

use std::path::Path;

use super::{built_in, play_at_random, replay, start};
use crate::game::{Detail, Game, Rules, Runner};
use crate::spec::{Action, Atom, Settings, Spec, Zone, built_in_names};
use crate::state::{Event, Move, Position, Recall, Rng, Spot, View, Viewer};

/// Each built-in with its defaults; and with the most players and each option's last value, if that differs.
fn each_ruleset(test: impl Fn(&Rules, u64)) {
    for name in built_in_names() {
        let rules = built_in(&name);
        let spec = rules.spec();
        let set = spec.options.iter().filter_map(|it| Some((it.name.clone(), it.values.last()?.to_string())));
        let other = Settings { players: Some(*spec.players.end()), set: set.collect() };
        test(&rules, 1);
        test(&if other == spec.settings { rules } else { Rules::open(&name, &other).unwrap() }, 2);
    }
}

fn census(spec: &Spec, position: &Position) -> Vec<usize> {
    let mut counts = vec![0; spec.kinds.len()];
    for zone in (0..spec.zones.len()).map(Zone::at) {
        let contents: Vec<_> = position.contents(spec, zone).collect();
        assert_eq!(contents.iter().map(|(_, count)| count).sum::<usize>(), position.size(zone));
        contents.iter().for_each(|(kind, count)| counts[kind.index()] += count);
    }
    counts
}

#[test]
fn every_built_in_compiles_whole_and_has_its_rules_written_down() {
    each_ruleset(|rules, _| {
        let name = &rules.spec().name;
        assert!(rules.script().obstacles().is_empty(), "{name}: {:?}", rules.script().obstacles());
        assert!(rules.script().warnings().next().is_none(), "{name}");
        assert!(rules.files().top().readme.is_some() && !rules.spec().about.is_empty(), "{name}");
    });
}

#[test]
fn pieces_are_conserved() {
    each_ruleset(|rules, seed| {
        let (spec, mut rng) = (rules.spec(), Rng::new(seed, 1));
        let mut game = Game::new(rules, seed, Detail::Story, None).unwrap();
        let mut expected = census(spec, game.position());
        while play_at_random(&mut game, &mut rng) {
            for event in &game.plies().last().unwrap().events {
                if let Event::Moved { piece, from, .. } = event
                    && *from == Spot::Zone(spec.the_box())
                {
                    expected[piece.kind().unwrap().index()] += 1;
                }
            }
            assert_eq!(census(spec, game.position()), expected, "{}", spec.name);
        }
    });
}

/// Any action with any arguments of the right types.
fn any_move(spec: &Spec, rng: &mut Rng) -> Move {
    let mut made = Move::bare(Action::at(rng.below(spec.actions.len())));
    let action = spec.action(made.action);
    made.arity = (action.required + rng.below(action.args.len() - action.required + 1)) as u8;
    for (slot, arg) in made.args.iter_mut().zip(&action.args).take(made.arity.into()) {
        *slot = rng.below(match arg.atom {
            Atom::Cell => spec.geometry.cells.len(),
            Atom::Kind => spec.kinds.len(),
            Atom::Seat => spec.seats.len(),
            _ => 9,
        }) as i32;
    }
    made
}

#[test]
fn what_is_offered_is_accepted_and_what_is_not_is_refused() {
    each_ruleset(|rules, seed| {
        let (spec, mut rng, mut game) = (rules.spec(), Rng::new(seed, 2), start(rules, seed));
        let interpret =
            |game: &mut Game, text: &str| game.interpret(&text.to_uppercase().split(' ').collect::<Vec<_>>());
        while play_at_random(&mut game, &mut rng) && game.to_move().is_some() {
            let (before, legal) = (game.position().clone(), game.legal().to_vec());
            let spelt: Vec<String> = legal.iter().map(|made| made.spelt(spec)).collect();
            for (made, text) in legal.iter().zip(&spelt).step_by(1 + legal.len() / 8) {
                assert_eq!(interpret(&mut game, text).ok(), Some(*made), "{}: {text}", spec.name);
            }
            let other = any_move(spec, &mut rng);
            assert_eq!(interpret(&mut game, &other.spelt(spec)).is_ok(), spelt.contains(&other.spelt(spec)));
            assert!(legal.contains(&other) || game.play(other, None).is_err());
            assert!(*game.position() == before && game.legal() == legal);
        }
    });
}

fn views(game: &Game) -> Vec<View> {
    game.spec().everyone().iter().map(|seat| game.view(Viewer::Seat(seat), Recall::All)).collect()
}

#[test]
fn saving_and_loading_and_undo_and_redo_give_the_same_position() {
    each_ruleset(|rules, seed| {
        let (mut rng, mut game) = (Rng::new(seed, 3), start(rules, seed));
        let mut seen = vec![(game.position().clone(), views(&game))];
        while play_at_random(&mut game, &mut rng) {
            seen.push((game.position().clone(), views(&game)));
        }
        let same = |game: &Game| seen[game.plies().len() - 1] == (game.position().clone(), views(game));
        let (name, record) = (&rules.spec().name, crate::record::text(&game, Path::new("")));
        assert!(same(&replay(&record, 99)), "{name}");

        let half = seen.len() / 2;
        let taken_back: Vec<_> = game.moves().skip(seen.len() - 1 - half).collect();
        assert_eq!(game.undo(half).unwrap().len(), half);
        assert!(same(&game) && same(&replay(&crate::record::text(&game, Path::new("")), 99)), "{name}");
        while game.redo().unwrap() {
            assert!(same(&game), "{name}");
        }
        // Making the same moves by hand brings the same draws.
        game.undo(half).unwrap();
        taken_back.iter().for_each(|&(_, made)| game.play(made, None).unwrap());
        assert_eq!(crate::record::text(&game, Path::new("")), record);
    });
}

#[test]
fn a_resampled_position_gives_the_same_view_and_moves_and_plays_to_an_end() {
    each_ruleset(|rules, seed| {
        let (spec, mut rng, mut game) = (rules.spec(), Rng::new(seed, 4), start(rules, seed));
        let mut runner = Runner::new(rules, Rng::new(seed, 5));
        while let Some(mover) = game.to_move() {
            let ply = game.plies().len();
            let other = spec.everyone().after(mover).unwrap();
            for (seat, recall) in [(mover, Recall::All), (other, Recall::All), (mover, Recall::Last(2))] {
                let view = game.view(Viewer::Seat(seat), recall);
                runner.resample_tracked(&view).unwrap();
                assert!(View::of(spec, runner.position(), view.viewer, recall) == view, "{} at {ply}", spec.name);
                assert_eq!(census(spec, runner.position()), census(spec, game.position()), "{} at {ply}", spec.name);
                assert!(seat != mover || runner.moves().eq(game.legal().iter().copied()), "{} at {ply}", spec.name);
            }
            if ply % 8 == 1 {
                runner.playout(20_000).unwrap();
                assert!(runner.position().ending.is_some(), "{} at {ply}", spec.name);
            }
            play_at_random(&mut game, &mut rng);
        }
    });
}

#[test]
fn compiled_code_and_rhai_play_the_same_games() {
    each_ruleset(|rules, seed| {
        let mut games = [start(rules, seed), start(&rules.clone().interpreted(), seed)];
        let mut bots = [rules.clone(), rules.clone().interpreted()].map(|rules| Runner::new(&rules, Rng::new(seed, 6)));
        let mut rngs = [Rng::new(seed, 7), Rng::new(seed, 7)];
        loop {
            let ([a, b], name) = (&games, &rules.spec().name);
            assert!(a.position() == b.position() && a.legal() == b.legal() && views(a) == views(b), "{name}");
            assert_eq!(a.plies().last().unwrap().drawn, b.plies().last().unwrap().drawn, "{name}");
            assert!(a.measures().eq(b.measures()), "{name}");
            if let Some(seat) = a.to_move().filter(|_| a.plies().len() % 16 == 3) {
                let view = a.view(Viewer::Seat(seat), Recall::All);
                let [x, y] = bots.each_mut().map(|bot| {
                    bot.resample(&view).unwrap();
                    (bot.position().clone(), bot.evaluate(seat).unwrap())
                });
                assert!(x == y, "{name}");
            }
            if !games.iter_mut().zip(&mut rngs).all(|(game, rng)| play_at_random(game, rng)) {
                break;
            }
        }
        // A move that is handed to rhai agrees with rhai, and shows nothing.
        assert_eq!((games[0].runner.bail_outs, bots[0].bail_outs), (0, 0), "{}", rules.spec().name);
    });
}

#[test]
fn compiled_code_never_hands_a_built_in_back_to_rhai() {
    each_ruleset(|rules, seed| {
        let mut runner = Runner::new(rules, Rng::new(seed, 8));
        for _ in 0..20 {
            let mut tries = 0;
            let playout = |runner: &mut Runner| {
                tries += 1;
                runner.start().and_then(|()| runner.playout(20_000))
            };
            runner.without_rollback(playout).unwrap();
            assert_eq!(tries, 1, "{}", rules.spec().name);
        }
    });
}

/// A playout tracks nobody's knowledge, and so moves pieces by shorter ways.
#[test]
fn a_move_does_the_same_whether_or_not_it_is_watched() {
    each_ruleset(|rules, seed| {
        let (mut watched, mut rng) = (Runner::new(rules, Rng::new(seed, 9)), Rng::new(seed, 10));
        watched.resample_tracked(&start(rules, seed).view(Viewer::Seat(crate::spec::Seat(0)), Recall::All)).unwrap();
        let mut unwatched = watched.clone();
        unwatched.load(watched.position());
        for _ in 0..300 {
            let Some(made) = (watched.count() > 0).then(|| watched.nth(rng.below(watched.count()))) else { break };
            watched.play(made).and_then(|()| unwatched.play(made)).unwrap();
            assert!(
                watched.position() == unwatched.position() && watched.moves().eq(unwatched.moves()),
                "{}",
                rules.spec().name
            );
        }
    });
}
