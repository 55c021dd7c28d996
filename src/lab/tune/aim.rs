//! What a designer may want of a game, as `--aim` gives it.

use std::str::FromStr;

use crate::diagnostic::{Cause, Diagnostic, printable, prose};
use crate::spec::{Spec, Word};

const NAMES: [&str; 9] = ["seats", "first-turn", "moves", "turns", "draws", "wins", "ending", "measure", "worth"];
/// A mean is near enough within this part of its target, or else within this much.
const NEAR: f64 = 0.05;

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// Each seat wins as often as the others.
    Seats,
    /// So does whoever starts.
    FirstTurn,
    Moves,
    Turns,
    Draws,
    /// Of one seat, or of any.
    Wins(Option<String>),
    Ending(String),
    Measure(String),
    /// These kinds, or else all, are worth the same. A single one is worth as much as what a seat might have had instead.
    Worth(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Aim {
    /// As it was typed.
    pub text: String,
    pub subject: Subject,
    /// Where its figure is to lie. For things that are to be even, that is their distance from the mean.
    pub low: f64,
    pub high: f64,
    /// The size of a difference that matters.
    pub unit: f64,
}

impl Subject {
    pub fn is_share(&self) -> bool {
        !matches!(self, Self::Moves | Self::Turns | Self::Measure(_))
    }

    fn is_evenness(&self) -> bool {
        matches!(self, Self::Seats | Self::FirstTurn | Self::Worth(_))
    }
}

impl FromStr for Aim {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = printable(text.trim());
        let (head, target) = text.rsplit_once('=').map_or((&*text, None), |(head, target)| (head, Some(target)));
        let (name, of) = head.split_once(':').map_or((head, ""), |(name, of)| (name, of.trim()));
        let name = name.trim().to_lowercase().replace([' ', '_'], "-");
        let (subject, example) = match (name.as_str(), of) {
            ("seats", "") => (Subject::Seats, "seats"),
            ("first-turn", "") => (Subject::FirstTurn, "first-turn"),
            ("moves" | "length", "") => (Subject::Moves, "moves=40"),
            ("turns", "") => (Subject::Turns, "turns=10..14"),
            ("draws", "") => (Subject::Draws, "draws=..5%"),
            ("wins", _) => (Subject::Wins((!of.is_empty()).then(|| of.into())), "wins=60%"),
            ("ending", "") => {
                return Err("name the ending by its reason, as in \"ending:the deck is empty=20%\"".into());
            }
            ("ending", _) => (Subject::Ending(of.into()), "\"ending:the deck is empty=20%\""),
            ("measure", "") => return Err("name the measure, as in measure:captures=3".into()),
            ("measure", _) => (Subject::Measure(of.into()), "measure:captures=3"),
            ("worth", _) => {
                let kinds = of.split(',').map(str::trim).filter(|kind| !kind.is_empty());
                (Subject::Worth(kinds.map(String::from).collect()), "worth:gold,silver")
            }
            (known, _) if NAMES.contains(&known) => return Err(format!("`{name}` takes nothing after a colon")),
            _ => return Err(format!("there is no aim `{name}`; {}", prose::suggest(&name, NAMES).unwrap_or_default())),
        };
        let (low, high) = match target {
            None if subject.is_evenness() => (0.0, 0.0),
            Some(_) if subject.is_evenness() => {
                return Err(format!("`{name}` takes no target; write it as in {example}"));
            }
            None => return Err(format!("`{name}` needs a target, as in {example}")),
            Some(target) => bounds(target, subject.is_share()).map_err(|why| format!("{why}, as in {example}"))?,
        };
        Ok(Self { text: text.into(), subject, low, high, unit: 0.0 })
    }
}

