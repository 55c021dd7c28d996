const WAYS = [up, up_right, right, down_right, down, down_left, left, up_left];

// How many of the other side's discs a disc on this cell would turn in one direction.
fn run_length(g, cell, way) {
    let length = 0;
    let next = cell.step(way);
    while next != none && next.owner == g.me.next {
        length += 1;
        next = next.step(way);
    }
    if next != none && next.owner == g.me { length } else { 0 }
}

fn flanks(g, cell) {
    for way in WAYS {
        if run_length(g, cell, way) > 0 { return true; }
    }
    false
}

fn moves(g) {
    let any = false;
    for cell in g.board.cells {
        if cell.occupied { continue; }
        if flanks(g, cell) {
            g.offer("place", cell);
            any = true;
        }
    }
    if !any { g.offer("pass"); }
}

fn on_place(g, cell) {
    for way in WAYS {
        for steps in 1..=run_length(g, cell, way) { cell.step(way, steps).give(g.me); }
    }
    cell.put(disc, g.me);
    g.passes = 0;
    g.end_turn();
}

fn on_pass(g) {
    g.passes += 1;
    if g.passes == 2 { g.highest_wins("neither side can place"); }
    g.end_turn();
}

fn score(g, seat) {
    let discs = 0;
    for cell in g.board.cells {
        if cell.owner == seat { discs += 1; }
    }
    discs
}
