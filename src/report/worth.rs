//! What kinds are worth: for the terminal, for programs, and as a page.

use maud::{Markup, html};
use serde_json::{Map, Value, json};

use super::charts::{self, Axis};
use super::json::{self, interval, rounded};
use super::plot::{Dot, Plot};
use super::{Report, method, page, study, text};
use crate::lab::worth::{CostLine, KindWorth, Offset, Ranking, WayWorth};
use crate::lab::{Estimate, Study};

pub struct WorthReport<'a> {
    pub study: &'a Study,
    pub ranking: Ranking<'a>,
}

/// What stands in a column that the games cannot fill.
const BLANK: &str = "-";

fn signed(value: f64) -> String {
    format!("{:+.1}", (value * 10.0).round() / 10.0 + 0.0)
}

fn range(worth: Estimate) -> String {
    format!("{} to {}", signed(worth.low), signed(worth.high))
}

/// A column after the worth and its interval.
struct Column<'a> {
    heading: &'a str,
    cells: Vec<Option<String>>,
}

impl WorthReport<'_> {
    /// Those that have anything in them.
    fn columns(&self) -> Vec<Column<'_>> {
        let Ranking { kinds, line, cost, .. } = &self.ranking;
        let column = |heading, cell: &dyn Fn(&KindWorth) -> Option<String>| Column {
            heading,
            cells: kinds.iter().map(cell).collect(),
        };
        let often = |times: f64| (times > 0.0).then(|| format!("{times:.2}"));
        let offsets = line.iter().flat_map(|line| &line.offsets);
        let offsets =
            offsets.map(|it| it.map(|it| format!("{}{}", if it.is_far { "! " } else { "" }, signed(it.above))));
        let mut columns = vec![
            column("how", &|kind| kind.ways.first().map(|way| way.how().into())),
            column(cost.unwrap_or_default(), &|kind| kind.cost.map(|cost| cost.to_string())),
            Column { heading: "off line", cells: offsets.collect() },
            column("drawn", &|kind| often(kind.drawn)),
            column("chosen", &|kind| often(kind.chosen)),
            column("unplayed", &|kind| kind.unplayed.map(|share| format!("{:.0}%", 100.0 * share))),
        ];
        let is_all_dealt = columns[0].cells.iter().flatten().all(|how| how == "dealt");
        columns.drain(..usize::from(is_all_dealt));
        columns.retain(|column| column.cells.iter().any(Option::is_some));
        columns
    }

    fn legend(&self) -> String {
        let (unit, line) = (self.ranking.unit(), self.ranking.line.as_ref().zip(self.ranking.cost));
        let line = line.map(|(_, cost)| {
            format!(" The line is what is usual for the {cost}, and ! marks a kind that is far off it.")
        });
        format!(
            "Worth is the {unit} that a seat gains by getting one, instead of what else it might have got there.{} Drawn and \
             chosen are times a game.",
            line.unwrap_or_default()
        )
    }

    fn plot(&self, line: &CostLine, cost: &str) -> Markup {
        let dot = |(kind, offset): (&KindWorth, &Option<Offset>)| {
            let (offset, worth) = offset.zip(kind.worth())?;
            let title = format!("{}: {} ({})", kind.name, signed(worth.value), range(worth));
            Some(Dot { x: kind.cost? as f64, y: worth, title, label: offset.is_far.then(|| kind.name.into()) })
        };
        let dots = self.ranking.kinds.iter().zip(&line.offsets).filter_map(dot).collect();
        let plot = Plot {
            across: cost,
            up: self.ranking.unit(),
            dots,
            spell: &signed,
            line: Some(&|x| line.at(x)),
            band: None,
        };
        html! { section { h3 { "Worth against " (cost) } (plot.draw()) } }
    }
}

