//! What each seat is told of secret dice, marks and looks.

use crate::support::{folder, json_lines, rulebox_in};

const YAML: &str = "
seats: [ann, bob]
kinds: [ruby, opal]
piece_state: { marked: false }
dice: { die: 6 }
zones:
  bag: { seen_by: nobody, start: { ruby: 2, opal: 2 } }
  row: { slots: 2, seen_by: owner }
  rack: { slots: 3, seen_by: all }
  hand: { per_seat: true, seen_by: owner, start: { ruby: 1 } }
vars: { cup: { type: list of numbers, min: 1, max: 6, per_seat: true, seen_by: owner } }
actions: { shake: {}, mark: {}, deal: {}, boast: {} }";

const SCRIPT: &str = r#"
fn moves(g) { g.offer("shake"); g.offer("mark"); g.offer("deal"); g.offer("boast"); }
fn on_shake(g) { g.me.cup = [g.die.roll_for(g.me), g.die.roll_for(g.me)]; }
fn on_mark(g) { let slot = g.row.cell(2); g.bag.draw(slot); slot.marked = true; }
fn on_deal(g) { g.bag.draw(g.rack, 3); }
fn on_boast(g) { g.me.hand.show(); }"#;

fn replay(moves: &str, flags: &str) -> String {
    let home = folder(&[("v.yaml", YAML), ("v.rhai", SCRIPT)]);
    let args: Vec<_> = ["replay", "-"].into_iter().chain(flags.split(' ')).collect();
    rulebox_in(home.path(), &args, &format!("[Game \"v\"]\n{moves}")).ok()
}

