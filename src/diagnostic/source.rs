//! Text as people save it, decoded once, and places in it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::{Cause, Diagnostic};

/// A named text with `\n` line ends, plain spaces and none trailing, and no control character but tabs.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Arc<Self> {
        Self::of(name, text.into())
    }

    fn of(name: &str, text: String) -> Arc<Self> {
        let text = unfenced(tidy_in_place(text));
        Arc::new(Self { name: printable(name).into_owned(), text, line_starts: OnceLock::new() })
    }

    /// Like [`Self::decode`]. UTF-8 stays where it lies, so that a large file takes no more memory than its size.
    fn take(name: &str, bytes: Vec<u8>) -> Arc<Self> {
        match String::from_utf8(bytes) {
            Ok(text) if !text.bytes().take(200).any(|byte| byte == 0) => Self::of(name, text),
            Ok(text) => Self::decode(name, text.as_bytes()),
            Err(error) => Self::decode(name, error.as_bytes()),
        }
    }

    pub fn decode(name: &str, bytes: &[u8]) -> Arc<Self> {
        Self::of(name, decode(bytes).into_owned())
    }

    pub fn read(path: &Path, limit: usize) -> Result<Arc<Self>, Diagnostic> {
        Ok(Self::take(&path.display().to_string(), Self::bytes(path, limit)?))
    }

    pub fn read_from(name: &str, reader: impl Read, limit: usize) -> Result<Arc<Self>, Diagnostic> {
        Ok(Self::take(name, bytes_from(name, reader, limit)?))
    }

    /// What a file holds, before it is taken for text.
    pub fn bytes(path: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        let name = path.display().to_string();
        if path.is_dir() {
            return Err(
                Diagnostic::error(format!("{name} is a folder, and a file is needed here")).because(Cause::File)
            );
        }
        bytes_from(&name, File::open(path).map_err(|error| unreadable(&name, &error))?, limit)
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts
            .get_or_init(|| std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }

    /// The bytes of a line, counted from 1, without its line end.
    fn line_span(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let index = line.clamp(1, starts.len()) - 1;
        starts[index]..starts.get(index + 1).map_or(self.text.len(), |next| next - 1)
    }

    pub fn place(self: &Arc<Self>, span: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(span.start);
        Place { source: self.clone(), span: start..self.text.floor_char_boundary(span.end).max(start) }
    }

    /// The word, quoted text or sign that starts at a line and column, both counted from 1.
    pub fn token(self: &Arc<Self>, line: usize, column: usize) -> Place {
        let span = self.line_span(line);
        let text = &self.text[span.clone()];
        let start = text.char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(at, _)| at);
        let rest = &text[start..];
        let in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '$');
        let length = match rest.chars().next() {
            Some(quote @ ('"' | '\'' | '`')) => rest[1..].find(quote).map_or(1, |end| end + 2),
            Some(first) if in_word(first) => rest.find(|c| !in_word(c)).unwrap_or(rest.len()),
            first => first.map_or(0, char::len_utf8),
        };
        self.place(span.start + start..span.start + start + length)
    }
}

/// A stretch of a source.
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Place {
    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_starts().partition_point(|&start| start <= self.span.start)
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    /// The first line of the place, and the place within that line.
    pub(super) fn in_line(&self) -> (&str, Range<usize>) {
        let line = self.source.line_span(self.line());
        (&self.source.text[line.clone()], self.span.start - line.start..self.span.end.min(line.end) - line.start)
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}

fn bytes_from(name: &str, reader: impl Read, limit: usize) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() > limit {
        return Err(Diagnostic::past_limit(format!("{name} is larger than the limit of {} MB", limit >> 20)));
    }
    Ok(bytes)
}

fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let message = match error.kind() {
        io::ErrorKind::NotFound => format!("there is no file {name}"),
        _ => format!("cannot read {name}: {error}"),
    };
    Diagnostic::error(message).because(Cause::File)
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // Without a byte-order mark, UTF-16 shows in the zero half of its ASCII characters.
    let zeros = |half: usize| bytes.iter().take(200).skip(half).step_by(2).filter(|&&byte| byte == 0).count();
    let many = bytes.len().min(200) / 4;
    let encoding = if zeros(1) > many {
        UTF_16LE
    } else if zeros(0) > many {
        UTF_16BE
    } else if std::str::from_utf8(bytes).is_ok() {
        UTF_8
    } else {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        // The hint makes Windows-1252 the guess where a few accents say little.
        detector.guess(Some(b"fr"), Utf8Detection::Deny)
    };
    // A byte-order mark overrules the guess.
    encoding.decode(bytes).0
}

