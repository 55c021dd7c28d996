// The empty cells behind the enemies that a piece could step to.
fn landings(g, from) {
    let found = no_cells;
    for enemy in from.attacks().of(g.me.next) {
        let behind = g.board.cell(2 * enemy.file - from.file, 2 * enemy.rank - from.rank);
        if behind in g.board.empty { found |= behind; }
    }
    found
}

fn moves(g) {
    let mine = g.board.of(g.me);
    let jumpers = no_cells;
    for from in mine {
        if !landings(g, from).is_empty { jumpers |= from; }
    }
    for from in mine {
        let offer = g.offer("move", from, from.attacks() | landings(g, from)).only(g.board.empty, "{to} is taken");
        if g.jumping != none {
            offer.only(if from == g.jumping { landings(g, from) } else { no_cells }, `the piece on ${g.jumping} must jump again`);
        } else if !jumpers.is_empty {
            offer.only(landings(g, from), `{me} must capture, from ${jumpers.first}`);
        }
    }
    g.refuse("move", mine, "the piece on {from} cannot move like that");
    g.refuse("move", g.board.cells - mine, "{me} has no piece on {from}");
}

fn on_move(g, from, to) {
    let jumped = from.between(to);
    jumped.remove();
    from.send(to);
    g.quiet_moves = if jumped.is_empty { g.quiet_moves + 1 } else { 0 };
    g.jumping = none;
    if to.kind == man && to in g.board.row(-1, g.me) {
        to.promote(king);
    } else if !jumped.is_empty && !landings(g, to).is_empty {
        g.jumping = to;
        return;
    }
    g.end_turn();
}

fn outcome(g) {
    if g.quiet_moves >= 40 { g.tie("40 moves without a jump"); }
}

fn no_moves(g) {
    g.win(g.me.next, "the other side cannot move");
}

// For bots: a king is worth a man and a half.
fn evaluate(g, seat) {
    strength(g.board.of(seat)) - strength(g.board.of(seat.next))
}

fn strength(pieces) {
    2 * pieces.count + pieces.of(king).count
}
