fn setup(g) {
    for seat in g.seats {
        for ship in seat.dock.kinds { g.ask(seat, "mooring", ship); }
    }
}

fn course(heading) {
    if heading == "across" { right } else { down }
}

fn mooring(g, ship) {
    g.prompt(`moor your ${ship}, ${ship.length} cells long`);
    for heading in ["across", "down"] {
        g.offer("moor", g.me.sea.cells, heading)
            .only(g.me.sea.cells.line_starts(course(heading), ship.length), "from {cell} {heading} it would leave the sea")
            .only(g.me.sea.empty.line_starts(course(heading), ship.length), "from {cell} {heading} it would cross a ship");
    }
}

fn on_moor(g, cell, heading) {
    let ship = g.me.dock.kinds.first;
    launch(g.me, ship, cell.line(course(heading), ship.length));
}

fn launch(seat, ship, berth) {
    for cell in berth { seat.dock.send(ship, cell); }
}

fn moves(g) {
    g.offer("fire", g.me.shots.cells).only(g.me.shots.empty, "{me} has already fired at {cell}");
}

// The cells of a seat's sea where the other's shots got this answer.
fn struck(seat, answer) {
    seat.next.shots.of(answer).on(seat.sea)
}

fn on_fire(g, cell) {
    let enemy = g.me.next;
    let ship = cell.on(enemy.sea).kind;
    cell.put(if ship == none { miss } else { hit });
    if ship == none {
        g.say("a miss");
    } else if (enemy.sea.of(ship) - struck(enemy, hit)).is_empty {
        enemy.sea.of(ship).reveal();
        g.say(`${enemy}'s ${ship} is sunk`);
        if enemy.sea.face_down.is_empty { g.win(g.me, "sank the whole fleet"); }
    } else {
        g.say("a hit");
    }
    g.end_turn();
}

// ---- For bots.

fn evaluate(g, seat) {
    seat.shots.count(hit) - seat.next.shots.count(hit)
}

// The engine scatters the hidden pieces. This lays them out again as whole ships that fit the shots,
// covering the hits first. Giving `false` asks for another try.
fn imagine(g, seat) {
    let enemy = seat.next;
    let afloat = enemy.sea.face_down.kinds;
    enemy.sea.face_down.send(enemy.dock);
    let hits = struck(enemy, hit);
    let misses = struck(enemy, miss);
    while !afloat.is_empty {
        let berths = berths_for(afloat, enemy.sea.empty - misses, hits & enemy.sea.empty);
        if berths.is_empty { return false; }
        let berth = berths.pick();
        let ship = afloat.length(berth.count).pick();
        launch(enemy, ship, berth);
        afloat -= ship;
    }
    !hits.meets(enemy.sea.empty)
}

// Where one of these ships could lie: over one of the hits, if any is left. A berth that explains more
// hits is listed more often, and one that is all hits would have been sunk.
fn berths_for(ships, water, hits) {
    let target = if hits.is_empty { none } else { hits.pick() };
    let berths = [];
    for ship in if target == none { ships & ships.first } else { ships } {
        for heading in [right, down] {
            let bows = water.line_starts(heading, ship.length);
            if target != none { bows &= target.line(heading.opposite, ship.length); }
            for bow in bows {
                let berth = bow.line(heading, ship.length);
                let explained = (berth & hits).count;
                if explained == ship.length { continue; }
                for _copy in 0..max(1, explained * explained) { berths.push(berth); }
            }
        }
    }
    berths
}
