//! What a search for values found: for the terminal, for programs, and as a page.

use maud::{Markup, html};
use serde_json::{Map, Value, json};

use super::json::{self, interval, rounded};
use super::plot::{Dot, Plot};
use super::{Report, page, text};
use crate::diagnostic::prose;
use crate::lab::tune::{Aim, Dial, Outcome, Reading, Term, Tried, Tuning};
use crate::spec::yaml::parse_flag;

/// The most settings, and the most figures of one aim, that the terminal lists.
const SETTINGS: usize = 5;
const TERMS: usize = 8;

impl Tuning {
    fn heading(&self) -> String {
        self.plan.sides.iter().map(|(_, ruleset)| ruleset.heading()).collect()
    }

    fn method(&self) -> String {
        let (games, settings) =
            (prose::counted(self.games as usize, "game"), prose::counted(self.tried.len(), "setting"));
        format!("{games} over {settings}, {}, seed {}", self.plan.players(), self.plan.seed)
    }

    /// The best one, and then those that stayed longest in the search.
    fn finalists(&self) -> Vec<&Tried> {
        let distance = |it: &Tried| it.readings.iter().filter_map(Reading::worst).map(Term::distance).sum::<f64>();
        let rank = |it: &Tried| (it.setting != self.best.setting, std::cmp::Reverse(it.games));
        let mut tried = Vec::from_iter(&self.tried);
        tried.sort_by(|a, b| rank(a).cmp(&rank(b)).then(distance(a).total_cmp(&distance(b))));
        tried
    }

    fn value_rows(&self) -> Vec<Vec<String>> {
        let row = |(dial, &at): (&Dial, &usize)| {
            vec![dial.name.clone(), dial.present.clone().unwrap_or_default(), dial.values[at].clone()]
        };
        let rows = self.dials.iter().zip(&self.best.setting).map(row);
        std::iter::once(["", "as it is", "best"].map(String::from).to_vec()).chain(rows).collect()
    }

    /// A row of one cell is an aim.
    fn outcome_rows(&self, most: usize) -> Vec<Vec<String>> {
        let before = if self.before.is_some() { "as it is" } else { "" };
        let mut rows = vec![["", before, "best", "95% interval", "aim"].map(String::from).to_vec()];
        for outcome @ Outcome { aim, after, .. } in &self.outcomes() {
            rows.push(vec![if self.is_confirmed {
                format!("{}: {}", aim.text, outcome.verdict())
            } else {
                aim.text.clone()
            }]);
            let mut terms = Vec::from_iter(&after.terms);
            if terms.len() > most {
                terms.sort_by(|a, b| b.distance().total_cmp(&a.distance()));
            }
            rows.extend(terms.iter().take(most).map(|term| {
                let was = outcome.formerly(term).map(|it| aim.spell(it.estimate.value)).unwrap_or_default();
                let (now, range) = (aim.spell(term.estimate.value), aim.spell_interval(term.estimate));
                vec![format!("  {}", term.name), was, now, range, aim.spell_goal(term)]
            }));
            rows.extend(
                terms.len().checked_sub(most + 1).map(|more| vec![format!("  and {} nearer", more + 1), String::new()]),
            );
        }
        rows
    }

