fn moves(g) {
    let mine = g.board.of(g.me);
    g.offer_steps("move", mine, if g.me == white { up } else { down })
        .only(g.board.empty, "{to} is taken, and pawns capture only diagonally");
    for diagonal in if g.me == white { [up_left, up_right] } else { [down_left, down_right] } {
        g.offer_steps("move", mine, diagonal).except(mine, "{me}'s own pawn stands on {to}");
    }
    g.refuse("move", g.board.cells - mine, "{me} has no pawn on {from}");
}

fn on_move(g, from, to) {
    if to.occupied { to.remove(); }
    from.send(to);
    g.end_turn();
}

fn outcome(g) {
    let far_rank = if g.me == white { g.board.row(-1) } else { g.board.row(1) };
    if g.board.of(g.me).meets(far_rank) {
        g.win(g.me, "reached the far rank");
    } else if g.board.of(g.me.next).is_empty {
        g.win(g.me, "captured every pawn");
    }
}
