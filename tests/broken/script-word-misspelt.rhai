fn on_place(g, kind, cell) {
    if g.phase == "erly" { g.me.points += 1; }
    base_on_place(g, kind, cell);
}