    /// The figure by which an aim is followed through the search: the one that was furthest off at the start.
    fn followed<'t>(&self, aim: usize, tried: &'t Tried) -> Option<&'t Term> {
        let furthest = self.before.as_ref().unwrap_or(&self.best.readings)[aim].worst()?;
        tried.readings[aim].terms.iter().find(|term| term.name == furthest.name)
    }

    fn search_rows(&self, most: usize) -> Vec<Vec<String>> {
        let name = |aim: usize| self.followed(aim, &self.best).map_or(&self.aims[aim].text, |term| &term.name).clone();
        let headings =
            ["Longest in the search".into(), "games".into()].into_iter().chain((0..self.aims.len()).map(name));
        let row = |tried: &Tried| {
            let figure = |(at, aim): (usize, &Aim)| {
                self.followed(at, tried).map(|it| aim.spell(it.estimate.value)).unwrap_or_default()
            };
            let values: Vec<&str> =
                self.dials.iter().zip(&tried.setting).map(|(dial, &at)| &*dial.values[at]).collect();
            let own = [format!("  {}", values.join(", ")), tried.games.to_string()];
            own.into_iter().chain(self.aims.iter().enumerate().map(figure)).collect()
        };
        std::iter::once(headings.collect()).chain(self.finalists().into_iter().take(most).map(row)).collect()
    }

    /// How an aim's figure went with one dial.
    fn plot(&self, place: usize, at: usize) -> Option<Markup> {
        let (dial, aim, goal) = (&self.dials[place], &self.aims[at], self.followed(at, &self.best)?);
        let numbers = dial.numbers.as_ref().filter(|numbers| numbers.len() > 1)?;
        let dot = |tried: &Tried| {
            let y = self.followed(at, tried)?.estimate;
            let title = format!("{}: {} in {} games", self.spell(&tried.setting), aim.spell(y.value), tried.games);
            let label = (tried.setting == self.best.setting).then(|| "best".into());
            Some(Dot { x: numbers[tried.setting[place]], y, title, label })
        };
        let (dots, up) = (self.tried.iter().filter_map(dot).collect(), aim.figure(goal));
        let spell = |value| aim.spell(value);
        Some(
            Plot { across: &dial.name, up: &up, dots, spell: &spell, line: None, band: Some((goal.low, goal.high)) }
                .draw(),
        )
    }

    fn values(&self, setting: &[usize]) -> Map<String, Value> {
        self.dials.iter().zip(setting).map(|(dial, &at)| (dial.name.clone(), typed(&dial.values[at]))).collect()
    }
}

/// A number as a number, and a flag as a flag.
fn typed(value: &str) -> Value {
    let flag = parse_flag(value).filter(|flag| flag.to_string() == value).map(Value::from);
    value.parse::<i64>().ok().map(Value::from).or(flag).unwrap_or_else(|| value.into())
}

fn figures(reading: &Reading) -> Value {
    let figure = |it: &Term| {
        let goal = [it.low, it.high].map(rounded);
        (
            it.name.clone(),
            json!({ "value": rounded(it.estimate.value), "interval": interval(it.estimate), "aim": goal }),
        )
    };
    reading.terms.iter().map(figure).collect::<Map<_, _>>().into()
}

impl Report for Tuning {
    fn text(&self) -> String {
        let body = [
            text::columns(&self.value_rows(), 1..3),
            text::columns(&self.outcome_rows(TERMS), 1..3),
            text::columns(&self.search_rows(SETTINGS), 1..usize::MAX),
        ];
        text::framed(&self.heading(), &self.method(), body.concat(), &self.findings())
    }

    fn json(&self) -> Value {
        let outcome = |it: &Outcome| {
            let is_met = it.after.is_met().filter(|_| self.is_confirmed);
            json!({ "aim": it.aim.text, "met": is_met, "figures": figures(it.after), "before": it.before.map(figures) })
        };
        let tried = |it: &Tried| json!({ "setting": self.values(&it.setting), "games": it.games, "figures": it.readings.iter().map(figures).collect::<Value>() });
        let passed_over = self
            .passed_over
            .iter()
            .map(|(setting, why)| json!({ "setting": self.values(setting), "why": why.brief() }));
        json!({
            "best": self.values(&self.best.setting),
            "met": self.is_met(),
            "aims": self.outcomes().iter().map(outcome).collect::<Value>(),
            "games": self.games,
            "fresh_games": if self.is_confirmed { self.best.games } else { 0 },
            "tried": self.tried.iter().map(tried).collect::<Value>(),
            "passed_over": passed_over.collect::<Value>(),
            "run": json::run(&self.plan),
            "findings": self.findings(),
        })
    }

    fn page(&self) -> String {
        let plots =
            (0..self.aims.len()).flat_map(|aim| (0..self.dials.len()).filter_map(move |dial| self.plot(dial, aim)));
        let body = html! {
            (page::findings(&self.findings()))
            h2 { "The best setting" }
            (page::table(&self.value_rows()))
            (page::table(&self.outcome_rows(usize::MAX - 1)))
            h2 { "The search" }
            p.quiet {
                "Each dot is a setting, with its 95% interval, and the band is the aim. The best was picked for these \
                 figures, so they flatter it."
                @if self.dials.len() > 1 { " The other values differ from dot to dot." }
            }
            div.plots { @for plot in plots { (plot) } }
            (page::table(&self.search_rows(usize::MAX)))
            @for (setting, why) in &self.passed_over {
                details { summary { "Passed over: " (self.spell(setting)) } pre { (why) } }
            }
        };
        page::page(&format!("Tuning {}", self.heading()), &self.method(), &body)
    }
}
