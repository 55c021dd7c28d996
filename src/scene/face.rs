//! Seats and pieces as they are shown, each both as a short mark and in words.

use std::rc::Rc;
use std::sync::Arc;

use super::markup::{Colour, Role, Text, text};
use crate::spec::{Design, Kind};

/// How a seat is known.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Badge {
    pub name: String,
    /// No other seat has the same.
    pub mark: String,
    /// The ruleset chose the mark.
    pub has_symbol: bool,
    pub colour: Colour,
}

impl Badge {
    pub fn named(&self) -> Text {
        Text::new(Role::Seat(self.colour), &self.name)
    }

    pub fn marked(&self) -> Text {
        Text::new(Role::Seat(self.colour), &self.mark)
    }

    /// "red's "
    pub fn owning(&self) -> Text {
        text![self.named(), "'s "]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Face {
    /// None if the viewer does not know the kind.
    pub front: Option<Rc<Front>>,
    /// None too where the zone says it already.
    pub owner: Option<Badge>,
    /// It lies face down, and the viewer knows it all the same.
    pub is_remembered: bool,
    /// Quarter turns, or sixths on hexagons.
    pub rotation: i64,
    /// Its own values, and the state that it does not start with.
    pub state: Vec<Status>,
    /// The attribute that its zone shows, and the values of its kind there.
    pub showing: Vec<Status>,
    pub attached: Vec<Rc<Front>>,
}

/// What all pieces of a kind show.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Front {
    pub kind: Kind,
    /// The word that choosing it adds to a move.
    pub name: String,
    pub mark: String,
    /// The ruleset chose the mark.
    pub has_symbol: bool,
    pub colour: Option<Colour>,
    /// Its name for people.
    pub label: Option<String>,
    /// What its card says.
    pub text: String,
    /// That on one line, after the label if the name does not tell it.
    pub caption: String,
    pub help: String,
    /// It is the only kind without a symbol, so an owner's mark alone stands for it.
    pub is_plain: bool,
    /// It is the only kind that is no tile, so on a tile an owner's mark alone stands for it.
    pub is_only_token: bool,
    pub tile: Option<Tile>,
    pub design: Arc<Design>,
}

impl Front {
    pub fn named(&self) -> Text {
        Text::new(Role::Kind(self.colour), &self.name)
    }
}

/// A flag that is set, or a number or other value under its label.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Status {
    pub label: String,
    /// None for a flag.
    pub value: Option<String>,
    /// The script works it out.
    pub is_computed: bool,
    /// A tile's picture tells it already.
    pub is_pictured: bool,
}

impl Status {
    /// `tapped`, `damage=2`
    pub fn words(&self, between: &str) -> String {
        self.value.as_ref().map_or_else(|| self.label.clone(), |value| format!("{}{between}{value}", self.label))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    /// One for each rotation. Never empty.
    pub glyphs: Vec<char>,
    /// What leaves by each side of a square tile, clockwise from the top, before it is turned.
    pub lines: [Option<Line>; 4],
    /// The rotations that it may take and that look different.
    pub rotations: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Line {
    Thin,
    Double,
    Thick,
}

impl Tile {
    pub fn glyph(&self, rotation: i64) -> char {
        self.glyphs[rotation.rem_euclid(self.glyphs.len() as i64) as usize]
    }

    pub fn lines_at(&self, rotation: i64) -> [Option<Line>; 4] {
        let mut lines = self.lines;
        lines.rotate_right(rotation.rem_euclid(4) as usize);
        lines
    }
}

impl Face {
    pub fn tile(&self) -> Option<&Tile> {
        self.front.as_ref()?.tile.as_ref()
    }

    /// Whether the ruleset has chosen how it looks on a board.
    pub fn has_symbol(&self) -> bool {
        let by_owner = self.owner.as_ref().is_some_and(|owner| owner.has_symbol);
        self.front.as_ref().is_some_and(|front| front.has_symbol || (front.is_plain && by_owner))
    }

    /// The kind's part of its mark: `F`, `?` if it is hidden, and nothing where the owner's mark will do.
    pub fn kind_mark(&self) -> String {
        match (&self.front, self.tile()) {
            (None, _) => "?".into(),
            (_, Some(tile)) => tile.glyph(self.rotation).into(),
            (Some(front), _) if front.is_plain && self.owner.is_some() => String::new(),
            (Some(front), _) => front.mark.clone(),
        }
    }

    /// `X`, `bF`, `?`
    pub fn mark(&self) -> Text {
        self.bracketed(match (&self.owner, &self.front) {
            (Some(owner), _) => Text::new(Role::Seat(owner.colour), &format!("{}{}", owner.mark, self.kind_mark())),
            (None, Some(front)) => Text::new(Role::Kind(front.colour), &self.kind_mark()),
            (None, None) => Text::strong("?"),
        })
    }

    /// "red's pawn"
    pub fn name(&self) -> Text {
        self.bracketed(self.owned_name())
    }

    fn owned_name(&self) -> Text {
        text![self.owner.as_ref().map(Badge::owning), self.front.as_ref().map_or("?".into(), |front| front.named())]
    }

    /// "red's pawn[tired]"
    pub fn words(&self) -> Text {
        let whole = text![self.owned_name(), self.told_state(|_| true)];
        text![self.bracketed(whole), self.told_attribute()]
    }

    /// `[tapped,damage=2,+helmet]`, or nothing.
    pub fn told_state(&self, is_wanted: impl Fn(&Status) -> bool) -> Text {
        let told = self.state.iter().filter(|it| is_wanted(it)).map(|it| it.words("="));
        let told: Vec<String> = told.chain(self.attached.iter().map(|it| format!("+{}", it.name))).collect();
        (!told.is_empty()).then(|| Text::quiet(&format!("[{}]", told.join(",")))).into()
    }

    /// " (cost 3)", or nothing.
    pub fn told_attribute(&self) -> Text {
        let told: Vec<String> = self.showing.iter().map(|it| it.words(" ")).collect();
        (!told.is_empty()).then(|| text![" ", Text::quiet(&format!("({})", told.join(", ")))]).into()
    }

    /// Whether there is more to read on it than a name and a note can hold.
    pub fn is_card(&self) -> bool {
        let has_text = self.front.as_ref().is_some_and(|it| !it.caption.is_empty());
        has_text || !self.attached.is_empty() || self.showing.iter().chain(&self.state).any(|it| it.is_computed)
    }

    fn bracketed(&self, text: Text) -> Text {
        if self.is_remembered { text!["(", text, ")"] } else { text }
    }
}