/// `40`, `30..50`, `..5%`
fn bounds(text: &str, is_share: bool) -> Result<(f64, f64), String> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let is_percent = text.contains('%');
    let read = |end: &str, open: f64| {
        let number = end.trim().trim_end_matches('%').trim().parse().ok().filter(|it: &f64| it.is_finite());
        match number {
            None if end.trim().is_empty() => Ok(open),
            None => Err(format!("`{end}` is no number: give one or a range")),
            Some(_) if is_percent && !is_share => Err("this is no share, so give it with no `%`".into()),
            Some(number) if !is_share => Ok(number),
            // 0.3 could be 30% or 0.3%.
            Some(number) if (is_percent || number == 0.0) && (0.0..=100.0).contains(&number) => Ok(number / 100.0),
            Some(_) => Err("give a share from 0% to 100%".into()),
        }
    };
    match (read(low, f64::NEG_INFINITY)?, read(high, f64::INFINITY)?) {
        (low, high) if low > high => Err(format!("the range {text} is empty: put the lower end first")),
        (low, high) if low.is_infinite() && high.is_infinite() => Err("give a number or a range".into()),
        bounds => Ok(bounds),
    }
}

impl Aim {
    pub fn even_seats() -> Self {
        Self { text: NAMES[0].into(), subject: Subject::Seats, low: 0.0, high: 0.0, unit: 0.0 }
    }

    /// With its names as the rules spell them, and a single target widened to what is near enough.
    pub(super) fn fitted(&self, spec: &Spec, tolerance: f64) -> Result<Self, Diagnostic> {
        let kind = |name: &String| spec.find_kind(name).map(|kind| spec.kind_name(kind).to_owned());
        let subject = match &self.subject {
            Subject::Seats | Subject::FirstTurn if *spec.players.end() < 2 => {
                let fault = Diagnostic::error("this game has one seat, so there are none to make even");
                return Err(fault
                    .because(Cause::PlayerCount)
                    .help("say how often it is to win, as in `--aim wins=60%`"));
            }
            Subject::Wins(Some(seat)) => Subject::Wins(Some(spec.seat_name(spec.find_seat(seat)?).into())),
            Subject::Ending(reason) => Subject::Ending(word(spec, reason, "ending", "how games end")?),
            Subject::Measure(name) => Subject::Measure(word(spec, name, "measure", "the measures")?),
            Subject::Worth(kinds) => Subject::Worth(kinds.iter().map(kind).collect::<Result<_, _>>()?),
            other => other.clone(),
        };
        let size = [self.low, self.high]
            .into_iter()
            .filter(|end| end.is_finite())
            .fold(0.0, |most: f64, it| most.max(it.abs()));
        let near = if subject.is_share() { tolerance } else { NEAR * size.max(1.0) };
        let width = if subject.is_share() { self.high.min(1.0) - self.low.max(0.0) } else { self.high - self.low };
        let (low, high, unit) = match width > 0.0 {
            true => (self.low, self.high, near.min(width / 2.0)),
            false => (self.low - near, self.high + near, near),
        };
        Ok(Self { text: self.text.clone(), subject, low, high, unit })
    }
}

/// A text that the script spells out.
fn word(spec: &Spec, text: &str, sort: &str, section: &str) -> Result<String, Diagnostic> {
    let words = || (0..spec.words.len()).map(|word| spec.words.text(Word::at(word)));
    let found =
        words().find(|word| *word == text).or_else(|| words().find(|word| word.to_lowercase() == text.to_lowercase()));
    found.map(String::from).ok_or_else(|| {
        let near = prose::nearest(text, words()).map(|word| format!("did you mean \"{word}\"?"));
        let help = near.unwrap_or_else(|| format!("`rulebox playtest` lists {section}"));
        Diagnostic::error(format!("the script has no {sort} \"{text}\"")).lacking(text).help(help)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_a_number_or_a_range_and_a_share_says_so() {
        let read = |text: &str| text.parse::<Aim>().map(|aim| (aim.subject, aim.low, aim.high));
        assert_eq!(read("Length=30..40"), Ok((Subject::Moves, 30.0, 40.0)));
        assert_eq!(read("draws=..5%"), Ok((Subject::Draws, f64::NEG_INFINITY, 0.05)));
        assert_eq!(read("ending:a = b: c=25%"), Ok((Subject::Ending("a = b: c".into()), 0.25, 0.25)));
        for text in ["draws=0.3", "draws=120%", "draws", "moves=9..3", "moves=5%", "moves=..", "moves=nan", "seats=50%"]
        {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