/// A batch of lines at a time. Each batch moves the rest of the text, so there are only so many.
fn tidy_in_place(mut text: String) -> String {
    text.truncate(text.trim_end_matches('\x1a').len());
    let (mut done, batch) = (0, (text.len() / 128).max(1 << 16));
    while done < text.len() {
        let from = text.floor_char_boundary(done + batch);
        let end = text[from..].find('\n').map_or(text.len(), |at| from + at + 1);
        let tidied = tidy(&text[done..end]);
        text.replace_range(done..end, &tidied);
        done += tidied.len();
    }
    text
}

fn tidy(text: &str) -> String {
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    let tidied = text.chars().filter_map(|c| match c {
        '\n' | '\t' => Some(c),
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{ad}' | '\u{200e}' | '\u{200f}' => None,
        _ if c.is_whitespace() => Some(' '),
        _ if steers_terminal(c) => Some(char::REPLACEMENT_CHARACTER),
        _ => Some(c),
    });
    tidied.fold(String::with_capacity(text.len()), |mut tidy, c| {
        if c == '\n' {
            tidy.truncate(tidy.trim_end_matches([' ', '\t']).len());
        }
        tidy.push(c);
        tidy
    })
}

/// A listing copied from a page with its Markdown fence means the listing. Its lines keep their numbers.
fn unfenced(text: String) -> String {
    let inside =
        text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```")).filter(|it| !it.contains("```"));
    match inside.and_then(|inside| inside.split_once('\n')) {
        Some((_, listing)) => format!("{}\n{listing}", &text[..text.len() - text.trim_start().len()]),
        None => text,
    }
}

fn steers_terminal(c: char) -> bool {
    (c.is_control() && c != '\n') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text without anything that a terminal would obey. Escapes in YAML and rhai strings can spell such characters.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_terminal) {
        return Cow::Borrowed(text);
    }
    let harmless = |c| match c {
        '\t' => ' ',
        _ if steers_terminal(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    Cow::Owned(text.chars().map(harmless).collect())
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let text = "title: Café\r\nseats:\u{a0}[a]\r\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let forms = [
            text.as_bytes().to_vec(),
            [b"\xef\xbb\xbf", text.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
            little,
            big,
            WINDOWS_1252.encode(text).0.into_owned(),
        ];
        for bytes in forms {
            assert_eq!(Source::decode("game.yaml", &bytes).text, "title: Café\nseats: [a]\n");
        }
    }

    #[test]
    fn a_few_western_signs_are_not_taken_for_another_alphabet() {
        let signs = WINDOWS_1252.decode(&(0x80..=0xff).collect::<Vec<u8>>()).0.replace(char::is_control, "");
        let lone =
            signs.chars().flat_map(|sign| [format!("symbol: {sign}\n"), format!("k: {{ symbol: \"{sign}\" }}\n")]);
        let words =
            ["Größe", "mañana ¿qué?", "“Œuf” – 5 €", "Þór á ís", "blåbær", "coração", "½ × ¾", "città più", "••", "«»"];
        let texts = lone.chain(words.map(|word| format!("title: {word}\n")));
        let misread: Vec<_> = texts.filter(|text| decode(&WINDOWS_1252.encode(text).0) != *text).collect();
        assert_eq!(misread, [""; 0]);
    }

    #[test]
    fn another_alphabet_is_told_by_its_words() {
        let text = "about: Игра для двух игроков, в которой побеждает самый быстрый\n";
        assert_eq!(decode(&WINDOWS_1251.encode(text).0), text);
    }

    #[test]
    fn control_characters_are_replaced() {
        assert_eq!(Source::new("a", "x\x1b[2J\u{9b}").text, "x\u{fffd}[2J\u{fffd}");
        assert_eq!(printable("a\x07\rb"), "a\u{fffd}\u{fffd}b");
    }
}
