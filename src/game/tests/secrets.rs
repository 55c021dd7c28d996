//! What seats know, what they must not, and where chance comes from.

use std::collections::HashSet;

use super::{built_in, load, play, play_at_random, replay, start};
use crate::game::{Game, Runner};
use crate::spec::{Cell, Seat, Settings};
use crate::state::{Position, Recall, Rng, View, Viewer};

const FIRST: Viewer = Viewer::Seat(Seat(0));
const SECOND: Viewer = Viewer::Seat(Seat(1));

fn sample(game: &Game, viewer: Viewer, seed: u64) -> Position {
    let mut runner = Runner::new(game.rules(), Rng::new(seed, 0));
    runner.resample(&game.view(viewer, Recall::All)).unwrap();
    runner.position().clone()
}

/// The kinds in a zone, in order, each as often as it is there.
fn content(game: &Game, position: &Position, zone: &str) -> String {
    let spec = game.spec();
    let kinds = position.contents(spec, spec.find_zone(zone).unwrap());
    kinds.flat_map(|(kind, count)| vec![spec.kind_name(kind); count]).collect::<Vec<_>>().join(" ")
}

/// All that a zone holds in any of many samples.
fn sampled(game: &Game, viewer: Viewer, zone: &str) -> HashSet<String> {
    (0..200).map(|seed| content(game, &sample(game, viewer, seed), zone)).collect()
}

fn set(items: &[&str]) -> HashSet<String> {
    items.iter().map(ToString::to_string).collect()
}

fn duel(hand: &str, pick: &str) -> Game {
    let deal = format!("* blue.deck: {hand}\n* red.deck: thunder thunder rainbow water");
    replay(&format!("[Game \"dragon-crossing\"]\n{deal}\nblue: duel {pick}"), 0)
}

#[test]
fn twins_resample_alike_for_one_seed_and_differ_between_seeds() {
    let (a, b) = (duel("fire ghost water fire", "fire"), duel("thunder rainbow water water", "water"));
    assert!(a.view(SECOND, Recall::All) == b.view(SECOND, Recall::All));
    assert!(a.view(FIRST, Recall::All) != b.view(FIRST, Recall::All));
    assert!((0..50).all(|seed| sample(&a, SECOND, seed) == sample(&b, SECOND, seed)));
    assert!(sampled(&a, SECOND, "blue.hand").len() > 10);
    assert_eq!(sampled(&a, SECOND, "red.hand"), set(&["water thunder thunder rainbow"]));
}

#[test]
fn a_secret_move_in_flight_is_redrawn_from_what_would_have_been_offered() {
    assert_eq!(
        sampled(&duel("fire ghost water fire", "fire"), SECOND, "blue.pick"),
        set(&["fire", "water", "thunder"])
    );
}

/// Each seat may `take` from the table in sight, `draw` unseen, `play` in sight and `bury` unseen.
fn card_game() -> Game {
    let yaml = "
seats: [a, b]
kinds: [fire, water, ghost]
zones:
  table: { seen_by: all, start: { fire: 2, water: 1 } }
  deck: { seen_by: nobody, start: { fire: 3, ghost: 3 } }
  grave: { seen_by: nobody }
  hand: { per_seat: true, seen_by: owner }
actions: { take: { args: [kind] }, draw: {}, play: { args: [kind] }, bury: { args: [kind], secret: true }, show: {}, swap: {} }";
    let script = r#"
fn moves(g) { g.offer("take", g.table.kinds); g.offer("draw"); g.offer("show"); g.offer("swap");
    g.offer("play", g.me.hand.kinds); g.offer("bury", g.me.hand.kinds); }
fn on_take(g, kind) { g.table.send(kind, g.me.hand); }
fn on_draw(g) { g.deck.draw(g.me.hand); }
fn on_play(g, kind) { g.me.hand.send(kind, g.table); }
fn on_bury(g, kind) { g.me.hand.send(kind, g.grave); }
fn on_swap(g) { a.hand.swap(g.grave); }
fn on_show(g) { g.me.hand.show_to(b); }"#;
    start(&load(yaml, script), 0)
}

fn known(game: &Game, zone: &str) -> String {
    let (spec, view) = (game.spec(), game.view(SECOND, Recall::All));
    let known = view.known_in(spec.find_zone(zone).unwrap()).iter();
    known.map(|&(kind, count)| format!("{count} {}", spec.kind_name(kind))).collect::<Vec<_>>().join(", ")
}

#[test]
fn knowledge_of_a_hand_is_a_lower_bound_for_each_kind() {
    let mut game = card_game();
    play(&mut game, "take fire; draw; draw; draw; draw");
    assert_eq!(known(&game, "a.hand"), "1 fire");
    play(&mut game, "play fire");
    assert!(content(&game, game.position(), "a.hand").contains("fire"));
    assert_eq!(known(&game, "a.hand"), "");
}

