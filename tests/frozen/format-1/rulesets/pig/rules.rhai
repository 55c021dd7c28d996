fn moves(g) {
    g.offer("roll").only(g.me.bank + g.total < goal, "{me} has enough to win, and must hold");
    g.offer("hold");
}

fn on_roll(g) {
    let face = g.die.roll();
    if face == 1 {
        g.total = 0;
        g.end_turn();
    } else {
        g.total += face;
    }
}

fn on_hold(g) {
    g.me.bank += g.total;
    g.total = 0;
    if g.me.bank >= goal { g.win(g.me, "reached the goal"); }
    g.end_turn();
}

// For bots: points in hand count for less than points in the bank.
fn evaluate(g, seat) {
    let at_risk = if g.turn == seat { g.total } else { -g.total };
    6 * (seat.bank - seat.next.bank) + 5 * at_risk
}
