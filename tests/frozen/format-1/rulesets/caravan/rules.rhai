const HAND_SIZE = 5;

fn setup(g) {
    for seat in g.seats { draw_cards(seat, HAND_SIZE); }
}

// When the deck runs out, the discards are shuffled to make a new one.
fn draw_cards(seat, number) {
    let wanted = seat.hand.count + number;
    seat.hand.refill(seat.deck, wanted);
    if seat.hand.count < wanted {
        seat.discard.send_all(seat.deck);
        seat.hand.refill(seat.deck, wanted);
    }
}

fn offer_from_hand(g, action) {
    g.offer(action, g.kinds).only(g.me.hand.kinds, "{me} holds no {card}")
}

// Cards that are worth points do nothing else.
fn playable(g) {
    g.kinds.points(0)
}

// ---- A turn: play any cards, then buy.

fn moves(g) {
    g.prompt("play cards for coins, then buy; `buy` alone just ends the turn");
    offer_from_hand(g, "play").only(playable(g), "{card} only counts at the end");
    g.offer("buy");
    for card in g.kinds {
        g.offer("buy", card)
            .only(card in g.market, "the market has no {card} left")
            .only(card.cost <= g.coins, `{card} costs ${card.cost}, and {me} has ${g.coins}`);
        if card in g.market && card.cost <= g.coins { offer_second_card(g, card); }
    }
}

fn offer_second_card(g, card) {
    for second in g.kinds {
        g.offer("buy", card, second)
            .only(g.market.count(second) > if second == card { 1 } else { 0 }, "the market has no more {second}")
            .only(card.cost + second.cost <= g.coins, `the two cost ${card.cost + second.cost}, and {me} has ${g.coins}`);
    }
}

fn on_play(g, card) {
    g.me.hand.send(card, g.me.played);
    g.resolve(card);
}

fn on_buy(g, card, second) {
    if card != none { g.market.send(card, g.me.discard); }
    if second != none { g.market.send(second, g.me.discard); }
    g.me.played.send_all(g.me.discard);
    g.me.hand.send_all(g.me.discard);
    draw_cards(g.me, HAND_SIZE);
    g.coins = 0;
    g.end_turn();
    if g.turn == p1 { end_day(g); }
}

fn end_day(g) {
    if oasis !in g.market {
        g.highest_wins("every oasis is taken");
    } else if g.day == days {
        g.highest_wins("the journey is over");
    } else {
        g.day += 1;
    }
}

// ---- The cards. A variant can replace any one of these.

fn effect_salt(g) {
    g.coins += 1;
}

fn effect_spice(g) {
    g.coins += if salt in g.me.played { 3 } else { 2 };
}

fn effect_camel(g) {
    g.coins += 1;
    draw_cards(g.me, 1);
}

fn effect_guard(g) {
    g.coins += 1;
}

fn effect_guide(g) {
    g.ask(g.me, "visiting");
}

fn visiting(g) {
    g.prompt("choose whose hand to look at");
    g.offer("visit", g.seats).only(g.others, "{me} must visit someone else");
}

fn on_visit(g, seat) {
    seat.hand.show_to(g.me);
    g.coins += seat.hand.kinds.count / 2;
}

fn effect_trader(g) {
    g.ask(g.me, "selling");
}

fn selling(g) {
    g.prompt("sell a card from your hand, or type `sell` alone to keep them");
    offer_from_hand(g, "sell");
    g.offer("sell");
}

fn on_sell(g, card) {
    if card == none { return; }
    g.me.hand.send(card, g.market);
    g.coins += card.cost + 1;
}

fn effect_mirage(g) {
    g.ask(g.me, "doubling");
}

fn doubling(g) {
    g.prompt("choose a card to play twice, or type `double` alone for none");
    offer_from_hand(g, "double").only(playable(g) - mirage, "{card} cannot be doubled");
    g.offer("double");
}

fn on_double(g, card) {
    if card == none { return; }
    on_play(g, card);
    g.resolve(card);
}

// Everyone with a card is asked. Asking only those who hold a guard would tell who does.
fn effect_bandit(g) {
    g.coins += 2;
    for seat in g.others {
        if !seat.hand.is_empty { g.ask(seat, "ambushed"); }
    }
}

fn ambushed(g) {
    g.prompt(`${g.turn}'s bandit wants a card: give one, or block with a guard`);
    offer_from_hand(g, "give");
    g.offer("block").only(guard in g.me.hand, "{me} holds no guard");
}

fn on_give(g, card) {
    g.me.hand.send(card, g.me.discard);
}

fn on_block(g) {
    g.me.hand.show(guard);
    draw_cards(g.me, 1);
}

// ---- The end.

fn score(g, seat) {
    seat.deck.points + seat.hand.points + seat.played.points + seat.discard.points
}

// For bots: points, and for each turn that is left, how much better than salt the cards are.
// Cards played and unspent coins count for a little.
fn evaluate(g, seat) {
    let worth = 0;
    for pile in [seat.deck, seat.hand, seat.played, seat.discard] { worth += pile.cost - 2 * pile.points - pile.count; }
    let turns_left = days - g.day + if seat.number < g.turn.number { 0 } else { 1 };
    let purse = if g.turn == seat { g.coins + seat.played.count } else { 0 };
    let rival = 0;
    for other in g.seats - seat { rival = max(rival, score(g, other)); }
    8 * (score(g, seat) - rival) + turns_left * worth / 2 + 2 * purse
}
