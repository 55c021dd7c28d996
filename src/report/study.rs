//! A study as a page.

use maud::{Markup, html};

use super::charts::{self, Axis};
use super::{LADDER, WIDENED, method, page, text};
use crate::lab::{Comparison, Contrast, Heat, Section, Site, Study, Summary, Tally, Topic, Verdict};

pub fn study_page(study: &Study) -> String {
    let comparisons = study.comparisons();
    let body = html! {
        ul.findings {
            @for warning in comparisons.iter().filter_map(Comparison::warning) { li.warning { "Warning: " (warning) "." } }
            @for finding in study.findings(&comparisons) { li { (page::sentence(&finding)) } }
        }
        @for it in &comparisons { (comparison(it)) }
        @for summary in study.summaries() {
            @if !comparisons.is_empty() { h2 { (summary.label) } }
            (side(summary))
        }
    };
    page::page(&study.heading(), &method(&study.plan), &body)
}

fn side(summary: Summary) -> Markup {
    let Summary { tally, ruleset, .. } = summary;
    let heat = |count: fn(&Heat) -> u64, games: u64| {
        move |site: &Site| tally.heat.get(&site.cell).map_or(0, count) as f64 / games.max(1) as f64
    };
    let (games, finished) = (tally.ledger.games, tally.ledger.finished);
    html! {
        p.quiet { "Whiskers and ranges are 95% intervals." }
        div.panels {
            @for it in summary.sections() { (section(&it)) }
            @if finished > 0 { section { h3 { "Finished games by length" } (charts::histogram(&tally.lengths)) } }
        }
        @if !summary.rungs().is_empty() {
            h3 { "How much skill counts" }
            p.quiet { (LADDER) }
            (page::table(&text::ladder_rows(&summary.rungs())))
        }
        div.boards {
            @for board in &ruleset.boards {
                (charts::heat_map(board, "moves to each cell, a game", Topic::Actions, heat(|it| it.named, games)))
                (charts::heat_map(board, "occupied at the end", Topic::Results, heat(|it| it.held, finished)))
                (charts::heat_map(board, "held by a winner at the end", Topic::Results, heat(|it| it.held_by_winner, finished)))
            }
        }
        (mishaps(tally))
    }
}

pub(super) fn mishaps(tally: &Tally) -> Markup {
    html! {
        @for (number, mishap) in &tally.mishaps {
            details { summary { "Game " (number) ": " (mishap.message) } pre { (mishap.shown) } pre { (mishap.record) } }
        }
    }
}

fn section(section: &Section) -> Markup {
    let topic = section.topic;
    let axis =
        if topic.is_share() { Axis::RATES } else { Axis::spanning(section.figures.iter().map(|it| it.estimate)) };
    html! {
        section {
            h3 { (topic.title()) }
            table {
                @for figure in &section.figures {
                    tr {
                        th scope="row" { (figure.name) }
                        td { (charts::bar(figure.estimate, axis)) }
                        td.number { (topic.spell(figure.estimate.value)) }
                        td.range { (topic.spell_interval(figure.estimate)) }
                    }
                }
            }
        }
    }
}

fn comparison(comparison: &Comparison) -> Markup {
    let rates = comparison.contrasts.iter().filter(|it| it.topic.is_rate());
    let rates = Axis::spanning(rates.map(|it| it.difference));
    // Means are each in a unit of their own.
    let axis =
        |it: &Contrast| if it.topic.is_rate() { rates } else { Axis::spanning([it.difference].into_iter()) }.centred();
    let (base, side) = (comparison.base.label, comparison.side.label);
    html! {
        h2 { "From " (base) " to " (side) }
        p.quiet { (WIDENED) }
        table.contrasts {
            tr { td {} th.number { (base) } th.number { (side) } td {} th.number { "change" } th.number { "interval" } td {} }
            @for run in comparison.contrasts.chunk_by(|a, b| a.topic == b.topic) {
                tr { th colspan="7" { h3 { (run[0].topic.title()) } } }
                @for it in run {
                    tr.clear[it.verdict.is_clear()] {
                        th scope="row" { (it.name) }
                        td.number { (it.topic.spell(it.base)) }
                        td.number { (it.topic.spell(it.value)) }
                        @if it.verdict == Verdict::Same { td colspan="3" {} } @else {
                            td { (charts::bar(it.difference, axis(it))) }
                            td.number { (it.topic.spell_change(it.difference.value)) }
                            td.range { (it.topic.spell_change_interval(it.difference)) }
                        }
                        td { (it.verdict.words()) }
                    }
                }
            }
        }
    }
}
