fn on_place(g, kind, cell) {
    g.me.points += kind.strength * 1.5;
    base_on_place(g, kind, cell);
}
