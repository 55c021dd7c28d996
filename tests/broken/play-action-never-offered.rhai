fn on_pass(g) {
    g.end_turn();
}
