fn on_place(g, kind, cell) {
    g.end_turn;
    base_on_place(g, kind, cell);
}
