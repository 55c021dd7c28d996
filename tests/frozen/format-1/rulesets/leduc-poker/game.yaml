format: 1
title: Leduc poker
about: Poker with six cards and two rounds of betting.
seats: [p1, p2]

kinds:
  jack:  { rank: 1 }
  queen: { rank: 2 }
  king:  { rank: 3 }

zones:
  deck:  { seen_by: nobody, start: { jack: 2, queen: 2, king: 2 } }
  table: { seen_by: all, draw: { label: public card } }
  hand:  { per_seat: true, seen_by: owner }
  shown: { per_seat: true, seen_by: all }

vars:
  bet:    { start: 1, per_seat: true, help: "the chips put in, with the ante" }
  raises: { start: 0, label: raises this round }
  winner: { type: optional seat, show: false }

actions:
  call:  { help: "match the bet; with nothing to match, check" }
  raise: { help: "match the bet and add 2, or 4 in the second round" }
  fold:  { help: give up the pot }