#[test]
fn when_a_piece_leaves_unseen_every_bound_drops() {
    for buried in ["fire", "water"] {
        let mut game = card_game();
        play(&mut game, &format!("take fire; take fire; take water; bury {buried}"));
        assert_eq!(known(&game, "a.hand"), "1 fire");
        assert_eq!(sampled(&game, SECOND, "grave"), set(&["fire", "water"]));
        assert_eq!(sampled(&game, SECOND, "deck"), set(&["fire fire fire ghost ghost ghost"]));
    }
}

#[test]
fn a_look_at_a_hand_settles_it_and_its_deck() {
    let mut game = card_game();
    play(&mut game, "draw; draw; draw");
    assert!(sampled(&game, SECOND, "a.hand").len() > 1);
    play(&mut game, "show");
    for zone in ["a.hand", "deck"] {
        assert_eq!(sampled(&game, SECOND, zone), set(&[&content(&game, game.position(), zone)]));
    }
}

#[test]
fn what_was_known_of_two_piles_is_swapped_with_them() {
    let mut game = card_game();
    play(&mut game, "take fire; take water; draw; swap");
    assert_eq!((known(&game, "a.hand").as_str(), known(&game, "grave").as_str()), ("", "1 fire, 1 water"));
    assert_eq!(sampled(&game, SECOND, "grave"), set(&["fire fire water", "fire water ghost"]));
    play(&mut game, "take fire; swap; swap");
    assert_eq!(sampled(&game, FIRST, "grave"), set(&[&content(&game, game.position(), "grave")]));
    assert_eq!(sampled(&game, SECOND, "a.hand"), set(&["fire"]));
}

#[test]
fn imagine_can_redeal_a_piece_and_keep_its_state() {
    let yaml = "
seats: [a, b]
kinds: [fire, water]
piece_state: { told: false }
zones:
  deck: { seen_by: nobody, start: { fire: 4, water: 4 } }
  rack: { per_seat: true, slots: 1, seen_by: others }
actions: { wait: {} }";
    let script = r#"fn moves(g) { g.offer("wait"); } fn on_wait(g) {}
fn setup(g) { let slot = a.rack.cell(1); slot.told = g.deck.draw(slot) != none; }
fn imagine(g, seat) { a.rack.cell(1).redeal(water, g.deck); true }"#;
    let game = start(&load(yaml, script), 0);
    assert_eq!(sampled(&game, FIRST, "a.rack"), set(&["water"]));
    assert_eq!(sampled(&game, FIRST, "deck"), set(&["fire fire fire fire water water water"]));
    assert_eq!(sample(&game, FIRST, 0).top(Cell(0)).unwrap().state, 1);

    let trade = "g.deck.send(fire, b.rack); a.rack.cell(1).redeal(b.rack.cell(1)); b.rack.send_all(g.deck);";
    let game = start(&load(yaml, &script.replace("a.rack.cell(1).redeal(water, g.deck);", trade)), 0);
    assert_eq!(sampled(&game, FIRST, "a.rack"), set(&["fire"]));
}

#[test]
fn a_secret_var_is_redrawn_from_its_declared_values() {
    let yaml = "
seats: [a, b]
vars: { door: { values: [1, 2, 3], per_seat: true, seen_by: owner } }
actions: { hide: { args: [number], secret: true }, wait: {} }";
    let script = r#"fn moves(g) { g.offer("hide", 1..3); g.offer("wait"); }
fn on_hide(g, door) { g.me.door = door; g.end_turn(); }
fn on_wait(g) {}"#;
    let mut game = start(&load(yaml, script), 0);
    let doors = |game: &Game| (0..100).map(|seed| sample(game, SECOND, seed).vars[0]).collect::<HashSet<_>>();
    play(&mut game, "hide 2");
    assert_eq!(doors(&game), HashSet::from([1, 2]));
    play(&mut game, "wait");
    assert_eq!(doors(&game), HashSet::from([1, 2, 3]));
    assert_eq!(sample(&game, FIRST, 0).vars[0], 2);
}

#[test]
fn a_step_does_not_give_away_the_secret_move_that_it_repeats() {
    let yaml = "seats: [a, b]\nkinds: [rock, paper]\nactions: { pick: { args: [kind], secret: true }, go: {} }";
    let script = r#"fn moves(g) { g.offer("pick", g.kinds); }
fn on_pick(g, kind) { g.ask(b, "answer"); g.then("judge", kind); }
fn answer(g) { g.offer("go"); }
fn on_go(g) {}
fn judge(g, kind) { g.win(if kind == rock { a } else { b }, "judged"); }"#;
    let rules = load(yaml, script);
    let [rock, paper] = ["pick rock", "pick paper"].map(|pick| {
        let mut game = start(&rules, 0);
        play(&mut game, pick);
        game
    });
    assert!(rock.view(SECOND, Recall::All) == paper.view(SECOND, Recall::All));
    assert_eq!((0..50).map(|seed| sample(&rock, SECOND, seed)).collect::<HashSet<_>>().len(), 2);
}

