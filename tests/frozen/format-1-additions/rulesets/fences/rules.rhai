fn pawn_of(g, seat) { g.board.of(seat).first }

// None if fences shut the pawn in.
fn steps_to_go(g, seat) {
    g.board.of(seat).distance(g.board.row(-1, seat), g.grooves.occupied)
}

fn moves(g) {
    let here = pawn_of(g, g.me);
    let walls = g.grooves.occupied;
    let targets = no_cells;
    for way in orthogonals {
        let next = here.step(way, walls);
        if next == none { continue; }
        if next.is_empty {
            targets |= next;
        } else if next.step(way, walls) != none {
            targets |= next.step(way, walls);
        } else {
            targets |= next.reach(walls, 1).empty;
        }
    }
    g.offer("move", targets | here.neighbours())
        .only(g.board.empty, "the other pawn stands on {cell}")
        .only(targets, "a fence is in the way");
    g.refuse("move", g.board.cells, "{me}'s pawn cannot reach {cell}");
    offer_fences(g, "across", right);
    offer_fences(g, "along", up);
}

fn offer_fences(g, way, direction) {
    let ends = g.grooves.occupied.step(direction, g.posts) | g.grooves.occupied.step(direction.opposite, g.posts);
    g.offer("fence", g.board.cells, way)
        .only(g.me.fences > 0, "{me} has no fences left")
        .only(g.anchors, "that fence would stick out of the board")
        .except(ends.step(down_left, g.board), "that would overlap a fence")
        .except(g.posts.occupied.step(down_left, g.board), "that would cross a fence")
        .only_if_after("ways_are_open", "that shuts a pawn in");
}

fn ways_are_open(g) {
    steps_to_go(g, south) != none && steps_to_go(g, north) != none
}

fn on_move(g, cell) {
    pawn_of(g, g.me).send(cell);
    if cell in g.board.row(-1, g.me) { g.win(g.me, "reached the far rank"); }
    g.end_turn();
}

fn on_fence(g, cell, way) {
    let post = cell.step(up_right, g.posts);
    let direction = if way == "across" { right } else { up };
    (post | post.step(direction, g.grooves) | post.step(direction.opposite, g.grooves)).put(fence);
    g.me.fences -= 1;
    g.end_turn();
}

// For bots: the lead in the race, with a fence in hand worth half a step.
fn evaluate(g, seat) {
    2 * (steps_to_go(g, seat.next) - steps_to_go(g, seat)) + seat.fences - seat.next.fences
}
