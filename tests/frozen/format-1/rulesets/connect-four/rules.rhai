fn moves(g) {
    g.offer("drop", g.board.row(-1).empty.files);
    g.refuse("drop", g.board.cells.files, "column {column} is full");
}

fn on_drop(g, column) {
    g.board.column(column).empty.first.put(disc, g.me);
    g.end_turn();
}

fn outcome(g) {
    if g.board.of(g.me).has_line(4) {
        g.win(g.me, "four in a line");
    } else if g.board.empty.is_empty {
        g.tie("the board is full");
    }
}