impl Report for WorthReport<'_> {
    fn text(&self) -> String {
        let (columns, kinds) = (self.columns(), &self.ranking.kinds);
        let headings = ["", "worth", "95% interval"].into_iter().chain(columns.iter().map(|it| it.heading));
        let mut rows = vec![Vec::from_iter(headings.map(String::from))];
        for (at, kind) in kinds.iter().enumerate() {
            let own = [Some(kind.name.into()), kind.worth().map(|it| signed(it.value)), kind.worth().map(range)];
            let cells = own.into_iter().chain(columns.iter().map(|it| it.cells[at].clone()));
            rows.push(cells.map(|cell| cell.unwrap_or_else(|| BLANK.into())).collect());
        }
        let mut body = Vec::new();
        if kinds.iter().any(|kind| kind.was_tried) {
            body = [text::columns(&rows, 1..usize::MAX), text::aside(&self.legend())].concat();
        }
        text::framed(&self.study.heading(), &method(&self.study.plan), body, &self.study.worth_findings(&self.ranking))
    }

    fn json(&self) -> Value {
        let Ranking { kinds, line, cost, is_by_score, .. } = &self.ranking;
        let worth = |way: Option<&WayWorth>| match way.map(|way| way.worth) {
            None => json!({ "points": null }),
            Some(it) if *is_by_score => {
                json!({ "points": null, "score": rounded(it.value), "score_interval": interval(it) })
            }
            Some(it) => json!({ "points": rounded(it.value), "interval": interval(it) }),
        };
        let way =
            |it: &WayWorth| json::extended(worth(Some(it)), json!({ "way": it.way, "by": it.name, "games": it.games }));
        let kind = |(at, kind): (usize, &KindWorth)| {
            let offset = line.as_ref().and_then(|line| line.offsets[at]);
            let more = json!({
                "drawn": rounded(kind.drawn),
                "chosen": rounded(kind.chosen),
                "unplayed": kind.unplayed.map(rounded),
                "cost": kind.cost,
                "off_line": offset.map(|it| rounded(it.above)),
                "far_off": offset.is_some_and(|it| it.is_far),
                "ways": kind.ways.iter().map(way).collect::<Value>(),
            });
            (kind.name.to_owned(), json::extended(worth(kind.ways.first()), more))
        };
        let Some(summary) = self.study.summaries().next() else { return Value::Null };
        let more = json!({
            "kinds": kinds.iter().enumerate().map(kind).collect::<Map<_, _>>(),
            "cost_line": line.as_ref().map(|it| json!({ "attribute": cost, "base": rounded(it.base), "slope": rounded(it.slope) })),
            "faults": json::faults(summary.tally),
            "run": json::run(&self.study.plan),
            "findings": self.study.worth_findings(&self.ranking),
        });
        json::extended(json::heading(summary), more)
    }

    fn page(&self) -> String {
        let (columns, Ranking { kinds, line, cost, .. }) = (self.columns(), &self.ranking);
        let axis = Axis::spanning(kinds.iter().filter_map(KindWorth::worth)).centred();
        let body = html! {
            (page::findings(&self.study.worth_findings(&self.ranking)))
            @if let Some((line, cost)) = line.as_ref().zip(*cost) { (self.plot(line, cost)) }
            h3 { "Each kind" }
            p.quiet { (self.legend()) " Whiskers and ranges are 95% intervals." }
            div.wide { table.contrasts {
                tr {
                    td colspan="2" {} th.number { "worth" } th.number { "interval" }
                    @for column in &columns { th.number { (column.heading) } }
                }
                @for (at, kind) in kinds.iter().enumerate() {
                    tr.sure[kind.worth().is_some_and(|it| it.excludes_zero())] {
                        th scope="row" { (kind.name) }
                        @if let Some(worth) = kind.worth() {
                            td { (charts::bar(worth, axis)) } td.number { (signed(worth.value)) } td.range { (range(worth)) }
                        } @else {
                            td.quiet colspan="3" { "the games cannot tell" }
                        }
                        @for column in &columns { td.number { (column.cells[at].as_deref().unwrap_or(BLANK)) } }
                    }
                }
            } }
            @for summary in self.study.summaries() { (study::mishaps(summary.tally)) }
        };
        page::page(&format!("What each kind is worth in {}", self.study.heading()), &method(&self.study.plan), &body)
    }
}
