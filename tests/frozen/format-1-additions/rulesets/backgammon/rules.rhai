fn setup(g) {
    while g.dice.is_empty || g.dice[0] == g.dice[1] {
        g.dice = [g.die.roll(), g.die.roll()];
    }
    if g.dice[1] > g.dice[0] { g.give_turn(black); }
}

fn checkers(g, seat) {
    g.points.of(seat) | seat.bar.occupied
}

// The pips that take a checker off the board.
fn to_go(seat, from) {
    if from in seat.bar.cells { 25 } else { 25 - from.rank_for(seat) }
}

// None for a checker that would leave the board.
fn landing(g, from, die) {
    let rest = to_go(g.me, from) - die;
    if rest > 0 { g.points.row(-rest, g.me).first } else { none }
}

fn moves(g) {
    single_moves(g);
    let is_stuck = g.offered.is_empty;
    g.offered.only_longest("single_moves", g.dice.count, "both dice can be played, and after that they could not");
    if g.dice.count == 2 && g.moves_in_a_row("single_moves", 2) == 1 {
        g.offered.if_possible(max(g.dice[0], g.dice[1]), "only one die can be played, so it must be the larger");
    }
    g.offer("pass").only(is_stuck, "a die can be played, so it must be");
    g.refuse("move", g.points.cells - g.points.of(g.me) | g.me.bar.empty, "{me} has no checker on {from}");
    g.refuse("move", 1..=6, "{me} has no {die} to play");
}

// What each die allows by itself.
fn single_moves(g) {
    let mine = checkers(g, g.me);
    for from in mine {
        let offer = g.offer("move", from, g.dice)
            .only(g.me.bar.is_empty || from in g.me.bar.cells, "{me} must first enter from the bar");
        for die in g.dice {
            let to = landing(g, from, die);
            if to == none {
                if !(mine - g.me.home).is_empty { offer.except(die, "{me} cannot bear off until every checker is home"); }
                if die > to_go(g.me, from) && mine.meets(from.ray(g.me.forward.opposite, g.points.cells)) {
                    offer.except(die, "a checker stands further back, so {from} needs an exact throw");
                }
            } else if to.owner != g.me && to.count > 1 {
                offer.except(die, `${g.me.next} holds point ${to}`);
            }
        }
    }
}

fn on_move(g, from, die) {
    let to = landing(g, from, die);
    if to == none {
        from.send(g.me.borne_off);
    } else {
        if to.owner == g.me.next { to.send(g.me.next.bar.cell("bar")); }
        from.send(to);
    }
    g.dice = g.dice.without(die);
    if checkers(g, g.me).is_empty { g.win(g.me, "bore off every checker"); } else { g.then("go_on"); }
}

fn go_on(g) {
    if !g.could_move(g.me, "single_moves") { on_pass(g); }
}

fn on_pass(g) {
    g.end_turn();
    g.dice = [g.die.roll(), g.die.roll()];
    if g.dice[0] == g.dice[1] { g.dice = g.dice + g.dice; }
}

// A gammon counts twice, and a backgammon three times.
fn score(g, seat) {
    let loser = seat.next;
    if !checkers(g, seat).is_empty { return 0; }
    if !loser.borne_off.is_empty { return 1; }
    if checkers(g, loser).meets(seat.home | loser.bar.cells) { 3 } else { 2 }
}

// For bots: the lead in the race, with a lone checker counted as four pips behind.
fn evaluate(g, seat) {
    burden(g, seat.next) - burden(g, seat)
}

fn burden(g, seat) {
    let pips = 0;
    for from in checkers(g, seat) { pips += from.count * to_go(seat, from) + if from.count == 1 { 4 } else { 0 }; }
    pips
}
