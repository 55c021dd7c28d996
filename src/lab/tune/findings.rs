//! A few plain sentences on what a search found.

use super::aim::{Aim, Subject};
use super::{Reading, Term, Tuning};
use crate::diagnostic::prose;
use crate::lab::{Estimate, Topic};

/// An aim, and how the best setting did by it.
pub struct Outcome<'a> {
    pub aim: &'a Aim,
    pub before: Option<&'a Reading>,
    pub after: &'a Reading,
}

impl Aim {
    /// One of its figures: "50.3%", "41.2", "+1.5".
    pub fn spell(&self, value: f64) -> String {
        match self.subject {
            Subject::Worth(_) => Topic::Seats.spell_change(value),
            _ if self.subject.is_share() => Topic::Seats.spell(value),
            _ => Topic::Length.spell(value),
        }
    }

    pub fn spell_interval(&self, estimate: Estimate) -> String {
        format!("{} to {}", self.spell(estimate.low), self.spell(estimate.high))
    }

    /// Where a figure is to lie: "48.0% to 52.0%", "up to 5.0%".
    pub fn spell_goal(&self, term: &Term) -> String {
        let is_rate = self.subject.is_share() && !matches!(self.subject, Subject::Worth(_));
        let (floor, ceiling) = if is_rate { (0.0, 1.0) } else { (f64::NEG_INFINITY, f64::INFINITY) };
        match (term.low > floor, term.high < ceiling) {
            (true, true) => format!("{} to {}", self.spell(term.low), self.spell(term.high)),
            (true, false) => format!("{} or more", self.spell(term.low)),
            (false, _) => format!("up to {}", self.spell(term.high.min(ceiling))),
        }
    }

    /// What the figure of a term is: "red's share of the wins".
    pub fn figure(&self, term: &Term) -> String {
        let name = &term.name;
        match self.subject {
            Subject::Seats | Subject::FirstTurn => format!("{name}'s share of the wins"),
            Subject::Moves | Subject::Turns => format!("the number of {name}"),
            Subject::Draws | Subject::Wins(None) => format!("the share of games {name}"),
            Subject::Wins(Some(_)) => format!("{name}'s win rate"),
            Subject::Ending(_) => format!("the share of games that end \"{name}\""),
            Subject::Measure(_) => format!("the measure \"{name}\""),
            Subject::Worth(_) => format!("the worth of {name}"),
        }
    }
}

impl<'a> Outcome<'a> {
    pub fn verdict(&self) -> &'static str {
        match self.after.is_met() {
            Some(true) => "met",
            Some(false) => "missed",
            None => "unclear",
        }
    }

    /// The same figure under the rules as they were.
    pub fn formerly(&self, term: &Term) -> Option<&'a Term> {
        self.before?.terms.iter().find(|it| it.name == term.name)
    }

    fn sentence(&self) -> String {
        let Some(term) = self.after.worst() else {
            return format!("The games tell nothing about the aim `{}`.", self.aim.text);
        };
        let (aim, figure) = (self.aim, self.aim.figure(term));
        let now = format!("{} ({})", aim.spell(term.estimate.value), aim.spell_interval(term.estimate));
        let change = match self.formerly(term) {
            Some(was) => format!("goes from {} to {now}", aim.spell(was.estimate.value)),
            None => format!("is {now}"),
        };
        let goal = if self.after.is_met() == Some(true) {
            String::new()
        } else {
            format!(", where the aim is {}", aim.spell_goal(term))
        };
        format!("With it, {figure} {change}{goal}.")
    }
}

impl Tuning {
    pub fn outcomes(&self) -> Vec<Outcome<'_>> {
        let before = |at: usize| self.before.as_ref().map(|before| &before[at]);
        let aims = self.aims.iter().zip(&self.best.readings).enumerate();
        aims.map(|(at, (aim, after))| Outcome { aim, before: before(at), after }).collect()
    }

    /// Whether the best setting meets all aims. None if the games leave that open.
    pub fn is_met(&self) -> Option<bool> {
        let verdicts = || self.best.readings.iter().map(Reading::is_met);
        let verdict =
            if verdicts().any(|it| it == Some(false)) { Some(false) } else { verdicts().try_fold(true, |_, it| it) };
        verdict.filter(|_| self.is_confirmed)
    }

    pub fn is_change(&self) -> bool {
        self.dials.iter().zip(&self.best.setting).any(|(dial, &at)| !dial.is_present(at))
    }

    pub fn findings(&self) -> Vec<String> {
        let (best, aims) = (self.spell(&self.best.setting), if self.aims.len() == 1 { "the aim" } else { "all aims" });
        let fresh = prose::counted(self.best.games as usize, "fresh game");
        let verdict = match self.is_met() {
            _ if !self.is_confirmed => {
                format!("The best so far is {best}. No fresh games have confirmed it, so its figures flatter it.")
            }
            Some(true) if self.is_change() => format!("{best} meets {aims}, as {fresh} confirm."),
            Some(true) => format!("Nothing needs to change: {best} meets {aims}, as {fresh} confirm."),
            Some(false) => format!("No setting that was tried meets {aims}. The nearest is {best}, by {fresh}."),
            None => format!(
                "The best setting is {best}, but {fresh} leave open whether it meets {aims}. More `--games` would tell."
            ),
        };
        let mut sentences = vec![verdict];
        sentences.extend(self.outcomes().iter().map(Outcome::sentence));
        sentences.extend(self.deafness().or_else(|| self.at_an_end()));
        sentences.extend(self.passed_over.first().map(|(first, _)| {
            let more = (self.passed_over.len() > 1)
                .then(|| format!(" and {}", prose::counted(self.passed_over.len() - 1, "other setting")));
            format!("Passed over, since the rules break there: {}{}.", self.spell(first), more.unwrap_or_default())
        }));
        sentences
            .push(format!("This holds for {}. Other bots, and people, may play differently.", self.plan.players()));
        sentences
    }

    fn deafness(&self) -> Option<String> {
        let values =
            |it: &super::Tried| Vec::from_iter(it.readings.iter().flat_map(|it| &it.terms).map(|it| it.estimate.value));
        let fewest = self.tried.iter().map(|it| it.games).min()?;
        let alike: Vec<_> = self.tried.iter().filter(|it| it.games == fewest).map(values).collect();
        let is_deaf = alike.len() + 1 >= self.tried.len().max(3) && alike.iter().all(|it| *it == alike[0]);
        is_deaf
            .then(|| "The settings gave the very same figures, so what was varied may have no bearing on them.".into())
    }

    fn at_an_end(&self) -> Option<String> {
        let is_at_end = |(dial, at): &(&super::Dial, &usize)| {
            dial.numbers.is_some()
                && dial.values.len() > 1
                && [0, dial.values.len() - 1].contains(at)
                && !dial.is_present(**at)
        };
        let names: Vec<_> =
            self.dials.iter().zip(&self.best.setting).filter(is_at_end).map(|(dial, _)| &dial.name).collect();
        (self.is_met() == Some(false) && !names.is_empty()).then(|| {
            format!("That is at the end of the range of {}, so a wider one may do better.", prose::all_of(names))
        })
    }
}
