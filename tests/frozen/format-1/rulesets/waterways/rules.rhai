fn setup(g) {
    draw_tile(g);
}

// A tile that fits nowhere is put away, and another is drawn.
fn draw_tile(g) {
    while !g.bag.is_empty {
        let tile = g.bag.draw(g.drawn);
        for rotation in 0..tile.turns {
            if !g.map.fitting(tile, rotation).is_empty { return; }
        }
        g.say(`the ${tile} fits nowhere`);
        g.drawn.clear();
    }
    finish(g);
}

fn moves(g) {
    let tile = g.drawn.top;
    g.prompt(`lay the ${tile} so that its edges match`);
    let beside = g.map.occupied.neighbours();
    for rotation in 0..4 {
        g.offer("lay", g.map.cells, rotation)
            .only(rotation < tile.turns, `turned {rotation}, the ${tile} looks as it does turned ${rotation % tile.turns}: use that`)
            .only(g.map.empty, "a tile already lies on {cell}")
            .only(beside, "{cell} touches no tile")
            .only(g.map.fitting(tile, rotation), "turned {rotation} on {cell}, water would meet land");
    }
}

fn on_lay(g, cell, rotation) {
    g.drawn.send_all(cell);
    cell.rotation = rotation;
    g.laid = cell;
    if !g.me.boats.is_empty && cell.region("water").of(boat).is_empty { g.ask(g.me, "launching"); }
    g.then("end_of_turn");
}

fn launching(g) {
    g.prompt(`this waterway has no boat: launch one on ${g.laid}, or pass`);
    g.offer("launch");
    g.offer("pass");
}

fn on_launch(g) {
    g.me.boats.send(boat, g.laid);
}

fn on_pass(g) {}

fn end_of_turn(g) {
    let waterway = g.laid.region("water");
    if waterway.open_edges("water") == 0 { pay_out(g, waterway, 2); }
    g.end_turn();
    draw_tile(g);
}

// Whoever has the most boats on a waterway scores for each of its tiles. Then the boats go home.
fn pay_out(g, waterway, per_tile) {
    let most = 1;
    for seat in g.seats { most = max(most, waterway.of(seat).count); }
    for seat in g.seats {
        if waterway.of(seat).count == most {
            seat.points += per_tile * waterway.count;
            g.say(`${seat} scores ${per_tile * waterway.count} for a waterway of ${waterway.count}`);
        }
        waterway.of(seat).send(seat.boats);
    }
}

fn finish(g) {
    for cell in g.map.of(boat) {
        if cell.kind == boat { pay_out(g, cell.region("water"), 1); }
    }
    g.highest_wins("the tiles ran out");
}

fn score(g, seat) {
    seat.points
}

// For bots: points, and what the boats on the map would score now.
fn evaluate(g, seat) {
    let rival = 0;
    for other in g.seats - seat { rival = max(rival, prospects(g, other)); }
    prospects(g, seat) - rival
}

fn prospects(g, seat) {
    let total = seat.points;
    for cell in g.map.of(seat) { total += cell.region("water").count; }
    total
}
