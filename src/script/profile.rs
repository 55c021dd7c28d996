//! Finding which lines of a script take the time. The script says which line it is on, and another thread looks.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rhai::Position;

use super::parse::{Function, shown};
use super::{Script, advice};
use crate::diagnostic::Place;
use crate::vocabulary::Operand;

/// The line that a script is on, as [`Lines`](super::parse::Lines) numbers them; 0 while the engine is at work.
#[derive(Clone, Default)]
pub struct Probe(Arc<AtomicUsize>);

impl Probe {
    pub fn line(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }

    /// Gives the line that it was on. Only one thread plays, so this need not be one step.
    pub(super) fn enter(&self, line: usize) -> usize {
        let outer = self.line();
        self.0.store(line, Ordering::Relaxed);
        outer
    }

    pub(super) fn watching(&self, line: usize, statement: Operand) -> Operand {
        let probe = self.clone();
        Operand::code(statement.ty, move |c| {
            let outer = probe.enter(line);
            let value = statement.run(c);
            probe.enter(outer);
            value
        })
    }
}

/// A line that a probe has shown.
pub struct Spot {
    pub function: String,
    pub place: Place,
    /// What would be quicker, and the line to write it on: this one, or that of a loop around it.
    pub advice: Option<(Place, String)>,
}

impl Script {
    pub fn spot(&self, line: usize) -> Option<Spot> {
        let at = Position::new(line.try_into().ok().filter(|&line| line > 0)?, 1);
        let has_begun = |function: &&Function| function.body.at.line().is_some_and(|first| first <= line);
        let functions = self.program.functions.iter().filter(|function| !function.is_closure());
        let function = functions.filter(has_begun).max_by_key(|function| function.body.at)?;
        let (name, place) = (shown(&function.name), self.program.lines.place(at)?);
        if let Some(obstacle) = self.obstacles().iter().find(|obstacle| obstacle.hook == name) {
            let why = format!("`{name}` runs on rhai, many times slower than compiled code: {}", obstacle.why);
            let place = obstacle.place.clone().unwrap_or(place);
            return Some(Spot { function: name, place: function.place(), advice: Some((place, why)) });
        }
        let advice =
            advice::at(&function.body, line).and_then(|(at, it)| Some((self.program.lines.place(at)?, it.into())));
        Some(Spot { function: name, place, advice })
    }

    /// Where a function's time is counted while rhai runs it.
    pub(super) fn first_line(&self, function: &str) -> usize {
        self.program.named(function).next().and_then(|function| function.body.at.line()).unwrap_or(0)
    }
}
