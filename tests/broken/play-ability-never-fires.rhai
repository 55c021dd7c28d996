fn on_place(g, kind, cell) {
    base_on_place(g, kind, cell);
    g.raise("placed", g.board.in_play.of(knight));
}

fn gain(g, source, points) { g.me.points += points; }
