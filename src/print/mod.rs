//! A game on paper: one page that a browser prints at true size.

mod boards;
mod changes;
mod contents;
mod pieces;
mod sheets;

use indexmap::IndexSet;
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use changes::Changes;
pub use pieces::{Batch, batches};

use crate::diagnostic::{Diagnostic, Error, Severity, limits, prose};
use crate::game::Rules;
use crate::scene::html::{STYLE, faces};
use crate::spec::{Cut, Design, Kind, Spec};

/// The page loads nothing from anywhere, and runs no script.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Paper {
    A4,
    Letter,
}

impl Paper {
    /// In millimetres, as are all lengths here.
    const fn size(self) -> (f64, f64) {
        match self {
            Self::A4 => (210.0, 297.0),
            Self::Letter => (215.9, 279.4),
        }
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::A4 => "A4",
            Self::Letter => "Letter",
        }
    }
}

pub struct Job {
    pub paper: Paper,
    /// Each sheet is followed by its other side.
    pub has_backs: bool,
    pub saves_ink: bool,
    /// The boards and the list of contents are wanted too.
    pub is_whole_game: bool,
    pub batches: Vec<Batch>,
}

pub struct Printout {
    pub html: String,
    /// "60 cards", "1 board"
    pub holds: Vec<String>,
    /// Of pieces and boards, without their backs.
    pub sheets: usize,
    pub warnings: Vec<Diagnostic>,
}

pub fn print(rules: &Rules, job: &Job) -> Result<Printout, Error> {
    let spec = rules.spec();
    let count: usize = job.batches.iter().map(|it| it.count).sum();
    if count > limits::PRINTED {
        let fault = Diagnostic::past_limit(format!(
            "{count} pieces are more than the limit of {} to print at once",
            limits::PRINTED
        ));
        return Err(fault.help("choose some with `--only`").into());
    }
    let mut pages = sheets::of_pieces(spec, job);
    let boards = if job.is_whole_game { boards::of(rules, job.paper)? } else { Vec::new() };
    pages.extend(boards.iter().enumerate().flat_map(|(number, board)| board.pages(number, job.paper)));
    let contents = job.is_whole_game.then(|| contents::page(spec, &job.batches, &boards)).flatten();

    let kinds: IndexSet<Kind> = job.batches.iter().map(|it| it.kind).collect();
    let designs = || kinds.iter().map(|kind| &*spec.kinds[kind.index()].design);
    let mut warnings = missing_pictures(spec);
    warnings.extend(overfull(spec, &kinds));
    let shown: IndexSet<&String> =
        designs().flat_map(|design| design.pictures(job.has_backs, !job.saves_ink)).collect();
    let (mut room, mut faults) = (limits::PRINTED_BYTES, Vec::new());
    let style = faces::stylesheet(spec, |name| {
        let read = shown.iter().any(|it| *it == name).then(|| rules.files().picture(name))?;
        let picture = read.map_err(|fault| faults.push(fault)).ok()?;
        room = room.saturating_sub(picture.bytes.len());
        (room > 0).then(|| picture.data_url())
    });
    if room == 0 {
        let message = format!("these pictures together are past the limit of {} MB", limits::PRINTED_BYTES >> 20);
        return Err(Diagnostic::past_limit(message).help("make them smaller, or print some with `--only`").into());
    }
    warnings
        .extend(faults.into_iter().map(|it| Diagnostic { severity: Severity::Warning, ..it }.note("it is left out")));

    let mut holds = tally(spec, &job.batches);
    holds.extend((!boards.is_empty()).then(|| prose::counted(boards.len(), "board")));
    let body = html! {
        @for page in &pages {
            section.sheet { (page.front) }
            @if job.has_backs { section.sheet { (page.back) } }
        }
        @if let Some(contents) = contents { (contents) }
    };
    Ok(Printout { html: document(spec, job, &style, &body), holds, sheets: pages.len(), warnings })
}

fn document(spec: &Spec, job: &Job, faces: &str, body: &Markup) -> String {
    let (width, height) = job.paper.size();
    let paper = format!(
        "@page {{ size: {}; }} .sheet, .contents {{ --width: {width}mm; --height: {height}mm; }}",
        job.paper.name()
    );
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (spec.title) }
                @for css in [STYLE, faces, include_str!("print.css"), &paper] { style { (PreEscaped(css)) } }
            }
            body.face-proof.saves-ink[job.saves_ink] {
                p.advice {
                    "Print on " (job.paper.name()) " at a scale of 100%, not \"fit to page\""
                    @if job.has_backs { ", on both sides, turned on the long edge" } "."
                }
                (body)
            }
        }
    };
    markup.into_string() + "\n"
}

/// "60 cards", "4 tokens"
fn tally(spec: &Spec, batches: &[Batch]) -> Vec<String> {
    let count = |cut: Cut| batches.iter().filter(|it| it.design(spec).cut == cut).map(|it| it.count).sum::<usize>();
    let cuts = [Cut::Card, Cut::Tile, Cut::Token].into_iter().filter(|&cut| count(cut) > 0);
    cuts.map(|cut| prose::counted(count(cut), cut.noun())).collect()
}

fn missing_pictures(spec: &Spec) -> Vec<Diagnostic> {
    let Some((_, origin)) = spec.looks.missing.first() else { return Vec::new() };
    let names = prose::either(spec.looks.missing.keys());
    let warning = Diagnostic::warning(format!("the ruleset's folder has no picture {names}")).at(origin.place());
    vec![warning.help("put pictures in that folder, or below it")]
}

fn overfull(spec: &Spec, kinds: &IndexSet<Kind>) -> Vec<Diagnostic> {
    let is_overfull = |design: &Design| !faces::is_whole(design);
    let kinds = kinds.iter().map(|kind| &spec.kinds[kind.index()]).filter(|kind| is_overfull(&kind.design));
    let warn = |kind: &crate::spec::KindSpec| {
        let (label, name) = (kind.design.label.replace('\n', " "), &kind.name);
        Diagnostic::warning(format!(
            "the text of {label} (`{name}`) does not fit, even in the smallest type, so it is cut off"
        ))
    };
    let mut warnings: Vec<Diagnostic> = kinds.map(warn).collect();
    let help = "shorten it; or, under `looks`, give it a larger `size` or choose what `text` shows";
    let last = warnings.pop().map(|last| last.help(help));
    warnings.into_iter().chain(last).collect()
}
