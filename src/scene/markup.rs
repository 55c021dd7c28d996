//! Words with their meaning attached. Each renderer decides how a meaning looks.

use std::fmt;

use crate::diagnostic::printable;

/// The colours that a ruleset can name. Colour only ever repeats what the letters say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    Red,
    Green,
    Yellow,
    Blue,
    Magenta,
    Cyan,
    White,
    Grey,
}

impl Colour {
    const ALL: [Self; 8] =
        [Self::Red, Self::Green, Self::Yellow, Self::Blue, Self::Magenta, Self::Cyan, Self::White, Self::Grey];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|colour| colour.name() == name)
    }

    pub fn name(self) -> &'static str {
        ["red", "green", "yellow", "blue", "magenta", "cyan", "white", "grey"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Plain,
    Strong,
    /// Labels and asides.
    Quiet,
    Seat(Colour),
    Kind(Option<Colour>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub role: Role,
    pub words: String,
}

/// One line, free of control characters. It displays as its bare words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text(Vec<Span>);

/// A [`Text`] made of strings and other texts.
macro_rules! text {
    ($($part:expr),* $(,)?) => {
        [$($crate::scene::markup::Text::from($part)),*].into_iter().collect::<$crate::scene::markup::Text>()
    };
}
pub(super) use text;

impl Text {
    pub fn new(role: Role, words: &str) -> Self {
        let span = (!words.is_empty()).then(|| Span { role, words: printable(words).replace('\n', " ") });
        Self(span.into_iter().collect())
    }

    pub fn strong(words: &str) -> Self {
        Self::new(Role::Strong, words)
    }

    pub fn quiet(words: &str) -> Self {
        Self::new(Role::Quiet, words)
    }

    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn join(parts: impl IntoIterator<Item = Self>, between: &str) -> Self {
        let part = |(at, part)| if at == 0 { part } else { text![between, part] };
        parts.into_iter().enumerate().map(part).collect()
    }

    /// "a, b and c"
    pub fn all_of(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<Self> = parts.into_iter().collect();
        let last = parts.pop().unwrap_or_default();
        if parts.is_empty() { last } else { text![Self::join(parts, ", "), " and ", last] }
    }

    /// "fire×2"
    pub fn times(self, count: usize) -> Self {
        if count == 1 { self } else { text![self, format!("×{count}")] }
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        Self::new(Role::Plain, words)
    }
}

impl From<String> for Text {
    fn from(words: String) -> Self {
        words.as_str().into()
    }
}

impl<T: Into<Text>> From<Option<T>> for Text {
    fn from(text: Option<T>) -> Self {
        text.map(Into::into).unwrap_or_default()
    }
}

impl FromIterator<Text> for Text {
    fn from_iter<I: IntoIterator<Item = Text>>(parts: I) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0).collect())
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|span| f.write_str(&span.words))
    }
}
