//! Endings, narration and measures.

use super::builtin::{Op, builtins};
use super::values::{Game, Text};
use super::{Context, Vocabulary};
use crate::diagnostic::{limits, printable};
use crate::spec::{Seats, Word};
use crate::state::{Ending, Event, Fault};

type C = Context;

/// What hooks have told of the game.
#[derive(Clone, Debug, Default)]
pub struct Reports {
    /// How the scores are to decide the winners. It means something only in the move that ends the game.
    pub ranking: Option<Ranking>,
    /// Totals by name, kept only if someone will read them.
    pub measures: Option<Vec<(Word, i64)>>,
    /// What scripts have printed and nobody has shown yet.
    pub printed: Vec<String>,
    /// The abilities that were carried out, kept only if someone will read them.
    pub fired: Option<std::collections::BTreeSet<crate::spec::Ability>>,
    /// The lines and bytes that this move has said.
    pub said: (usize, usize),
}

impl Reports {
    pub fn print(&mut self, text: &str) {
        if self.printed.len() < limits::NARRATION {
            self.printed.push(printable(text).into_owned());
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranking {
    Highest,
    Lowest,
}

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("Endings and narration");
    builtins! { vocabulary;
        Report "g.win(seats, reason)", "Ends the game with these winners. The first ending counts.",
            win => ending();
        Report "g.tie(reason)", "Ends the game as a draw.", |c: &mut C, _: Game, reason| end(c, Seats::NONE, reason, None) => ending();
        Report "g.lose(reason)", "Ends the game with a loss for all, as when a team fails.", |c: &mut C, _: Game, reason| {
            finish(c, Ending { winners: Seats::NONE, is_lost: true, reason }, None)
        } => ending();
        Report "g.highest_wins(reason)", "Ends the game, won by the highest `score` of the seats still in it. Ties share the win; if all tie, it is a draw.",
            |c: &mut C, _: Game, reason| end(c, Seats::NONE, reason, Some(Ranking::Highest)) => ending();
        Report "g.lowest_wins(reason)", "The same for the lowest `score`.",
            |c: &mut C, _: Game, reason| end(c, Seats::NONE, reason, Some(Ranking::Lowest)) => ending();
        Report "g.say(text)", "Tells everyone.", |c: &mut C, _: Game, text| say(c, c.spec().everyone(), text) => op(Op::ForPeople);
        Report "g.tell(seats, text)", "Tells only these seats.", |c: &mut C, _: Game, to, text| say(c, to, text) => op(Op::ForPeople);
        Report "g.measure(name, number)", "Adds to a figure of your own, which `playtest` reports per game.", measure;
    }
}

#[inline]
fn win(c: &mut C, _: Game, winners: Seats, reason: Word) -> Result<(), Fault> {
    if winners.is_empty() && c.table.position.ending.is_none() {
        c.slip("this is a win for no seat, which counts as a draw", "test `.is_empty`, and use `g.tie` or `g.lose`")?;
    }
    end(c, winners, reason, None)
}

#[inline]
fn end(c: &mut C, winners: Seats, reason: Word, ranking: Option<Ranking>) -> Result<(), Fault> {
    finish(c, Ending { winners, is_lost: false, reason }, ranking)
}

#[inline]
fn finish(c: &mut C, ending: Ending, ranking: Option<Ranking>) -> Result<(), Fault> {
    if c.table.position.ending.is_none() {
        (c.table.position.ending, c.reports.ranking) = (Some(ending), ranking);
    }
    Ok(())
}

#[inline]
fn say(c: &mut C, to: Seats, text: Text) -> Result<(), Fault> {
    if c.table.log.is_none() {
        return Ok(());
    }
    // Past the limits lines are dropped, not refused: a game must not depend on whether anyone listens.
    let (lines, bytes) = (c.reports.said.0 + 1, c.reports.said.1 + c.text(text.0).len());
    c.reports.said = (lines, bytes);
    if lines <= limits::NARRATION && bytes <= limits::NARRATION_BYTES {
        let text = c.text(text.0).to_owned();
        c.table.tell(|| Event::Said { text, to });
    }
    Ok(())
}

#[inline]
fn measure(c: &mut C, _: Game, name: Word, amount: i64) -> Result<(), Fault> {
    if let Some(measures) = &mut c.reports.measures {
        match measures.iter_mut().find(|(known, _)| *known == name) {
            Some((_, total)) => *total = total.saturating_add(amount),
            None => measures.push((name, amount)),
        }
    }
    Ok(())
}
