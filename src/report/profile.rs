//! Where a script's time goes, as text and as JSON.

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::diagnostic::{Place, printable};
use crate::scene::text::{WIDTH, hang, wrap};
use crate::script::Spot;

/// The text names at most so many functions and lines, each with at least this share of the time.
const SHOWN: usize = 8;
const SLIGHT: f64 = 0.02;
/// Advice is given on code that takes at least this share.
const WORTH_MENDING: f64 = 0.05;

/// Each list has shares of the whole time, the greatest first.
pub struct Profile {
    engine: f64,
    functions: Vec<(String, f64)>,
    lines: Vec<(Line, f64)>,
    advice: Vec<((Line, String), f64)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Line {
    file: String,
    number: usize,
    code: String,
}

impl Line {
    fn of(place: &Place) -> Self {
        let code = place.source.text.lines().nth(place.line() - 1).unwrap_or_default().trim();
        Self { file: place.source.name.clone(), number: place.line(), code: printable(code).into_owned() }
    }

    /// With the file's own name, and not its folders.
    fn short(&self) -> String {
        format!("{}:{}", printable(self.file.rsplit(['/', '\\']).next().unwrap_or_default()), self.number)
    }
}

fn ranked<T: Eq + std::hash::Hash>(shares: impl Iterator<Item = (T, f64)>) -> Vec<(T, f64)> {
    let mut totals = IndexMap::<T, f64>::new();
    shares.for_each(|(thing, share)| *totals.entry(thing).or_default() += share);
    totals.sorted_by(|_, a, _, b| b.total_cmp(a)).collect()
}

impl Profile {
    /// From how often the script was seen on each line; with no spot, how often the engine was at work.
    pub fn new(samples: impl Iterator<Item = (Option<Spot>, usize)>) -> Self {
        let samples: Vec<_> = samples.collect();
        let all = samples.iter().map(|(_, count)| count).sum::<usize>().max(1) as f64;
        let spots = || samples.iter().filter_map(|(spot, count)| Some((spot.as_ref()?, *count as f64 / all)));
        let advice = spots().filter_map(|(spot, share)| {
            spot.advice.as_ref().map(|(place, advice)| ((Line::of(place), advice.clone()), share))
        });
        Self {
            engine: (1.0 - spots().map(|(_, share)| share).sum::<f64>()).max(0.0),
            functions: ranked(spots().map(|(spot, share)| (spot.function.clone(), share))),
            lines: ranked(spots().map(|(spot, share)| (Line::of(&spot.place), share))),
            advice: ranked(advice).into_iter().filter(|(_, share)| *share >= WORTH_MENDING).collect(),
        }
    }

    pub fn text(&self) -> String {
        let row = |share: f64, text: &str| {
            let row = format!("{:>4.0}%  {text}", 100.0 * share);
            if row.chars().count() > WIDTH {
                row.chars().take(WIDTH - 3).chain("...\n".chars()).collect()
            } else {
                row + "\n"
            }
        };
        let mut text = String::from("Time by function, without the functions that each calls\n");
        text.extend(
            self.functions.iter().take(SHOWN).filter(|it| it.1 >= SLIGHT).map(|(name, share)| row(*share, name)),
        );
        text += &row(self.engine, "(the engine: picking moves, trying them out, and the agenda)");
        let lines: Vec<_> = self.lines.iter().take(SHOWN).filter(|it| it.1 >= SLIGHT).collect();
        let width = lines.iter().map(|(line, _)| line.short().len()).max();
        text.extend(width.map(|_| "\nTime by line\n"));
        for (line, share) in lines {
            text += &row(*share, &format!("{:1$}  {2}", line.short(), width.unwrap_or(0), line.code));
        }
        text.extend(self.advice.first().map(|_| "\nWhat would be quicker\n"));
        for ((line, advice), share) in &self.advice {
            let said = format!("{}, {:.0}% of the time: {}.", line.short(), 100.0 * share, printable(advice));
            text.extend(hang("- ", wrap(&said, WIDTH - 2)).into_iter().map(|line| line + "\n"));
        }
        text
    }

    pub fn json(&self) -> Value {
        let lines =
            self.lines.iter().map(|(line, share)| json!({ "file": line.file, "line": line.number, "share": share }));
        let advice = self.advice.iter().map(|((line, advice), share)| {
            json!({ "file": line.file, "line": line.number, "share": share, "advice": advice })
        });
        json!({
            "engine": self.engine,
            "functions": self.functions.iter().map(|(name, share)| (name.clone(), json!(share))).collect::<Value>(),
            "lines": lines.collect::<Value>(),
            "advice": advice.collect::<Value>(),
        })
    }
}
