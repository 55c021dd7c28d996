fn outcome(g) {
    if g.me.points > 9 { g.win(g.me); }
    base_outcome(g);
}
