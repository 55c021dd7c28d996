fn moves(g) { g.offer("play", g.me.hand.kinds); }

fn on_play(g, card) {
    g.me.hand.send(card, g.me.quay);
    if g.deck.is_empty { return g.highest_wins("the deck is empty"); }
    g.deck.draw(g.me.hand);
    if !card.swift { g.end_turn(); }
}

fn score(g, seat) { seat.quay.cost + seat.quay.count(crew) }
