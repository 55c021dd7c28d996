const HAND_SIZE = 4;

// The capture matrix. It is asked once for each pair of kinds, when the rules load.
fn captures(attacker, defender) {
    defender in attacker.beats || attacker.elemental && !defender.elemental
}

fn dragons(g, seat) {
    g.board.of(seat) - g.board.of(castle)
}

fn setup(g) {
    for seat in g.seats { seat.hand.refill(seat.deck, HAND_SIZE); }
    begin_duel(g);
}

// ---- The duel decides who starts.

fn begin_duel(g) {
    let armed = [];
    for seat in g.seats {
        if seat.hand.has(g.kinds.elemental) { armed.push(seat); }
    }
    if armed.count == 2 {
        g.ask(blue, "duelling");
        g.ask(red, "duelling");
        g.then("show_picks");
    } else if armed.count == 1 {
        g.say(`${armed[0].next} holds no elemental`);
        win_duel(g, armed[0]);
    } else {
        g.say("neither side holds an elemental, so lots are drawn");
        win_duel(g, g.first.draw());
    }
}

fn duelling(g) {
    g.prompt("pick an elemental in secret: the one that beats the other starts");
    g.offer("duel", g.kinds)
        .only(g.kinds.elemental, "only an elemental can duel")
        .only(g.me.hand.kinds, "{me} holds no {kind}");
}

fn on_duel(g, kind) {
    g.me.hand.send(kind, g.me.pick);
}

fn show_picks(g) {
    let blues = blue.pick.top;
    let reds = red.pick.top;
    for seat in g.seats { seat.pick.send_all(seat.duelled); }
    if captures(blues, reds) == captures(reds, blues) {
        g.say("the duel is a tie");
        begin_duel(g);
    } else {
        win_duel(g, if captures(blues, reds) { blue } else { red });
    }
}

fn win_duel(g, winner) {
    g.say(`${winner} starts`);
    for seat in g.seats { seat.duelled.send_all(seat.hand); }
    begin_turn(g, winner);
}

// ---- A turn follows one action card.

fn begin_turn(g, seat) {
    g.give_turn(seat);
    let card = g.actions.draw(g.action);
    g.placements = card.places;
    g.recalls = card.recalls;
}

fn moves(g) {
    if g.action.top.places > 0 { offer_placements(g); } else { offer_recalls(g); }
    g.offer("end");
}

fn offer_placements(g) {
    g.prompt(if g.placements > 0 { `place up to ${g.placements} and any ghosts, then end` } else { "place any ghosts, then end" });
    let mine = g.board.of(g.me);
    let reach = mine.neighbours();
    for kind in g.me.hand.kinds {
        g.offer("place", kind, g.board.cells)
            .only(g.placements > 0 || kind.free, "the action card allows no more placements, except ghosts")
            .except(mine, "{me}'s own {piece} stands on {cell}")
            .only(reach, "{cell} touches none of {me}'s pieces")
            .only(g.board.empty | g.board.prey(g.me, kind), "{kind} cannot capture {piece} on {cell}");
    }
    g.refuse("place", g.kinds - g.me.hand.kinds, "{me} holds no {kind}");
}

fn on_place(g, kind, cell) {
    if cell.kind == castle {
        cell.send(g.me.trophies);
    } else if cell.occupied {
        destroy(g, cell);
    }
    g.me.hand.send(kind, cell);
    if !kind.free { g.placements -= 1; }
    if kind == rainbow {
        for victim in (cell.row | cell.column) & dragons(g, g.me.next) { destroy(g, victim); }
    }
}

fn destroy(g, cell) {
    cell.send(cell.owner.discard);
    g.measure("dragons destroyed", 1);
}

fn offer_recalls(g) {
    g.prompt(if g.recalls > 0 { `recall up to ${g.recalls}, then end` } else { "end the turn" });
    g.offer("recall", g.board.cells)
        .only(g.recalls > 0, "the action card allows no more recalls")
        .only(g.board.occupied, "there is no dragon on {cell}")
        .except(g.board.of(castle), "castles are never recalled")
        .only(if recall == "any" { g.board.cells } else { g.board.of(g.me) }, "the {piece} on {cell} is not {me}'s");
}

fn on_recall(g, cell) {
    cell.send(cell.owner.hand);
    g.recalls -= 1;
}

fn on_end(g) {
    g.me.hand.refill(g.me.deck, HAND_SIZE);
    g.action.send_all(g.actions);
    if g.me.deck.is_empty && (out_of_cards == "deck" || g.me.hand.is_empty) {
        count_up(g);
    } else {
        begin_turn(g, g.me.next);
    }
}

// ---- The end.

fn outcome(g) {
    if !g.board.of(g.me.next).meets(g.board.of(castle)) { g.win(g.me, "both castles captured"); }
}

fn count_up(g) {
    let castle_lead = blue.trophies.count - red.trophies.count;
    let dragon_lead = dragons(g, blue).count - dragons(g, red).count;
    if castle_lead != 0 {
        g.win(if castle_lead > 0 { blue } else { red }, "more castles when the cards ran out");
    } else if dragon_lead != 0 {
        g.win(if dragon_lead > 0 { blue } else { red }, "more dragons when the cards ran out");
    } else {
        g.win(g.seats, "level when the cards ran out");
    }
}

// For bots: castles count most, then dragons and how near they are to an enemy castle.
fn evaluate(g, seat) {
    strength(g, seat) - strength(g, seat.next)
}

fn strength(g, seat) {
    let way = g.board.of(seat).distance(g.board.of(seat.next) & g.board.of(castle)) ?? 0;
    100 * seat.trophies.count + 10 * dragons(g, seat).count - 8 * way
}
