fn bonus(cell) {
    cell.neighbours().of(g.me).count
}

fn on_place(g, kind, cell) {
    g.me.points += bonus(cell);
    base_on_place(g, kind, cell);
}
