const LENGTH = 24;

fn setup(g) { g.pips = g.die.roll(); }

fn is_free(g, place) { place > LENGTH || g.track.cell(place).owner != g.me }

fn moves(g) {
    let count = g.offer("enter").except(g.me.yard.is_empty, "{me}'s yard is empty").only(is_free(g, g.pips), `${g.pips} is taken`).count;
    for from in g.track.cells {
        if from.owner == g.me {
            count += g.offer("move", from).only(is_free(g, from.file + g.pips), `${from.file + g.pips} is taken`).count;
        }
    }
    if count == 0 { g.offer("wait"); }
}

fn clear(g, cell) {
    if cell.occupied {
        g.say(`${cell.owner} is sent back`);
        cell.send(cell.owner.yard);
    }
}

fn on_enter(g) {
    let to = g.track.cell(g.pips);
    clear(g, to);
    g.me.yard.send(pawn, to);
    next_turn(g);
}

fn on_move(g, from) {
    let place = from.file + g.pips;
    if place > LENGTH {
        from.send(g.me.home);
        if g.me.home.count == 3 { g.win(g.me, "all pawns are home"); }
    } else {
        clear(g, g.track.cell(place));
        from.send(g.track.cell(place));
    }
    next_turn(g);
}

fn on_wait(g) { next_turn(g); }

fn next_turn(g) {
    if g.pips != 6 { g.end_turn(); }
    g.pips = g.die.roll();
}