#[test]
fn a_secret_roll_is_told_only_to_its_seat() {
    let [low, high] = ["shake\n* die: 1 2", "shake\n* die: 6 5"];
    for flags in ["--as bob", "--as bob --json"] {
        assert_eq!(replay(low, flags), replay(high, flags));
    }
    assert!(replay(high, "--as bob").contains("die comes up ? ?, seen by ann"));
    assert!(replay(high, "--as bob").contains("cup: ? ?"));
    assert!(replay(high, "--as bob --json").contains(r#""ann.cup":["?","?"]"#));
    assert!(replay(high, "--as ann").contains("die comes up 6 5, seen by ann"));
}

#[test]
fn people_see_the_state_of_a_face_down_piece_as_bots_do() {
    let record = "mark\n* bag: opal";
    assert!(replay(record, "--as bob").contains("2 ▒▒▒▒[marked]"));
    let piece = &json_lines(&replay(record, "--as bob --json"))[1]["view"]["zones"]["row"]["cells"]["2"][0];
    assert_eq!((&piece["kind"], &piece["state"]["marked"]), (&"?".into(), &true.into()));
}

#[test]
fn pieces_are_told_in_the_order_of_their_slots() {
    let told = replay("deal\n* bag: opal ruby opal", "--as bob");
    assert!(told.contains("opal, ruby, opal are drawn for slots 1, 2 and 3"), "{told}");
}

#[test]
fn a_scenario_can_say_what_a_seat_is_and_is_not_shown() {
    let run = |scenario: &str| {
        let home = folder(&[("v.yaml", YAML), ("v.rhai", SCRIPT), ("v.scenarios/a.yaml", &format!("it: {scenario}"))]);
        rulebox_in(home.path(), &["test", "v"], "")
    };
    run("{ moves: shake, hidden: { bob: [ann.hand, ann.cup] }, shown: { ann: [ann.hand, ann.cup] } }").ok();
    run("{ moves: boast, shown: { bob: ann.hand }, then: [{ hidden: { bob: ann.hand } }] }").ok();
    assert!(run("{ moves: boast, hidden: { bob: ann.hand } }").refused().contains("bob sees ruby in ann.hand"));
    assert!(run("{ shown: { bob: ann.cup } }").refused().contains("bob sees nothing in ann.cup"));
}

/// A record of a three-seat game as one seat saw it, with all that it could remember.
fn as_cat(setup: &str, action: &str, record: &str) -> String {
    let yaml = "
seats: [ann, bob, cat]
kinds: [ruby, opal, jade]
zones:
  bag: { seen_by: nobody, start: { ruby: 1, opal: 1, jade: 1 } }
  row: { slots: 3, seen_by: nobody, shuffled: true, start: { ruby: 1, opal: 1, jade: 1 } }
  tray: { seen_by: all }
  bets: { slots: 2, seen_by: nobody }
  pile: { ordered: true, seen_by: nobody, start: { opal: 1 } }
  front: { per_seat: true, seen_by: all }
  den: { per_seat: true, slots: 3, seen_by: owner, screened: true }
  hand: { per_seat: true, seen_by: owner }
actions: { go: { args: [optional kind], secret: true }, bet: { args: [kind] } }";
    let script = format!(
        r#"fn setup(g) {{ {setup} }} fn on_go(g, kind) {{ {action} }} fn on_bet(g, kind) {{ {action} }}
        fn moves(g) {{ g.offer("go"); g.offer("go", g.kinds); g.offer("bet", g.kinds); }}"#
    );
    let home = folder(&[("v.yaml", yaml), ("v.rhai", &script)]);
    let seen = |flags: &[&str]| rulebox_in(home.path(), flags, &format!("[Game v]\n{record}")).ok();
    seen(&["replay", "-", "--as", "cat", "--aid"]) + seen(&["replay", "-", "--as", "cat", "--aid", "--json"]).as_str()
}

#[test]
fn pieces_swept_up_from_face_down_are_told_in_no_order() {
    let seen = |kind| as_cat("g.row.cell(1).show_to(ann);", "g.row.send_all(g.tray);", &format!("* row: {kind}\ngo"));
    assert_eq!(seen("jade"), seen("opal"));
    assert!(seen("jade").contains("ruby, opal, jade, in some order, go from slots 1, 2 and 3"));
}

const DEAL: &str = "g.bag.deal_round(ann.hand, 1);";

#[test]
fn a_showing_with_eyes_closed_is_noticed_by_nobody_else() {
    let night = "for seat in g.seats { if ruby in seat.hand { seat.hand.show_secretly(ann | bob); } }";
    assert_eq!(as_cat(DEAL, night, "* bag: ruby opal jade\ngo"), as_cat(DEAL, night, "* bag: opal ruby jade\ngo"));
    assert!(as_cat(DEAL, "ann.hand.show_secretly(cat);", "* bag: ruby opal jade\ngo").contains("shows ruby to cat"));
}

#[test]
fn hands_that_are_passed_round_are_seen_only_by_their_holders() {
    let told = as_cat(DEAL, "ann.hand.pass_round(1);", "* bag: ruby opal jade\ngo");
    assert!(told.contains("1 unseen goes from ann's hand to bob's hand"), "{told}");
    assert!(told.contains("hand: 1 hidden (with jade)") && !told.contains("(with ruby)"), "{told}");
}

#[test]
fn neither_owners_nor_the_moves_own_words_place_a_face_down_piece() {
    let lay = "g.bag.draw(ann.hand); g.bag.draw(bob.hand); ann.hand.send_all(g.bets); bob.hand.send_all(g.bets);";
    let seen = |deal| as_cat(lay, "g.bets.send_all(cat.hand);", &format!("* bag: {deal}\ngo"));
    assert_eq!(seen("ruby opal"), seen("opal ruby"));
    let seen = |deal| {
        as_cat(
            "g.row.cells.show_to([]); g.give_turn(cat);",
            "g.row.send_all(cat.hand);",
            &format!("* row: {deal}\nbet ruby"),
        )
    };
    assert_eq!(seen("ruby opal jade"), seen("opal ruby jade"));
}

#[test]
fn a_memory_does_not_tell_which_piece_was_taken_unseen() {
    let glimpse = "ann.den.put(ruby); ann.den.put(opal); ann.den.cell(1).reveal(); ann.den.cell(1).turn_back();";
    for (setup, action) in [
        (glimpse, "ann.den.send(kind, ann.hand);"),
        (glimpse, "ann.den.send(kind, ann.den.cell(3));"),
        ("g.pile.put(ruby);", "g.pile.send(kind, ann.hand);"),
    ] {
        assert_eq!(as_cat(setup, action, "go ruby"), as_cat(setup, action, "go opal"), "{action}");
    }
}

#[test]
fn pieces_from_behind_a_screen_are_told_in_no_order() {
    let action = "if ann.den.is_empty { ann.hand.send(kind, ann.den); ann.hand.send_all(ann.den); } else { ann.den.send_all(ann.front); }";
    let seen = |first| as_cat("ann.hand.put(ruby); ann.hand.put(opal);", action, &format!("go {first}\ngo"));
    assert_eq!(seen("ruby"), seen("opal"));
}
