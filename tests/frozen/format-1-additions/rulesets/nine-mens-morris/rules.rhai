fn men(g, seat) { g.board.of(seat).count + seat.hand.count }
fn mills(g, seat) { g.board.of(seat).in_line(3) }

fn moves(g) {
    let mine = g.board.of(g.me);
    if !g.me.hand.is_empty {
        g.offer("place", g.board.cells).only(g.board.empty, "{point} is taken");
        g.refuse("move", g.board.cells, "{me} still has men to place");
        return;
    }
    for from in mine {
        g.offer("move", from, g.board.cells)
            .only(g.board.empty, "{to} is taken")
            .only(if mine.count == 3 { g.board.cells } else { from.neighbours() }, "{to} is not next to {from}");
    }
    g.refuse("move", g.board.cells - mine, "{me} has no man on {from}");
}

fn on_place(g, point) {
    g.me.hand.send(man, point);
    arrive(g, point);
}

fn on_move(g, from, to) {
    from.send(to);
    g.quiet_moves += 1;
    arrive(g, to);
}

fn arrive(g, point) {
    if point in mills(g, g.me) && !g.board.of(g.me.next).is_empty {
        g.quiet_moves = 0;
        g.ask(g.me, "taking");
    } else {
        g.end_turn();
    }
}

fn taking(g) {
    let theirs = g.board.of(g.me.next);
    g.prompt("you have closed a mill: take a man");
    g.offer("take", g.board.cells)
        .only(theirs, "no enemy stands on {point}")
        .if_possible(theirs - mills(g, g.me.next), "the man on {point} is safe in a mill");
}

fn on_take(g, point) {
    point.remove();
    g.end_turn();
}

fn outcome(g) {
    if men(g, g.me.next) < 3 { g.win(g.me, "left the other side two men"); }
    if g.times_before("position") >= 2 { g.tie("the same position for the third time"); }
    if g.quiet_moves >= 100 { g.tie("50 moves each without a mill"); }
}

fn no_moves(g) {
    g.win(g.me.next, "the other side cannot move");
}

// For bots: the lead in men, and then in men that stand in mills.
fn evaluate(g, seat) {
    6 * (men(g, seat) - men(g, seat.next)) + mills(g, seat).count - mills(g, seat.next).count
}
