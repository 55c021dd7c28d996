// What may be done with the pieces of game.yaml. `g` is the game, and `g.me` the seat that moves.

const LINE = 4;

// Offers the legal moves. Each `only` narrows them, and says why the others are refused.
fn moves(g) {
    g.offer("place", g.board.cells).only(g.board.empty, "{cell} is taken");
}

// Carries out `place CELL`. Without `end_turn`, the same seat would move again.
fn on_place(g, cell) {
    g.me.supply.send(stone, cell);
    g.end_turn();
}

// Runs after every move, with `g.me` still the seat that made it.
fn outcome(g) {
    if g.board.of(g.me).has_line(LINE) {
        g.win(g.me, "made a line");
    } else if g.turn.supply.is_empty {
        g.tie("no stones are left");
    }
}
