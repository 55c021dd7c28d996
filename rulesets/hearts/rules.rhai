const HEARTS = card.suit("h");
const OPENER = kind("2c");
const ALL_POINTS = 26;

fn setup(g) {
    let direction = g.direction.draw();
    g.deck.deal_round(north.hand, 13);
    if direction != "none" {
        for seat in g.seats {
            for _card in 0..3 { g.ask(seat, "passing_cards", direction); }
        }
        g.then("hand_over", if direction == "left" { 1 } else if direction == "across" { 2 } else { 3 });
    }
    g.then("first_lead");
}

// ---- Passing.

fn passing_cards(g, direction) {
    g.prompt(`choose ${3 - g.me.passing.count} more to pass ${direction}`);
    g.offer("pass", card).only(g.me.hand.kinds, "{me} does not hold {card}");
}

fn on_pass(g, chosen) {
    g.me.hand.send(chosen, g.me.passing);
    g.me.gave.push(chosen);
}

fn hand_over(g, places) {
    for seat in g.seats { seat.passing.send_all(seat.onward(places).hand); }
}

// ---- Tricks.

fn first_lead(g) {
    for seat in g.seats {
        if OPENER in seat.hand {
            seat.hand.show(OPENER);
            g.give_turn(seat);
        }
    }
}

fn moves(g) {
    let plays = g.offer("play", card).only(g.me.hand.kinds, "{me} does not hold {card}");
    if g.led != none {
        plays.if_possible(card.suit(g.led.suit), "{me} must follow suit");
        if g.tricks == 0 { plays.if_possible(card.points(0), "no points may be played to the first trick"); }
    } else if g.tricks == 0 {
        plays.only(OPENER, "the first lead is 2c");
    } else if !g.broken {
        plays.if_possible(card - HEARTS, "hearts may not be led until a heart or qs has been played");
    }
}

fn on_play(g, chosen) {
    note_lacks(g, chosen);
    g.me.hand.send(chosen, g.me.played);
    g.trick |= chosen;
    if g.led == none { g.led = chosen; }
    if chosen.points > 0 { g.broken = true; }
    if g.trick.count == players { take_trick(g); } else { g.end_turn(); }
}

fn take_trick(g) {
    let highest = (g.trick & card.suit(g.led.suit)).last;
    let taker = g.me;
    while highest !in taker.played { taker = taker.next; }
    g.say(`${taker} takes the trick with ${highest}`);
    for seat in g.seats {
        taker.points += seat.played.top.points;
        seat.played.send_all(taker.taken);
    }
    g.trick = [];
    g.led = none;
    g.tricks += 1;
    g.give_turn(taker);
    if taker.hand.is_empty { g.lowest_wins("all tricks are played"); }
}

// A seat that takes every point has shot the moon: the others score them instead.
fn score(g, seat) {
    for shooter in g.seats {
        if shooter.points == ALL_POINTS { return ALL_POINTS - seat.points; }
    }
    seat.points
}

// ---- For bots.

// Some cards may be played only for want of any other.
fn note_lacks(g, chosen) {
    if g.led == none {
        if !g.broken && chosen in HEARTS { g.me.lacks |= card - HEARTS; }
    } else if chosen.suit != g.led.suit {
        g.me.lacks |= card.suit(g.led.suit);
        if g.tricks == 0 && chosen.points > 0 { g.me.lacks |= card.points(0); }
    }
}

// The engine deals the unseen cards at random. This trades away those that a seat has shown it does not hold.
fn imagine(g, seat) {
    for _round in 0..30 {
        let fits = true;
        for holder in g.seats - seat {
            for misfit in holder.hand.kinds & holder.lacks {
                fits = false;
                trade(holder, misfit, (g.seats - seat - holder).pick(), seat.gave);
            }
        }
        if fits { break; }
    }
    true
}

fn trade(holder, misfit, other, known) {
    let spare = other.hand.kinds - known;
    if misfit in other.lacks || spare.is_empty { return; }
    let welcome = spare - holder.lacks;
    other.hand.send(if welcome.is_empty { spare.pick() } else { welcome.pick() }, holder.hand);
    holder.hand.send(misfit, other.hand);
}
