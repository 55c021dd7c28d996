const PARTS = 7;
const PAIRS_TO_WIN = 4;

fn setup(g) {
    g.ask(g.seats, "choosing");
    g.then("begin");
}

fn choosing(g) {
    g.prompt("choose a body");
    g.offer("choose", g.kinds)
        .only(body, "{body} is no body")
        .only(g.bodies.kinds, "{body} is taken");
}

fn on_choose(g, kind) {
    g.bodies.send(kind, g.me.dragon);
}

fn begin(g) {
    g.bodies.clear();
    if order == "drawn" { g.give_turn(g.first.draw()); }
}

fn in_battle(g) {
    !g.arena.is_empty
}

fn moves(g) {
    let tiles = if in_battle(g) { g.arena } else { g.table };
    g.prompt(if in_battle(g) { "flip two tiles of the same part" } else { "flip a tile to find a part that you lack" });
    g.offer("flip", tiles.cells)
        .only(tiles.occupied, "slot {slot} is empty")
        .only(tiles.face_down, "slot {slot} is face up already");
}

fn on_flip(g, slot) {
    slot.reveal();
    if in_battle(g) { fight(g); } else { assemble(g, slot); }
}

// ---- Rounds one and two: assembling.

fn assembling(g) {
    g.seats - g.finished
}

fn assemble(g, slot) {
    if g.me.dragon.has(g.kinds.part(slot.kind.part)) {
        g.say(`${g.me} has that part already`);
        on_leave(g);
    } else if assembling(g).count == 1 {
        on_take(g);
    } else {
        g.ask(g.me, "deciding");
    }
}

fn deciding(g) {
    g.prompt("take the tile, or leave it and look for more stars");
    g.offer("take");
    g.offer("leave");
}

fn on_leave(g) {
    g.table.face_up.turn_back();
    g.give_turn(assembling(g).after(g.me));
}

fn on_take(g) {
    g.table.face_up.send(g.me.dragon);
    if g.me.dragon.count == PARTS {
        g.finished.push(g.me);
        if g.fastest == none {
            g.fastest = g.me;
            award(g, g.me, "has the fastest dragon");
        }
    }
    if assembling(g).is_empty { compare_dragons(g); } else { g.give_turn(assembling(g).after(g.me)); }
}

fn strength(seat) {
    let uncounted = if body_stars { 0 } else { (seat.dragon.kinds & body).first?.stars ?? 0 };
    seat.dragon.stars - uncounted
}

fn compare_dragons(g) {
    let best = g.fastest;
    for seat in g.finished {
        let lead = strength(seat) - strength(best);
        if lead > 0 || lead == 0 && strength_tie == "later" { best = seat; }
    }
    g.strongest = best;
    award(g, best, `has the strongest dragon, with ${strength(best)} stars`);
    if best == g.fastest { g.win(best, "both fastest and strongest"); } else { begin_battle(g); }
}

fn award(g, seat, feat) {
    seat.points += 1;
    g.say(`${seat} ${feat}, and scores a point`);
}

// ---- Round three: the battle.

fn begin_battle(g) {
    g.say(`${g.strongest} challenges ${g.fastest}`);
    g.strongest.dragon.send_all(g.arena);
    g.fastest.dragon.send_all(g.arena);
    g.arena.shuffle();
    g.give_turn(g.strongest);
}

fn fight(g) {
    let flipped = g.arena.face_up;
    if flipped.count < 2 { return; }
    if flipped.first.kind.part != flipped.last.kind.part {
        flipped.turn_back();
        g.give_turn(if g.me == g.fastest { g.strongest } else { g.fastest });
        return;
    }
    flipped.send(g.me.pairs);
    if g.me.pairs.count == 2 * PAIRS_TO_WIN {
        award(g, g.me, `has ${PAIRS_TO_WIN} pairs`);
        g.win(g.me, "won the battle");
    }
}

fn score(g, seat) {
    seat.points
}

// For bots: the seat's progress against the best of the others'.
fn evaluate(g, seat) {
    let rival = 0;
    for other in g.seats - seat { rival = max(rival, progress(g, other)); }
    progress(g, seat) - rival
}

fn progress(g, seat) {
    if in_battle(g) { return 15 * seat.pairs.count; }
    // A tile that the seat may still take is worth a little less than one that it has taken.
    let offered = if seat == g.turn { g.table.face_up.first?.kind?.stars ?? 0 } else { 0 };
    100 * seat.points + 10 * seat.dragon.count + 2 * strength(seat) + 2 * offered
}
