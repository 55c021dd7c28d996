//! Decoded sources, places in them, and the messages that point there.

mod cause;
pub mod limits;
pub mod prose;
mod source;

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

pub use cause::Cause;
pub use source::{Place, Source, printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    /// Nothing is wrong.
    Note,
}

/// One fault: what is wrong, where, and what to do.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub cause: Cause,
    /// With [`Cause::UnknownName`], the name.
    pub unknown: Option<Box<str>>,
    pub message: String,
    pub place: Option<Place>,
    pub help: Option<String>,
    pub notes: Vec<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        let (cause, unknown, place, help, notes) = Default::default();
        Self { severity: Severity::Error, cause, unknown, message: message.into(), place, help, notes }
    }

    pub fn because(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    /// Gives a cause to a fault that has none of its own.
    pub fn or_because(self, cause: Cause) -> Self {
        if self.cause == Cause::Invalid { self.because(cause) } else { self }
    }

    /// The game has nothing of this name.
    pub fn lacking(self, name: &str) -> Self {
        Self { cause: Cause::UnknownName, unknown: Some(name.into()), ..self }
    }

    /// An error whose cause is [`Cause::Limit`].
    pub fn past_limit(message: impl Into<String>) -> Self {
        Self::error(message).because(Cause::Limit)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub fn remark(message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(message) }
    }

    pub fn at(self, place: impl Into<Option<Place>>) -> Self {
        Self { place: place.into(), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds "did you mean", or the choices, as the help.
    pub fn suggest<S: AsRef<str>>(self, word: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        Self { help: prose::suggest(word, candidates).or(self.help), ..self }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// A key that is the same for faults at the same place, also between two loads of a file.
    pub fn spot(&self) -> String {
        self.place.as_ref().map(|place| format!("{}@{}", place.source.name, place.span.start)).unwrap_or_default()
    }

    /// The cause and the help on one line, for a fault in something that was just typed.
    pub fn brief(&self) -> String {
        let help = self.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        printable(&format!("{}{help}", self.message)).into_owned()
    }

    /// With colour codes, which `anstream` strips where they are not wanted.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = Group::with_title(level.primary_title(shortened(&self.message)));
        if let Some(place) = &self.place {
            let (line, span) = place.in_line();
            let snippet = Snippet::source(line).line_start(place.line()).path(&place.source.name);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(span)));
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(shortened(note)));
        let help = self.help.iter().map(|help| Level::HELP.message(shortened(help)));
        renderer.render(&[group.elements(notes.chain(help))])
    }
}

/// Messages quote their input, which may be of any length.
fn shortened(text: &str) -> String {
    let end = text.floor_char_boundary(1000);
    format!("{}{}", printable(&text[..end]), if end < text.len() { "…" } else { "" })
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// Why a ruleset, record or move was refused. It displays each fault with its file, line and cure.
#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) faults: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn styled(&self) -> String {
        self.faults.iter().map(Diagnostic::styled).collect::<Vec<_>>().join("\n\n")
    }

    /// Points the faults that have no place of their own at `place`.
    pub(crate) fn or_at(mut self, place: &Place) -> Self {
        for fault in &mut self.faults {
            fault.place.get_or_insert_with(|| place.clone());
        }
        self
    }
}

impl From<Diagnostic> for Error {
    fn from(fault: Diagnostic) -> Self {
        Self { faults: vec![fault] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.faults.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

impl std::error::Error for Error {}

/// Gathers faults so that all are reported at once, each once, up to the limit.
#[derive(Debug, Default)]
pub struct Faults {
    list: Vec<Diagnostic>,
    /// Finding a fault's place may mean reading its file again, so large files get fewer faults.
    bytes_read: usize,
}

impl Faults {
    pub fn is_full(&self) -> bool {
        self.list.len() >= limits::FAULTS || self.bytes_read > 4 * limits::RULES_BYTES
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.list.truncate(len);
    }

    pub fn add(&mut self, fault: Diagnostic) {
        let spot = |fault: &Diagnostic| fault.place.as_ref().map(|at| (at.source.name.clone(), at.span.start));
        let repeated = self.list.iter().any(|old| old.message == fault.message && spot(old) == spot(&fault));
        let bytes = fault.place.as_ref().map_or(0, |place| place.source.text.len());
        if !repeated && !self.is_full() {
            self.list.push(fault);
        }
        self.bytes_read += bytes;
    }

    /// Fails if there is any fault, listing those of each file from top to bottom.
    pub fn finish(mut self) -> Result<(), Error> {
        self.list.sort_by_key(|fault| fault.place.as_ref().map(|at| (at.source.name.clone(), at.span.start)));
        if self.list.is_empty() { Ok(()) } else { Err(Error { faults: self.list }) }
    }
}
