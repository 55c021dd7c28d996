//! What sort of thing went wrong, for code to act on. The wording of a message may change, and these may not.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    /// The input is wrong in a way that has no cause of its own.
    #[default]
    Invalid,
    /// A line cannot be read, whatever the game.
    Syntax,
    /// Something is named that the game does not have.
    UnknownName,
    /// The game is not for that many.
    PlayerCount,
    IllegalMove,
    OutOfTurn,
    GameOver,
    /// The request was made for a position that has passed.
    Stale,
    /// The answer could give a secret away, or only a referee may ask.
    Forbidden,
    /// The ruleset's script failed while it ran.
    Script,
    /// The chance that a record gives does not fit its moves.
    Chance,
    Limit,
    /// A file cannot be read or written.
    File,
    /// Writing would replace someone's work.
    WouldReplace,
}

impl Cause {
    /// As the library and JSON give it.
    pub const fn code(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Syntax => "syntax",
            Self::UnknownName => "unknown_name",
            Self::PlayerCount => "player_count",
            Self::IllegalMove => "illegal_move",
            Self::OutOfTurn => "out_of_turn",
            Self::GameOver => "game_over",
            Self::Stale => "stale",
            Self::Forbidden => "forbidden",
            Self::Script => "script",
            Self::Chance => "chance",
            Self::Limit => "limit",
            Self::File => "file",
            Self::WouldReplace => "would_replace",
        }
    }
}
