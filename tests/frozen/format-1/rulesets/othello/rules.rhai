fn openings(g, seat) {
    g.board.of(seat).flanking(g.board.of(seat.next)).empty
}

fn moves(g) {
    let open = openings(g, g.me);
    g.offer("place", g.board.cells)
        .only(g.board.empty, "{cell} is taken")
        .only(open, "a disc on {cell} would flank nothing");
    g.offer("pass").only(open.is_empty, "{me} can place, and so may not pass");
}

fn on_place(g, cell) {
    cell.flanked(g.board.of(g.me.next), g.board.of(g.me)).give(g.me);
    cell.put(disc, g.me);
    g.end_turn();
}

fn on_pass(g) {
    g.end_turn();
}

fn outcome(g) {
    if openings(g, black).is_empty && openings(g, white).is_empty {
        g.highest_wins("neither side can place");
    }
}

fn score(g, seat) {
    g.board.of(seat).count
}
