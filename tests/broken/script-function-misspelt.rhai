fn on_place(g, kind, cell) {
    g.me.points += cell.neighbors().count;
    base_on_place(g, kind, cell);
}
