the day is played out once the goal is reached:
  pieces: { p1.made: [2 ruby-crown, ruby-ring], p1.reserve: [jade-ring], p1.purse: [2 ruby, topaz] }
  moves: [make jade-ring]
  winners: none
  then:
    - moves: [pass]
      winners: [p1]
      reason: the goal is reached

15 fame is not enough:
  pieces: { p1.made: [2 ruby-crown, ruby-ring] }
  moves: [pass, pass]
  winners: none
  true: [g.day == 2]

each card left in a reserve costs a point:
  pieces:
    p1.made: [2 ruby-crown, 2 ruby-ring]
    p1.reserve: [2 jade-pin]
    p2.made: [2 jade-crown, jade-ring]
  moves: [pass, pass]
  winners: [p2]

the last day ends the game, and seats that tie share the win:
  players: 3
  vars: { day: 30 }
  pieces: { p1.made: [ruby-cup], p3.made: [jade-cup] }
  moves: [pass, pass, pass]
  winners: [p1, p3]
  reason: the last day
