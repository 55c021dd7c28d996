fn setup(g) {
    for seat in g.seats { g.deck.draw(seat.hand, 2); }
}

fn moves(g) {
    g.offer("place", g.me.hand.kinds, g.board.cells).only(g.board.empty, "{cell} is taken");
}

fn place(g, kind, cell) {
    g.me.hand.send(kind, cell);
    g.me.points += kind.strength;
    g.me.hand.refill(g.deck, 2);
    g.end_turn();
}

fn outcome(g) {
    if g.board.empty.is_empty { g.highest_wins("the board is full"); }
}

fn score(g, seat) {
    seat.points
}
