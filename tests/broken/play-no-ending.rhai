fn moves(g) {
    g.offer("roll");
}

fn on_roll(g) {
    g.total += g.die.roll();
    g.end_turn();
}
