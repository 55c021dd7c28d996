// The usual win still counts, and comes first.
fn outcome(g) {
    base_outcome(g);
    let far_rank = g.board.row(if g.me == blue { -1 } else { 1 });
    if dragons(g, g.me).meets(far_rank) { g.win(g.me, "reached the enemy's home rank"); }
}
