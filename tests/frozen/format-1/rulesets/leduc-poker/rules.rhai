fn setup(g) {
    g.deck.deal_round(p1.hand, 1);
}

fn moves(g) {
    g.offer("call");
    g.offer("raise").only(g.raises < 2, "a round has at most two raises");
    g.offer("fold").only(g.me.bet < g.me.next.bet, "{me} faces no bet, and can check with `call`");
}

fn on_raise(g) {
    g.me.bet = g.me.next.bet + if g.table.is_empty { 2 } else { 4 };
    g.raises += 1;
    g.end_turn();
}

fn on_call(g) {
    g.me.bet = g.me.next.bet;
    if g.raises == 0 && g.me == p1 {
        g.end_turn();
    } else if g.table.is_empty {
        g.deck.draw(g.table);
        g.raises = 0;
        g.give_turn(p1);
    } else {
        showdown(g);
    }
}

fn on_fold(g) {
    g.winner = g.me.next;
    g.highest_wins("a fold");
}

fn showdown(g) {
    for seat in g.seats { seat.hand.send_all(seat.shown); }
    let lead = strength(g, p1.shown.top) - strength(g, p2.shown.top);
    if lead != 0 { g.winner = if lead > 0 { p1 } else { p2 }; }
    g.highest_wins("the showdown");
}

// Any pair beats any single card.
fn strength(g, card) {
    if card == g.table.top { 10 } else { card.rank }
}

fn score(g, seat) {
    if g.winner == none { 0 } else if g.winner == seat { seat.next.bet } else { -seat.bet }
}
