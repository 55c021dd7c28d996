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
