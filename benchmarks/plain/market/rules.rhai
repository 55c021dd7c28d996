fn setup(g) { g.market.refill(g.deck, 8); }

fn discount(g, gem) {
    let total = 0;
    for owned in g.me.owned.kinds {
        if owned.bonus == gem { total += g.me.owned.count(owned); }
    }
    total
}

fn due(g, wanted, gem) {
    if gem == wanted.first || gem == wanted.second { max(0, wanted.price - discount(g, gem)) } else { 0 }
}

fn can_afford(g, wanted) {
    for gem in g.kinds.gem {
        if g.me.purse.count(gem) < due(g, wanted, gem) { return false; }
    }
    true
}

fn moves(g) {
    for gem in g.kinds.gem {
        g.offer("take", gem).only(g.bank.count(gem) > 0, "the bank has no {gem}").only(g.me.purse.count < 10, "the purse is full");
    }
    for wanted in card {
        if g.market.count(wanted) > 0 { g.offer("buy", wanted).only(can_afford(g, wanted), "{me} cannot pay for {card}"); }
    }
    g.offer("pass");
}

fn on_take(g, gem) {
    g.bank.send(gem, g.me.purse);
    finish(g);
}

fn on_buy(g, wanted) {
    for gem in g.kinds.gem {
        for _paid in 0..due(g, wanted, gem) { g.me.purse.send(gem, g.bank); }
    }
    g.market.send(wanted, g.me.owned);
    g.market.refill(g.deck, 8);
    finish(g);
}

fn on_pass(g) { finish(g); }

fn finish(g) {
    g.turns += 1;
    if score(g, g.me) >= 15 || g.turns == 150 { g.highest_wins("the market closes"); }
    g.end_turn();
}

fn score(g, seat) { seat.owned.points }
