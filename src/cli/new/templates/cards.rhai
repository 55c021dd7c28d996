// A stand-in game of tricks, so that the cards can be played at once. Change it into yours.
// `g` is the game, and `g.me` the seat that moves.

// {{hint}}
fn strength(card) { {{strength}} }

fn setup(g) { refill_hands(g); }

// One card at a time, so that a small deck is shared out evenly.
fn refill_hands(g) {
    for _card in 0..hand_size {
        for seat in g.seats {
            if seat.hand.count < hand_size && !g.deck.is_empty { g.deck.draw(seat.hand); }
        }
    }
}

// Offers the legal moves. Each `only` narrows them, and says why the others are refused.
fn moves(g) {
    g.offer("play", g.kinds).only(g.me.hand.kinds, "{me} holds no {card}");
    g.offer("pass").only(g.me.hand.is_empty, "{me} has a card to play");
}

fn on_play(g, card) {
    g.me.hand.send(card, g.me.played);
    if g.best == none || strength(card) > g.to_beat {
        g.best = g.me;
        g.to_beat = strength(card);
    }
    finish_turn(g);
}

fn on_pass(g) { finish_turn(g); }

fn finish_turn(g) {
    g.turns += 1;
    if g.turns % players == 0 { finish_trick(g); } else { g.end_turn(); }
}

// Whoever takes a trick leads the next.
fn finish_trick(g) {
    let taker = if g.best == none { g.me } else { g.best };
    for seat in g.seats { seat.played.send_all(taker.taken); }
    g.best = none;
    refill_hands(g);
    let held = 0;
    for seat in g.seats { held += seat.hand.count; }
    if g.round == rounds || held == 0 { return g.highest_wins("the last trick has been taken"); }
    g.round += 1;
    g.give_turn(taker);
}

fn score(g, seat) { seat.taken.count }

// Tells the bots how well a seat stands. Without it they learn that by themselves, which takes a while.
fn evaluate(g, seat) { seat.taken.count + if g.best == seat { 1 } else { 0 } }
