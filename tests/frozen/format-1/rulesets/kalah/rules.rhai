fn store(seat) {
    seat.side.cell("store")
}

fn pits(seat) {
    seat.side.cells - store(seat)
}

fn moves(g) {
    g.offer("sow", g.me.side.cells)
        .only(pits(g.me), "seeds are never sown from a store")
        .only(g.me.side.occupied, "pit {pit} is empty");
}

fn on_sow(g, pit) {
    let last = pit;
    for _seed in 0..pit.count {
        last = last.step(onward);
        if last == store(g.me.next) { last = last.step(onward); }
        pit.send(last);
    }
    if last == store(g.me) {
        g.say(`${g.me} moves again`);
        return;
    }
    if last in pits(g.me) && last.count == 1 && last.step(facing).occupied {
        g.say(`${g.me} captures ${last.step(facing).count} from across pit ${last}`);
        (last | last.step(facing)).send_all(store(g.me));
    }
    g.end_turn();
}

fn outcome(g) {
    for seat in g.seats {
        if pits(seat).occupied.is_empty { g.highest_wins("one side's pits are empty"); }
    }
}

fn score(g, seat) {
    seat.side.count
}

// For bots: the lead in the stores.
fn evaluate(g, seat) {
    store(seat).count - store(seat.next).count
}
