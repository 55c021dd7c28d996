fn on_place(g, kind, cell) {
    if kind = knight { g.me.points += 1; }
    base_on_place(g, kind, cell);
}
