const TIERS = [1, 2, 3];
const ON_SHOW = [3, 3, 2];
const PURSE_SIZE = 8;
const RESERVE_SIZE = 2;

fn setup(g) { refill_market(g); }

fn deck(g, tier) { [g.deck1, g.deck2, g.deck3][tier - 1] }

fn refill_market(g) {
    for tier in TIERS {
        let gaps = ON_SHOW[tier - 1] - g.market.count(g.kinds.tier(tier));
        if gaps > 0 { deck(g, tier).draw(g.market, min(gaps, deck(g, tier).count)); }
    }
}

// ---- Values.

fn renown(g, seat) { seat.made.fame }
fn saving(g, seat) { seat.made.saves }
fn price(g, card)  { card.cost.without(g.me.made.saves) }

// What pearls must make up.
fn lacking(seat, card) { card.cost.without(seat.made.saves).without(seat.purse.contents) }

// ---- What may be done.

fn moves(g) {
    offer_gems(g);
    offer_making(g);
    let has_room = g.me.reserve.count < RESERVE_SIZE;
    g.offer("reserve", g.kinds).only(g.market.kinds, "the market has no {card}").only(has_room, "{me}'s reserve is full");
    for tier in TIERS {
        g.offer("sketch", tier).only(has_room, "{me}'s reserve is full").except(deck(g, tier).is_empty, "deck {tier} is empty");
    }
    g.offer("pass");
}

fn offer_gems(g) {
    g.offer("take", g.kinds.gem).only(g.bank.kinds, "the bank has no {kind}");
    for gem in g.kinds.gem {
        g.offer("take", [gem, gem]).only(g.bank.count(gem) >= 2, `the bank has fewer than two of ${gem}`);
    }
    g.refuse("take", pearl, "a pearl comes only with a reserved card");
    g.refuse("take", g.kinds, "take up to three different gems, or two alike");
}

fn offer_making(g) {
    let on_offer = g.market.kinds | g.me.reserve.kinds;
    let pearls = g.me.purse.count(pearl);
    for card in on_offer {
        let short = lacking(g.me, card).count;
        g.offer("make", card).only(short <= pearls, `{me} lacks ${short} of the gems for {card}, and has pearls for ${pearls}`);
    }
    g.refuse("make", g.kinds - on_offer, "there is no {card} in the market or in {me}'s reserve");
}

// ---- Moves.

fn on_take(g, gems) {
    g.bank.pay(gems, g.me.purse);
    mind_purse(g);
}

fn on_make(g, card) {
    for _gem in lacking(g.me, card) { g.me.purse.send(pearl, g.bank); }
    g.me.purse.pay(price(g, card).within(g.me.purse.contents), g.bank);
    let source = if card in g.me.reserve { g.me.reserve } else { g.market };
    source.send(card, g.me.made);
    finish_turn(g);
}

fn on_reserve(g, card) {
    g.market.send(card, g.me.reserve);
    take_pearl(g);
}

fn on_sketch(g, tier) {
    deck(g, tier).draw(g.me.reserve);
    take_pearl(g);
}

fn on_pass(g) { finish_turn(g); }

fn take_pearl(g) {
    if pearl in g.bank { g.bank.send(pearl, g.me.purse); }
    mind_purse(g);
}

fn mind_purse(g) {
    let extra = g.me.purse.count - PURSE_SIZE;
    if extra > 0 { g.ask(g.me, "returning", extra); }
    g.then("finish_turn");
}

fn returning(g, extra) {
    g.prompt(`a purse holds ${PURSE_SIZE}: return ${extra}`);
    g.offer("return", g.me.purse).choosing(extra, `{me} must return exactly ${extra}`);
    g.refuse("return", g.kinds, "{me}'s purse does not hold that");
}

fn on_return(g, gems) { g.me.purse.pay(gems, g.bank); }

// ---- The end comes only after the last seat's turn, so that all have had as many.

fn finish_turn(g) {
    refill_market(g);
    g.end_turn();
    if g.turn != p1 { return; }
    if g.seats.max_of("renown") >= goal {
        g.highest_wins("the goal is reached");
    } else if g.day == days {
        g.highest_wins("the last day is over");
    } else {
        g.day += 1;
    }
}

fn score(g, seat) { renown(g, seat) - seat.reserve.count }

// For bots: fame, savings and gems, and how near the nearest card is.
fn evaluate(g, seat) {
    let nearest = PURSE_SIZE;
    for card in g.market.kinds | seat.reserve.kinds { nearest = min(nearest, lacking(seat, card).count); }
    10 * score(g, seat) + 12 * saving(g, seat).count + 2 * min(seat.purse.count, PURSE_SIZE) - nearest
}
