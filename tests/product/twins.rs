//! Twin records differ only in what one seat never saw. That seat must be shown the same bytes for both.

use crate::support::{root, rulebox_in};

/// `record` holds each difference as `<one|other>`.
#[track_caller]
fn are_twins(record: &str, blind: &str, seeing: &str) {
    let twin = |side: usize| {
        let mut parts = record.split('<');
        let start = parts.next().unwrap().to_owned();
        parts.fold(start, |text, part| {
            let (choices, rest) = part.split_once('>').unwrap();
            format!("{text}{}{rest}", choices.split('|').nth(side).unwrap())
        })
    };
    let shown =
        |flags: &[&str]| [0, 1].map(|side| rulebox_in(root(), &[&["replay", "-"], flags].concat(), &twin(side)).ok());
    for form in [&[][..], &["--json"], &["--aid"], &["--json", "--aid"]] {
        let [one, other] = shown(&[&["--as", blind], form].concat());
        assert_eq!(one, other);
        let [one, other] = shown(&[&["--as", seeing], form].concat());
        assert_ne!(one, other);
    }
    bots_agree(&[twin(0), twin(1)], blind);
}

/// Where the blind seat last had to move, every bot makes the same move for it in both.
#[track_caller]
fn bots_agree(twins: &[String; 2], blind: &str) {
    let cut = |record: &str, lines| record.lines().take(lines).collect::<Vec<_>>().join("\n");
    let suggest = |record: &str, bot, seed| rulebox_in(root(), &["suggest", "-", "--bot", bot, "--seed", seed], record);
    let is_blinds = |&lines: &usize| suggest(&cut(&twins[0], lines), "random", "1").out.starts_with(blind);
    let lines = (1..=twins[0].lines().count()).rfind(is_blinds).expect("the blind seat never has to move");
    let learned = [("greedy:learned:effort=1", "6"), ("mcts:20:learned:effort=1", "7")];
    let written = [("random", "1"), ("greedy", "2"), ("mcts:60", "3"), ("mcts:60", "4"), ("easy", "5")];
    for (bot, seed) in written.into_iter().chain(learned) {
        let [one, other] = twins.each_ref().map(|record| suggest(&cut(record, lines), bot, seed).ok());
        assert_eq!(one, other, "{bot}");
    }
}

#[test]
fn red_learns_nothing_of_blues_duel_pick() {
    let deal = "* blue.deck: fire water <ghost|rainbow> <fire|thunder>\n* red.deck: thunder thunder rainbow water";
    are_twins(&format!("[Game dragon-crossing]\n{deal}\nblue: duel <fire|water> # <a|b>"), "red", "blue");
}

#[test]
fn a_hand_stays_secret_through_turns_and_recalls() {
    let record = "[Game dragon-crossing]
* blue.deck: fire water <ghost|rainbow> <fire|thunder>
* red.deck: thunder thunder rainbow water
duel fire\nduel thunder\n* actions: place2\nplace fire b2\nend\n* blue.deck: <water|ghost>\n* actions: place1
place water b6\nend\n* red.deck: fire\n* actions: recall2\nrecall b2\nend\n* actions: place3";
    are_twins(record, "red", "blue");
}

#[test]
fn a_fold_shows_no_card() {
    are_twins("[Game leduc-poker]\n* deck: <king|jack> queen\ncall\ncall\n* deck: queen\nraise\nfold", "p2", "p1");
}

#[test]
fn cards_passed_between_others_stay_secret() {
    let record = "[Game hearts]\n* direction: left
* deck: 2c 3c 4c 5c 6c 7c 8c 9c tc jc qc kc ac 2d 3d 4d 5d 6d 7d 8d 9d td jd qd kd ad
* deck: 2h 3h 4h 5h 6h 7h 8h 9h th jh qh kh ah 2s 3s 4s 5s 6s 7s 8s 9s ts <js qs|qs js> ks as
pass <6c tc ac|5d 9d kd>\npass 3c 7c <jc|2d>\npass 4c 8c qc\npass 5c 9c kc\nplay 2c";
    are_twins(record, "west", "east");
}

#[test]
fn a_fleet_shows_only_through_the_answers() {
    let record = "[Game battleships]
moor <a1 across|a1 down>\nmoor <c3|d4> across\nmoor <c5|f7> down\nmoor <e9 across|j1 down>\nmoor i10 across
moor a1 across\nmoor a2 across\nmoor a3 across\nmoor a4 across\nmoor a5 across
fire a5\nfire a1\nfire b5\nfire b8\nfire j9\nfire i10\nfire j8\nfire j10\nfire j7";
    are_twins(record, "red", "blue");
}

#[test]
fn a_hit_does_not_say_which_ship() {
    let record =
        "[Game battleships]\nmoor <a1|a2> across\nmoor <a2|a1> across\nmoor a3 across\nmoor a4 across\nmoor a5 across
moor a1 across\nmoor a2 across\nmoor a3 across\nmoor a4 across\nmoor a5 across\nfire j1\nfire b1\nfire j2\nfire c1";
    are_twins(record, "red", "blue");
}

#[test]
fn being_asked_about_a_bandit_does_not_show_a_guard() {
    let record = "[Game caravan]\n[Options \"zones.deck.start.guard=1 zones.deck.start.bandit=1\"]
* p1.deck: bandit salt salt salt tent\n* p2.deck: salt salt tent tent <guard|salt>
p1: play bandit\np2: give tent\np1: buy guard\n* p1.deck: salt salt salt camel tent";
    are_twins(record, "p1", "p2");
}

#[test]
fn a_guide_shows_a_hand_to_one_seat_only() {
    let record = "[Game caravan]\n[Players 3]\n[Options \"zones.deck.start.guide=1\"]
* p1.deck: guide salt salt salt tent\n* p2.deck: salt salt salt salt salt\n* p3.deck: salt salt salt salt <tent|camel>
p1: play guide\np1: visit p3\np1: buy\n* p1.deck: salt salt salt camel tent";
    are_twins(record, "p2", "p1");
}

const WARBAND: &str = "[Game warband]\n[Options \"vars.turns.start=7\"]";

#[test]
fn a_returned_creature_cannot_be_followed_through_a_hand() {
    let record = "* sun.deck: ditch-runner hare-boots <ditch-runner|gate-ox>\n* moon.deck: homeward-gale ink-newt ink-newt wake-hound
* sun.deck: tin-squire\nsummon ditch-runner 1\nequip hare-boots 1\nend\n* moon.deck: map-pedlar
cast homeward-gale sun.1\nallow\nend\n* sun.deck: keg-beetle\nsummon ditch-runner 2\nend\n* moon.deck: hot-rivet";
    are_twins(&format!("{WARBAND}\n{record}"), "moon", "sun");
}

#[test]
fn attachments_and_prices_tell_nothing_of_a_hand() {
    let record =
        "* sun.deck: gate-ox barn-door <hare-boots|flat-refusal>\n* moon.deck: rune-clerk hot-rivet ink-newt wake-hound
* sun.deck: <twin-cinders|tin-squire>\nsummon gate-ox 3\nequip barn-door 3\nend\n* moon.deck: map-pedlar
summon rune-clerk 1\ncast hot-rivet sun.3\nallow";
    are_twins(&format!("{WARBAND}\n{record}"), "moon", "sun");
}