fn board_game() -> Game {
    let yaml = "
seats: [a, b, c]
kinds: [spy, bomb]
zones:
  board: { grid: 2, seen_by: all }
  deck: { ordered: true, shuffled: true, seen_by: nobody, start: { spy: 2, bomb: 2 } }
  bag: { seen_by: nobody }
  hand: { per_seat: true, seen_by: owner, start: { spy: 1, bomb: 1 } }
actions: { lay: { args: [kind], secret: true }, slide: {}, peek: {}, gather: {} }";
    let script = r#"
fn moves(g) { g.offer("lay", g.me.hand.kinds); g.offer("slide"); g.offer("peek"); g.offer("gather"); }
fn on_lay(g, kind) { g.me.hand.send_face_down(kind, g.board.empty.first); }
fn on_slide(g) { g.board.occupied.first.send(g.board.empty.last); }
fn on_peek(g) { g.board.occupied.show_to(c); }
fn on_gather(g) { g.deck.send_all(g.bag); }"#;
    start(&load(yaml, script), 0)
}

#[test]
fn a_face_down_piece_on_a_board_is_seen_by_some_seats_only() {
    let mut game = board_game();
    play(&mut game, "lay bomb; peek; slide");
    assert_eq!(sampled(&game, SECOND, "board"), set(&["spy", "bomb"]));
    for viewer in [FIRST, Viewer::Seat(Seat(2))] {
        assert_eq!(sampled(&game, viewer, "board"), set(&["bomb"]));
        assert_eq!(sampled(&game, viewer, "a.hand"), set(&["spy"]));
    }
}

#[test]
fn the_order_of_cards_that_nobody_saw_is_never_decided() {
    let mut game = board_game();
    play(&mut game, "gather");
    assert!(game.plies().iter().all(|ply| ply.drawn.is_empty()));
    assert_eq!(sampled(&game, SECOND, "bag"), set(&["spy spy bomb bomb"]));
}

fn in_battle() -> Game {
    let rules = built_in("dragonic");
    let battles = (0..).find_map(|seed| {
        let (mut game, mut rng) = (start(&rules, seed), Rng::new(seed, 0));
        while content(&game, game.position(), "arena").is_empty() {
            play_at_random(&mut game, &mut rng).then_some(())?;
        }
        Some(game)
    });
    battles.unwrap()
}

#[test]
fn a_shuffle_erases_places_and_not_what_a_zone_holds() {
    let game = in_battle();
    let (spec, view) = (game.spec(), game.view(FIRST, Recall::All));
    assert!(
        spec.zone(spec.find_zone("arena").unwrap()).cells().all(|cell| view
            .position
            .top(cell)
            .unwrap()
            .kind()
            .is_none())
    );
    assert_eq!(sampled(&game, FIRST, "arena"), set(&[&content(&game, game.position(), "arena")]));
}

fn tile(view: &View, slot: usize) -> Option<crate::spec::Kind> {
    view.position.top(Cell::at(slot - 1)).unwrap().kind()
}

#[test]
fn a_tile_that_is_turned_back_is_shown_once_and_then_only_remembered() {
    let mut game = start(&built_in("dragonic"), 3);
    play(&mut game, "choose body1; choose body2; flip 1; leave");
    assert!(tile(&game.view(FIRST, Recall::Nothing), 1).is_some());
    play(&mut game, "flip 2; leave; flip 3; leave; flip 4");
    let remembered = |recall| (1..=5).map(|slot| tile(&game.view(FIRST, recall), slot).is_some()).collect::<Vec<_>>();
    assert_eq!(remembered(Recall::Nothing), [false, false, false, true, false]);
    assert_eq!(remembered(Recall::Last(2)), [false, true, true, true, false]);
    assert_eq!(remembered(Recall::All), [true, true, true, true, false]);
}

