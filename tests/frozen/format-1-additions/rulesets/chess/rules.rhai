fn king_of(g, seat) { g.board.of(seat).of(king) }
fn is_attacked(cells, seat) { !cells.attackers(seat.next).is_empty }
fn king_is_safe(g) { !is_attacked(king_of(g, g.me), g.me) }

fn moves(g) {
    let mine = g.board.of(g.me);
    for from in mine.of(pawn) { pawn_moves(g, from); }
    for from in mine - mine.of(pawn) - mine.of(king) { g.offer("move", from, from.attacks()); }
    g.offered.except(mine, "{me}'s own piece stands on {to}").only_if_after("king_is_safe",
        if king_is_safe(g) { "the piece on {from} is pinned to its king" } else { "that leaves the king in check" });
    for from in mine.of(king) {
        g.offer("move", from, from.attacks())
            .except(mine, "{me}'s own piece stands on {to}")
            .only_if_after("king_is_safe", "the king would be in check on {to}");
        if from in g.me.throne { castle(g, from); }
    }
    g.refuse("move", mine, "the piece on {from} cannot move like that");
    g.refuse("move", g.board.cells - mine, "{me} has no piece on {from}");
}

fn pawn_moves(g, from) {
    let ahead = from.line(g.me.forward, if from.rank_for(g.me) == 2 { 3 } else { 2 }) - from;
    let targets = ahead & from.ray(g.me.forward, g.board.empty).empty | from.attacks().occupied;
    if g.en_passant in from.attacks() { targets |= g.en_passant; }
    let offer = g.offer("move", from, targets);
    if from.rank_for(g.me) == 7 {
        offer.only(false, "say what the pawn becomes, as in `move {from} {to} queen`");
        for to in targets { g.offer("move", from, to, g.kinds - king - pawn); }
    }
}

fn castle(g, from) {
    for corner in g.me.corners {
        let way = if corner.file > from.file { right } else { left };
        let offer = g.offer("move", from, from.step(way, 2))
            .only(corner in g.castling, "the king or that rook has moved, so they cannot castle")
            .only(from.between(corner).occupied.is_empty, "a piece stands between the king and the rook");
        if !offer.is_empty {
            offer.except(is_attacked(from.line(way, 3), g.me), "the king cannot castle out of, through or into check");
        }
    }
}

fn is_castling(from, to) { from.kind == king && abs(to.file - from.file) == 2 }

fn on_move(g, from, to, promotion) {
    let is_pawn = from.kind == pawn;
    g.quiet_moves = if is_pawn || to.occupied { 0 } else { g.quiet_moves + 1 };
    if is_pawn && to == g.en_passant { to.step(g.me.next.forward).remove(); }
    if is_castling(from, to) {
        let corner = if to.file > from.file { g.me.corners.last } else { g.me.corners.first };
        corner.send(from.between(to).first);
    }
    g.castling -= if from.kind == king { g.me.corners | to } else { from | to };
    g.en_passant = if is_pawn && abs(to.rank - from.rank) == 2 { from.step(g.me.forward) } else { none };
    if g.en_passant != none { g.then("confirm_en_passant"); }
    if to.occupied { to.remove(); }
    from.send(to);
    if promotion != none { to.promote(promotion); }
    g.end_turn();
}

// A capture that nobody can make does not make the position a different one.
fn confirm_en_passant(g) {
    if !g.could_move(g.turn, "en_passant_captures") { g.en_passant = none; }
}

fn en_passant_captures(g) {
    for from in g.en_passant.attackers(g.me).of(pawn) { g.offer("move", from, g.en_passant); }
    g.offered.only_if_after("king_is_safe", "that leaves the king in check");
}

fn no_moves(g) {
    if king_is_safe(g) { g.tie("stalemate"); } else { g.win(g.me.next, "checkmate"); }
}

fn outcome(g) {
    if is_dead(g.board.occupied - g.board.of(king)) { g.tie("too few pieces to mate"); }
    if g.quiet_moves >= 150 && g.could_move(g.turn) { g.tie("75 moves with no capture or pawn's move"); }
    if g.times_before("position") >= 4 { g.tie("the same position for the fifth time"); }
}

// One knight, or only bishops that stand on one colour.
fn is_dead(pieces) {
    if pieces != pieces.of(bishop) { return pieces.count == 1 && pieces == pieces.of(knight); }
    let on_light = 0;
    for cell in pieces { on_light += (cell.file + cell.rank) % 2; }
    on_light == 0 || on_light == pieces.count
}

fn algebraic(g, from, to, promotion) {
    if is_castling(from, to) { return if to.file > from.file { "O-O" } else { "O-O-O" }; }
    if from.kind != pawn {
        return if to.occupied { "{from.symbol}{from.needed}[x]{to}" } else { "{from.symbol}{from.needed}{to}" };
    }
    if from.file == to.file { return if promotion == none { "{to}" } else { "{to}[=]{promotion.symbol}" }; }
    if promotion == none { "{from.file}[x]{to}" } else { "{from.file}[x]{to}[=]{promotion.symbol}" }
}

fn check_sign(g) {
    if !is_attacked(king_of(g, g.turn), g.turn) { none } else if g.could_move(g.turn) { "+" } else { "#" }
}

// For bots: the lead in material, and then in the cells attacked.
fn evaluate(g, seat) {
    let lead = g.board.of(seat).attacks().count - g.board.of(seat.next).attacks().count;
    for cell in g.board.occupied { lead += cell.kind.worth * if cell.owner == seat { 20 } else { -20 }; }
    lead
}
