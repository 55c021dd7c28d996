const KOMI = 7;

fn moves(g) {
    g.offer("place", g.board.cells)
        .only(g.board.empty, "{point} is taken")
        .only_if_after("can_breathe", "a stone on {point} would have no liberty")
        .only_if_after("is_new", "that is a ko: the board would be as it was before");
    g.offer("pass");
}

fn can_breathe(g) { g.board.of(g.me).surrounded().is_empty }
fn is_new(g) { g.times_before("position") == 0 }

fn on_place(g, point) {
    point.put(stone, g.me);
    point.neighbours().of(g.me.next).surrounded().remove();
    g.passes = 0;
    g.end_turn();
}

fn on_pass(g) {
    g.passes += 1;
    if g.passes == 2 {
        g.say(`black has ${area(g, black)} points, and white ${area(g, white)} and ${KOMI} for going second`);
        g.win(if evaluate(g, black) > 0 { black } else { white }, "the larger area");
    }
    g.end_turn();
}

// A seat's stones, and the empty points that only they reach.
fn area(g, seat) {
    let mine = g.board.of(seat);
    let theirs = g.board.of(seat.next);
    (mine.reach(theirs) - theirs.reach(mine)).count
}

fn evaluate(g, seat) {
    area(g, seat) - area(g, seat.next) + if seat == white { KOMI } else { -KOMI }
}
