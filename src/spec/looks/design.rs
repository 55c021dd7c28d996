//! What is printed on a kind's pieces. It is the same in every game, and no part of the rules.

use crate::diagnostic::Diagnostic;
use crate::spec::yaml::Node;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Design {
    pub cut: Cut,
    pub size: Size,
    pub colour: Option<Rgb>,
    pub label: String,
    pub cost: Option<Figure>,
    /// A file that the ruleset has.
    pub picture: Option<String>,
    /// Shown large where there is no picture.
    pub symbol: Option<String>,
    pub type_line: Phrase,
    pub text: Vec<Paragraph>,
    pub values: Vec<Figure>,
    pub back: Back,
    /// How many to print besides those of the setup, if the ruleset says.
    pub spares: Option<usize>,
}

impl Design {
    /// The icons in its words; and, with `art`, the picture on its face, and with `back` that on its back.
    pub fn pictures(&self, back: bool, art: bool) -> impl Iterator<Item = &String> {
        let captions = self.values.iter().map(|it| &it.caption);
        let phrases = self.text.iter().map(|it| &it.words).chain(captions).chain([&self.type_line]);
        let icons = phrases
            .flatten()
            .filter_map(|it| if let Stretch::Icon { picture, .. } = it { Some(picture) } else { None });
        icons.chain(self.picture.iter().chain(self.back.picture.iter().filter(move |_| back)).filter(move |_| art))
    }

    /// Whether a piece printed with the one could stand for the other. A back bears the title, which each version may change.
    pub fn looks_like(&self, other: &Self) -> bool {
        *self == Self { back: self.back.clone(), spares: self.spares, ..other.clone() }
    }
}

/// What sort of piece it is on paper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cut {
    #[default]
    Card,
    Tile,
    Token,
}

/// A short value under its caption.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Figure {
    pub attribute: String,
    pub caption: Phrase,
    /// The caption is an icon, which stands beside the value.
    pub has_icon: bool,
    pub value: String,
}

/// Either part may be empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Paragraph {
    pub heading: String,
    pub words: Phrase,
}

/// Plain text with pictures in it.
pub type Phrase = Vec<Stretch>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stretch {
    Words(String),
    Icon { word: String, picture: String },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Back {
    pub label: String,
    pub colour: Option<Rgb>,
    pub picture: Option<String>,
}

/// In tenths of a millimetre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    pub width: u16,
    pub height: u16,
}

impl Default for Size {
    fn default() -> Self {
        Self::NAMED[0].1
    }
}

impl Cut {
    pub const fn noun(self) -> &'static str {
        match self {
            Self::Card => "card",
            Self::Tile => "tile",
            Self::Token => "token",
        }
    }

    pub(super) fn usual_size(self) -> Size {
        match self {
            Self::Card => Size::default(),
            Self::Tile => Size::of(45, 45),
            Self::Token => Size::of(20, 20),
        }
    }
}

impl Size {
    const NAMED: [(&str, Self); 5] = [
        ("poker", Self::of(63, 88)),
        ("bridge", Self::of(57, 89)),
        ("tarot", Self::of(70, 120)),
        ("mini", Self::of(44, 63)),
        ("square", Self::of(63, 63)),
    ];
    const LEAST: Self = Self::of(10, 10);
    /// What both A4 and Letter have room for.
    const MOST: Self = Self::of(190, 260);

    const fn of(width: u16, height: u16) -> Self {
        Self { width: 10 * width, height: 10 * height }
    }

    pub fn millimetres(self) -> (f64, f64) {
        (f64::from(self.width) / 10.0, f64::from(self.height) / 10.0)
    }

    pub(super) fn read(node: &Node) -> Result<Self, Diagnostic> {
        let text = node.items().iter().map(Node::to_string).collect::<Vec<_>>().join("x").to_lowercase();
        if let Some((_, size)) = Self::NAMED.iter().find(|(name, _)| *name == text) {
            return Ok(*size);
        }
        let tenths = |side: &str| Some((side.replace("mm", "").trim().parse::<f64>().ok()? * 10.0).round() as u16);
        let size = match text.split(['x', '×']).map(tenths).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[side]) => Some(Self { width: side, height: side }),
            Some(&[width, height]) => Some(Self { width, height }),
            _ => None,
        };
        let (least, most) = (Self::LEAST, Self::MOST);
        let fits = |it: &Self| {
            (least.width..=most.width).contains(&it.width) && (least.height..=most.height).contains(&it.height)
        };
        size.filter(fits).ok_or_else(|| {
            let names = crate::diagnostic::prose::either(Self::NAMED.map(|(name, _)| name));
            let help = format!("write {names}; or `[WIDTH, HEIGHT]` in millimetres, from {least} to {most}");
            node.error(format!("`size` cannot be `{node}`")).help(help)
        })
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (width, height) = self.millimetres();
        write!(f, "{width} by {height} mm")
    }
}

/// A colour, as `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rgb(pub u32);

impl Rgb {
    /// Those that tell types apart where the ruleset gives no colours come first.
    const NAMED: [(&str, u32); 16] = [
        ("green", 0x1f8448),
        ("blue", 0x2a6fd6),
        ("red", 0xcf3a30),
        ("purple", 0x6b46b8),
        ("orange", 0xe07b1a),
        ("teal", 0x147d7d),
        ("brown", 0x8a5a2b),
        ("magenta", 0xad3aaa),
        ("yellow", 0xefb810),
        ("cyan", 0x22b3c7),
        ("pink", 0xf08fb4),
        ("gold", 0xc9a227),
        ("white", 0xf0f0ea),
        ("grey", 0x6b717c),
        ("gray", 0x6b717c),
        ("black", 0x1c1e23),
    ];
    pub(super) const FOR_TYPES: usize = 10;

    pub(super) fn for_type(index: usize) -> Self {
        Self(Self::NAMED[index % Self::FOR_TYPES].1)
    }

    /// A name, `#a33` or `#aa3333`.
    pub fn parse(text: &str) -> Option<Self> {
        let named = || Self::NAMED.iter().find(|(name, _)| text.eq_ignore_ascii_case(name)).map(|it| Self(it.1));
        let Some(digits) = text.strip_prefix('#').filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit())) else {
            return named();
        };
        let doubled: String = digits.chars().flat_map(|digit| [digit; 2]).collect();
        let digits = [digits, &doubled].into_iter().find(|it| it.len() == 6)?;
        u32::from_str_radix(digits, 16).ok().map(Self)
    }

    pub(super) fn read(node: &Node) -> Result<Self, Diagnostic> {
        Self::parse(&node.to_string()).ok_or_else(|| {
            let names = crate::diagnostic::prose::either(Self::NAMED.map(|(name, _)| name));
            node.error(format!("there is no colour `{node}`")).help(format!("write \"#aa3333\" in quotes, or {names}"))
        })
    }

    /// Whether black is easier to read on it than white.
    pub fn is_light(self) -> bool {
        let [_, red, green, blue] = self.0.to_be_bytes().map(u32::from);
        299 * red + 587 * green + 114 * blue > 135_000
    }
}
