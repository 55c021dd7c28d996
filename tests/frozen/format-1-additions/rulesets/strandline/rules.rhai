const HAND_SIZE = 7;
const NECKLACE = [cockle, whelk, razor];
const NECKLACE_POINTS = 10;
const GLASS_POINTS = [0, 1, 4, 9, 16];
const RAFT_POINTS = 5;
const JELLYFISH_POINTS = 5;
const STING = 3;

fn setup(g) { begin_tide(g); }

// ---- A tide: pick, show and pass, until each hand is down to one find.

fn begin_tide(g) {
    g.sea.deal_round(p1.hand, HAND_SIZE);
    ask_for_picks(g);
}

fn ask_for_picks(g) {
    g.ask(g.seats, "picking");
    g.then("show_picks");
}

fn picking(g) {
    g.prompt(`pick a find; the rest go to ${g.me.onward(passing(g))}`);
    g.offer("pick", g.kinds).only(g.me.hand.kinds, "{me} holds no {find}");
}

fn on_pick(g, find) { g.me.hand.send(find, g.me.picked); }

fn show_picks(g) {
    for seat in g.seats { seat.picked.send_all(seat.basket); }
    if g.me.hand.count > 1 {
        g.me.hand.pass_round(passing(g));
        ask_for_picks(g);
    } else {
        end_tide(g);
    }
}

fn passing(g) { if g.tide.is_odd { 1 } else { -1 } }

fn end_tide(g) {
    // Crabs and driftwood look at other baskets, so all are scored before any is emptied.
    for seat in g.seats {
        seat.points += haul(g, seat);
        g.say(`${seat} scores ${haul(g, seat)}`);
    }
    for seat in g.seats {
        while seat.basket.can_pay(NECKLACE) { seat.basket.pay(NECKLACE, g.sea); }
        seat.basket.send_all(g.kinds - g.kinds.shell, g.sea);
        seat.hand.send_all(g.sea);
    }
    if g.tide == tides { return g.highest_wins("the last tide is in"); }
    g.tide += 1;
    begin_tide(g);
}

// ---- Scoring.

// `finds` is a list, so that a basket can be scored with a find that is not in it yet.
fn basket_points(g, seat, finds) {
    let necklaces = min(finds.count(cockle), min(finds.count(whelk), finds.count(razor)));
    let logs = finds.count(driftwood);
    let has_raft = logs > 0 && logs >= (g.seats - seat).max_of("logs");
    necklaces * NECKLACE_POINTS
        + GLASS_POINTS[min(finds.count(glass), GLASS_POINTS.count - 1)]
        + logs + if has_raft { RAFT_POINTS } else { 0 }
        + finds.count(crab) * seat.next.basket.total("shell")
        + finds.count(starfish) * ((g.kinds & finds) - starfish).count
        + if jellyfish in finds { JELLYFISH_POINTS - STING * (finds.count(jellyfish) - 1) } else { 0 }
        + finds.total("points")
}

fn logs(g, seat) { seat.basket.count(driftwood) }
fn haul(g, seat) { basket_points(g, seat, seat.basket.contents) }
fn adds(g, find) { basket_points(g, g.me, g.me.basket.contents + [find]) - haul(g, g.me) }

fn score(g, seat) { seat.points }

// For bots: points in sight, with a little for the start of a set.
fn evaluate(g, seat) {
    let finds = seat.basket.contents + seat.picked.contents;
    let spare = finds;
    while spare.within(NECKLACE).count == NECKLACE.count { spare = spare.without(NECKLACE); }
    seat.points + basket_points(g, seat, finds) + 3 * spare.within(NECKLACE).count + finds.count(glass)
}
