//! What a view looks like, as data. It holds meaning and not looks, and no secret that the view does not.

use super::choices::Choices;
use super::face::{Badge, Face};
use super::markup::{Colour, Text, text};
pub use crate::spec::Look;
use crate::spec::{Cell, Zone};

#[derive(Clone, Debug)]
pub struct Scene {
    pub boards: Vec<Board>,
    /// In seat order.
    pub players: Vec<Player>,
    pub gatherings: Vec<Gathering>,
    /// What belongs to no seat.
    pub shared: Area,
    /// What led here.
    pub story: Option<Story>,
    /// Empty unless the viewer may see the moves on offer.
    pub choices: Choices,
}

#[derive(Clone, Debug)]
pub struct Player {
    pub badge: Badge,
    pub is_to_move: bool,
    pub is_out: bool,
    pub area: Area,
}

/// Empty piles are left out, as are vars that say nothing.
#[derive(Clone, Debug)]
pub struct Area {
    pub piles: Vec<Pile>,
    pub counters: Vec<Counter>,
}

/// The seats' piles that lie together, as in a trick, in the order in which they came.
#[derive(Clone, Debug)]
pub struct Gathering {
    pub label: String,
    pub piles: Vec<(Badge, Pile)>,
    /// The last move has taken them away.
    pub is_swept: bool,
}

#[derive(Clone, Debug)]
pub struct Pile {
    pub zone: Zone,
    /// As the ruleset has it.
    pub name: String,
    pub label: String,
    pub size: usize,
    /// It is a hand: some seat cannot see into it.
    pub is_private: bool,
    pub contents: Contents,
}

/// Pieces that are alike, and how many.
pub type Run = (Face, usize);

#[derive(Clone, Debug)]
pub enum Contents {
    /// Only the size is shown.
    Counted,
    /// Face up, in no order.
    Spread(Vec<Run>),
    Stack(Stack),
    /// Face down for all. The referee knows the whole of it, and a seat may remember some.
    FaceDown {
        known: Vec<Run>,
        is_whole: bool,
    },
    /// Others see these pieces and the viewer does not, but may remember some.
    Held {
        known: Vec<Run>,
    },
    /// Cells behind another's screen: what has been shown, with the cells that it lies on.
    Screened {
        shown: Vec<(Stack, Vec<String>)>,
        hidden: usize,
    },
}

/// Pieces that lie on each other.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stack {
    /// From the top, as far as the ruleset has them drawn.
    pub runs: Vec<Run>,
    pub height: usize,
}

impl Stack {
    pub fn top(&self) -> Option<&Face> {
        self.runs.first().map(|(face, _)| face)
    }

    /// How many pieces are not drawn.
    pub fn undrawn(&self) -> usize {
        self.height - self.runs.iter().map(|(_, count)| count).sum::<usize>()
    }

    /// The tile at the bottom, if it lies face up.
    pub fn ground(&self) -> Option<&Face> {
        self.runs.last().map(|(face, _)| face).filter(|face| face.tile().is_some() && !face.is_remembered)
    }

    /// "pawn coin×2", "pawn on 2 more"
    pub fn words(&self) -> Text {
        let runs = Text::join(self.runs.iter().map(|(face, count)| face.words().times(*count)), " ");
        match self.undrawn() {
            0 => runs,
            all if runs.is_empty() => all.to_string().into(),
            more => text![runs, format!(" on {more} more")],
        }
    }
}

/// A var, or a value of a seat.
#[derive(Clone, Debug)]
pub struct Counter {
    pub name: String,
    pub label: String,
    /// None for a flag, which is shown only while it is set.
    pub value: Option<Text>,
    /// Its numbers, if it is named for a die.
    pub dice: Vec<i64>,
}

#[derive(Clone, Debug)]
pub struct Board {
    pub name: String,
    pub label: String,
    /// None too where it holds several seats' cells.
    pub owner: Option<Badge>,
    pub arrangement: Arrangement,
    /// Its cells show only how many pieces they hold.
    pub is_counted: bool,
    pub look: Look,
    /// A grid's edges and corners follow its cells.
    pub spaces: Vec<Space>,
    /// Those that have a colour.
    pub regions: Vec<Region>,
    /// Only on a map.
    pub links: Vec<Link>,
}

#[derive(Clone, Debug)]
pub struct Region {
    pub name: String,
    pub colour: Colour,
}

/// Two of a board's spaces, by their places among them.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub is_one_way: bool,
}

