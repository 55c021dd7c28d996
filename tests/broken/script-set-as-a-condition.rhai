fn on_place(g, kind, cell) {
    if cell.neighbours().occupied { g.me.points += 1; }
    base_on_place(g, kind, cell);
}
