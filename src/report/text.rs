//! A study for the terminal.

use comfy_table::{CellAlignment, Table, presets};

use super::{LADDER, WIDENED, method};
use crate::diagnostic::printable;
use crate::lab::{Comparison, Rung, Study, Summary, Topic, Verdict};
use crate::scene::text::{self, BOLD, Block, DIM, PLAIN, WIDTH, paint};

/// A deck of many kinds would push the findings off the screen. JSON and the page have them all.
const MOST_ROWS: usize = 20;

pub fn text(study: &Study) -> String {
    let comparisons = study.comparisons();
    let Some(first) = study.summaries().next() else { return String::new() };
    let body = match first.rungs() {
        _ if !comparisons.is_empty() => comparisons.iter().flat_map(contrasts).chain(aside(WIDENED)).collect(),
        rungs if rungs.is_empty() => figures(first),
        rungs => [figures(first), columns(&ladder_rows(&rungs), 1..5), aside(LADDER)].concat(),
    };
    framed(&study.heading(), &method(&study.plan), body, &study.findings(&comparisons))
}

/// What every report has around its tables.
pub(super) fn framed(heading: &str, method: &str, body: Block, findings: &[String]) -> String {
    let mut lines =
        [vec![paint(BOLD, heading)], text::wrap(&paint(PLAIN, method), WIDTH), body, vec![String::new()]].concat();
    for finding in findings {
        lines.extend(text::hang("- ", text::wrap(&paint(PLAIN, finding), WIDTH - 2)));
    }
    text::join(&lines)
}

/// How to read the table above, after a blank line.
pub(super) fn aside(note: &str) -> Block {
    let lines = text::wrap(&printable(note), WIDTH);
    std::iter::once(String::new()).chain(lines.iter().map(|line| paint(DIM, line))).collect()
}

pub(super) fn ladder_rows(rungs: &[Rung]) -> Vec<Vec<String>> {
    let row = |rung: &Rung| {
        let [own, below] = rung.rates.map(|rate| Topic::Bots.spell(rate.value));
        let (gain, interval) =
            (Topic::Bots.spell_change(rung.gain.value), Topic::Bots.spell_change_interval(rung.gain));
        vec![format!("  {}", rung.bot), rung.games.to_string(), own, below, gain, interval, rung.verdict().into()]
    };
    let lowest = rungs.first().map_or("", |rung| rung.below);
    let headings = [&format!("Ladder from {lowest}"), "games", "wins", "below", "gain", "95% interval", ""];
    std::iter::once(headings.map(String::from).to_vec()).chain(rungs.iter().map(row)).collect()
}

fn figures(summary: Summary) -> Block {
    let mut rows = vec![["", "games", "", "95% interval"].map(String::from).to_vec()];
    for section in summary.sections() {
        let topic = section.topic;
        rows.push(vec![topic.title().into()]);
        for figure in section.figures.iter().take(MOST_ROWS) {
            let (hits, estimate) = (figure.hits.map(|hits| hits.to_string()).unwrap_or_default(), figure.estimate);
            rows.push(vec![
                format!("  {}", figure.name),
                hits,
                topic.spell(estimate.value),
                topic.spell_interval(estimate),
            ]);
        }
        let more = section.figures.len().saturating_sub(MOST_ROWS);
        rows.extend((more > 0).then(|| vec![format!("  and {more} more"), String::new()]));
    }
    columns(&rows, 1..3)
}

fn contrasts(comparison: &Comparison) -> Block {
    let mut rows =
        vec![["", comparison.base.label, comparison.side.label, "change", "interval"].map(String::from).to_vec()];
    for run in comparison.contrasts.chunk_by(|a, b| a.topic == b.topic) {
        let topic = run[0].topic;
        rows.push(vec![topic.title().into()]);
        // Of a long list, what stands out.
        for it in run.iter().filter(|it| run.len() <= MOST_ROWS || it.verdict.is_clear()) {
            let [change, interval] = match it.verdict {
                Verdict::Same => Default::default(),
                _ => [topic.spell_change(it.difference.value), topic.spell_change_interval(it.difference)],
            };
            let (base, value) = (topic.spell(it.base), topic.spell(it.value));
            rows.push(vec![format!("  {}", it.name), base, value, change, interval, it.verdict.words().into()]);
        }
        let unclear = run.iter().filter(|it| run.len() > MOST_ROWS && !it.verdict.is_clear()).count();
        rows.extend((unclear > 0).then(|| vec![format!("  {unclear} unclear"), String::new()]));
    }
    columns(&rows, 1..4)
}

/// Lines up rows after a blank line. A row of one cell is a heading.
pub(super) fn columns(rows: &[Vec<String>], numbers: std::ops::Range<usize>) -> Block {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.add_rows(rows.iter().map(|row| row.iter().map(|cell| paint(PLAIN, cell))));
    for (at, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if numbers.contains(&at) { CellAlignment::Right } else { CellAlignment::Left });
    }
    let styled =
        table.lines().zip(rows).map(|(line, row)| paint(if row.len() == 1 { BOLD } else { PLAIN }, line.trim_end()));
    std::iter::once(String::new()).chain(styled).collect()
}