#[test]
fn after_an_undo_slots_hold_what_they_held() {
    let rules = built_in("dragonic");
    for seed in 0..20 {
        let mut game = start(&rules, seed);
        play(&mut game, "choose body1; choose body2");
        // A resumed game takes a fresh seed only for what is still unseen.
        let mut resumed = replay("[Game dragonic]\nchoose body1\nchoose body2\nflip 3\n* table: legs2", seed);
        resumed.undo(1).unwrap();
        let look = |game: &mut Game, slot: usize| {
            play(game, &format!("flip {slot}"));
            let found = tile(&game.view(FIRST, Recall::Nothing), slot).unwrap();
            game.undo(1).unwrap();
            found
        };
        for game in [&mut game, &mut resumed] {
            let tiles: Vec<_> = (1..=24).map(|slot| look(game, slot)).collect();
            assert_eq!(tiles.iter().collect::<HashSet<_>>().len(), 24);
            assert_eq!(look(game, 9), tiles[8]);
        }
        assert_eq!(rules.spec().kind_name(look(&mut resumed, 3)), "legs2");
    }
}

#[test]
fn a_seed_always_gives_the_same_deal_and_an_edit_elsewhere_leaves_it_alone() {
    let hands = |set: &[(&str, &str)]| {
        let set = set.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let game = start(&crate::game::Rules::open("dragon-crossing", &Settings { players: None, set }).unwrap(), 7);
        ["blue.hand", "red.hand"].map(|zone| content(&game, game.position(), zone))
    };
    assert_eq!(hands(&[]), ["water water water ghost", "fire fire fire thunder"]);
    assert_eq!(
        hands(&[("size", "9"), ("zones.actions.start.place1", "1"), ("zones.extra", "{seen_by: all}")]),
        hands(&[])
    );
}

#[test]
fn every_resampled_fleet_is_legal_and_fits_the_shots() {
    let rules = built_in("battleships");
    let spec = rules.spec();
    for seed in 0..6 {
        let (mut game, mut rng, mut runner) =
            (start(&rules, seed), Rng::new(seed, 0), Runner::new(&rules, Rng::new(seed, 1)));
        while let Some(seat) = game.to_move() {
            runner.resample(&game.view(Viewer::Seat(seat), Recall::All)).unwrap();
            let zone =
                |seat: usize, name| spec.zone(spec.find_zone(&format!("{}.{name}", spec.seats[seat].name)).unwrap());
            let (sea, shots) = (zone(1 - seat.index(), "sea"), zone(seat.index(), "shots"));
            let name =
                |position: &Position, cell| position.top(cell).map(|piece| spec.kind_name(piece.kind().unwrap()));
            for (water, shot) in sea.cells().zip(shots.cells()) {
                let answer = if name(runner.position(), water).is_some() { "hit" } else { "miss" };
                assert!(name(game.position(), shot).is_none_or(|given| given == answer));
            }
            for ship in ["carrier", "battleship", "cruiser", "submarine", "destroyer"] {
                let berth = |position| {
                    (0..100)
                        .filter(|&at| name(position, Cell::at(sea.span.start + at)) == Some(ship))
                        .collect::<Vec<_>>()
                };
                let (real, imagined) = (berth(game.position()), berth(runner.position()));
                let straight = |step| {
                    imagined.windows(2).all(|pair| pair[1] == pair[0] + step && (step == 10 || pair[1] % 10 != 0))
                };
                assert!(imagined.len() == real.len() && (straight(1) || straight(10)), "{ship}: {imagined:?}");
                let is_sunk = |berth: &[usize]| {
                    berth.iter().all(|at| game.position().top(Cell::at(shots.span.start + at)).is_some())
                };
                assert_eq!(is_sunk(&imagined), is_sunk(&real));
                assert!(!is_sunk(&real) || imagined == real);
            }
            play_at_random(&mut game, &mut rng);
        }
    }
}

#[test]
fn a_card_that_was_drawn_unseen_is_imagined_at_the_odds_of_its_deck() {
    let yaml = "
seats: [a, b]
kinds: [red, blue]
zones: { deck: { seen_by: nobody, start: { red: 3, blue: 1 } }, hand: { per_seat: true, seen_by: owner } }
actions: { go: {} }";
    let script = r#"fn setup(g) { g.deck.draw(b.hand); } fn moves(g) { g.offer("go"); } fn on_go(g) {}
        fn evaluate(g, seat) { 10 * b.hand.count(red) + g.deck.count(red) }"#;
    let (game, seat) = (super::start(&super::load(yaml, script), 1), crate::spec::Seat(0));
    let view = game.view(Viewer::Seat(seat), Recall::All);
    let mut runner = Runner::new(game.rules(), Rng::new(0, 0));
    let deals: Vec<_> =
        (0..1000).map(|_| runner.resample(&view).and_then(|()| runner.evaluate(seat)).unwrap()).collect();
    let reds = deals.iter().filter(|&&deal| deal == Some(12)).count();
    assert!((710..=790).contains(&reds) && deals.iter().all(|deal| matches!(deal, Some(3 | 12))), "{reds}");
}
