fn on_place(g, kind, cell) {
    if cell.step(up).occupied { g.me.points += 1; }
    base_on_place(g, kind, cell);
}
