fn moves(g) {
    g.prompt(if g.me == black { "join the bottom and the top" } else { "join the left and the right" });
    g.offer("place", g.board.cells).only(g.board.empty, "{cell} is taken");
}

fn on_place(g, cell) {
    cell.put(stone, g.me);
    let chain = cell.group(g.board.of(g.me));
    let joined = if g.me == black {
        chain.meets(g.board.row(1)) && chain.meets(g.board.row(-1))
    } else {
        chain.meets(g.board.column(1)) && chain.meets(g.board.column(-1))
    };
    if joined { g.win(g.me, "joined both sides"); }
    g.end_turn();
}