impl Board {
    /// Its spaces without the edges and corners.
    pub fn cells(&self) -> impl Iterator<Item = &Space> + Clone {
        self.spaces.iter().filter(|space| space.berth.offset().is_none())
    }

    pub fn has_parts(&self) -> bool {
        self.spaces.last().is_some_and(|space| space.berth.offset().is_some())
    }

    /// "red's sea"
    pub fn title(&self) -> Text {
        text![self.owner.as_ref().map(Badge::owning), Text::strong(&self.label)]
    }
}

#[derive(Clone, Debug)]
pub enum Arrangement {
    Grid(Grid),
    /// Named cells with coordinates. If those are their names, as in `c4`, it has a grid's headings instead.
    Map(Option<Grid>),
    /// Named cells where the ruleset puts them. Those that it leaves out come below its rows.
    Layout {
        rows: usize,
        columns: usize,
    },
    /// Cells that follow each other, with no places of their own.
    Series {
        columns: Option<usize>,
        /// Not slots for cards, but the places of a track or a map.
        is_named: bool,
        /// The longest name that may come to lie here.
        longest: String,
    },
}

/// Its spaces come rank by rank, from the first. A hole has none.
#[derive(Clone, Debug)]
pub struct Grid {
    pub shape: Shape,
    pub files: Vec<String>,
    /// Empty where only the files are named.
    pub ranks: Vec<String>,
    /// How many ranks it has.
    pub depth: usize,
    /// Where the first file meets the first rank.
    pub origin: Point,
    pub first_rank_on_top: bool,
    /// It grows with its pieces.
    pub is_cropped: bool,
    /// Its pieces may come to need both an owner's mark and a kind's.
    pub has_long_marks: bool,
}

impl Grid {
    /// Counted from 0.
    pub fn point(&self, file: usize, rank: usize) -> Point {
        let (file, rank, Point { x, y }) = (file as u16, rank as u16, self.origin);
        let stagger = if self.shape == Shape::Hexagon { rank } else { 0 };
        Point { x: x + 2 * file + stagger, y: if self.first_rank_on_top { y + rank } else { y - rank } }
    }

    /// Whether a square has the colour of the first.
    pub fn is_dark(&self, at: Point) -> bool {
        self.shape == Shape::Square
            && (at.x.abs_diff(self.origin.x) / 2 + at.y.abs_diff(self.origin.y)).is_multiple_of(2)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Square,
    Hexagon,
}

/// The middle of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    /// In half cells from the left, since hexagons are staggered.
    pub x: u16,
    /// In rows from the top.
    pub y: u16,
}

/// A cell as it is drawn.
#[derive(Clone, Debug)]
pub struct Space {
    pub cell: Cell,
    pub zone: Zone,
    /// The word that choosing it adds to a move.
    pub name: String,
    /// The seat whose zone it is in.
    pub owner: Option<Badge>,
    pub at: Point,
    pub stack: Stack,
    pub touch: Option<Touch>,
    pub berth: Berth,
    /// The character that stands for its top piece, owner and all.
    pub glyph: Option<String>,
    /// Which of its board's regions it is in.
    pub region: Option<usize>,
    pub is_dotted: bool,
}

/// What a space is to its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Berth {
    Cell,
    /// A cell that the layout brings in from a zone of another name.
    Guest,
    /// So far to the right of and below the cell at its point: in halves of a square, or in quarters of a
    /// hexagon's width and eighths of its height.
    Edge(i32, i32),
    Corner(i32, i32),
}

impl Berth {
    pub const fn offset(self) -> Option<(i32, i32)> {
        match self {
            Self::Edge(x, y) | Self::Corner(x, y) => Some((x, y)),
            Self::Cell | Self::Guest => None,
        }
    }
}

/// What the last move did to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Named,
    Changed,
}

/// A ply, as the viewer saw it.
#[derive(Clone, Debug)]
pub struct Story {
    /// None for the setup and for an edit.
    pub number: Option<usize>,
    /// `SEAT: MOVE`, `setup`, or the edit.
    pub act: Text,
    pub effects: Vec<Text>,
    pub rolls: Vec<Roll>,
    /// A record's comments, which only the referee reads.
    pub comments: Vec<String>,
}

impl Story {
    /// "12. "
    pub fn numbering(&self) -> String {
        self.number.map(|number| format!("{number}. ")).unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub struct Roll {
    pub die: String,
    /// None if the viewer did not see it.
    pub value: Option<String>,
}
