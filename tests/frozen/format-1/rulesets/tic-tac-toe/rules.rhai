fn moves(g) {
    g.offer("place", g.board.cells).only(g.board.empty, "{cell} is taken");
}

fn on_place(g, cell) {
    cell.put(mark, g.me);
    g.end_turn();
}

fn outcome(g) {
    if g.board.of(g.me).has_line(3) {
        g.win(g.me, "three in a line");
    } else if g.board.empty.is_empty {
        g.tie("the board is full");
    }
}
