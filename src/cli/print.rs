//! `rulebox print`

use std::io::Write;
use std::path::PathBuf;

use super::output::{Output, check_output};
use super::shared::{Choices, Failure, GameArgs, report};
use crate::diagnostic::{Cause, Diagnostic, Error, printable, prose};
use crate::game::Rules;
use crate::print::{self, Changes, Job, Paper};
use crate::spec::{Kind, Spec};

const EXAMPLES: &str = "Examples:
  rulebox print warband --out warband.html --backs
  rulebox print my-game --out new.html --changed-since playtest-3.pack.yaml
  rulebox print my-game --out two.html --only gate-ox,hot-rivet --save-ink";

/// Lay out a game's cards, tiles, tokens and boards, to print from a browser at their true size
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The page to write
    #[arg(long, short, value_name = "FILE.html")]
    out: PathBuf,
    /// The size of the sheets
    #[arg(long, value_enum, default_value = "a4", ignore_case = true)]
    paper: Paper,
    /// Follow each sheet with its backs, to print on both sides
    #[arg(long)]
    backs: bool,
    /// Print only these kinds or families
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    only: Vec<String>,
    /// Print only what differs from this older ruleset or pack
    #[arg(long, value_name = "GAME")]
    changed_since: Option<String>,
    /// Draw outlines in place of colours and pictures
    #[arg(long)]
    save_ink: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let (rules, mut out) = (self.game.load()?, anstream::stdout());
        let spec = rules.spec();
        check_output(&self.out, Output::Page)?;
        let Changes { mut batches, mut removed } = match &self.changed_since {
            Some(old) => Changes::between(&self.older(old)?, &rules),
            None => Changes { batches: print::batches(spec), removed: Vec::new() },
        };
        let named = self.only.iter().map(|name| kinds_named(spec, name)).collect::<Result<Vec<_>, _>>()?.concat();
        if !self.only.is_empty() {
            batches.retain(|batch| named.contains(&batch.kind));
            removed.retain(|(name, _)| named.iter().any(|&kind| spec.kind_name(kind) == name));
        }
        let is_whole_game = self.only.is_empty() && self.changed_since.is_none();
        let job = Job { paper: self.paper, has_backs: self.backs, saves_ink: self.save_ink, is_whole_game, batches };
        let printout = print::print(&rules, &job)?;
        crate::disk::replace(&self.out, &printout.html)?;
        printout.warnings.iter().for_each(report);

        let file = printable(&self.out.to_string_lossy()).into_owned();
        match (printout.sheets, &self.changed_since) {
            (0, Some(_)) => writeln!(out, "Wrote {file}, with no cards: none is new or has changed.")?,
            (0, None) => writeln!(out, "Wrote {file}, with no cards.")?,
            (sheets, _) => {
                let (holds, sheets) = (prose::all_of(&printout.holds), prose::counted(sheets, "sheet"));
                writeln!(out, "Wrote {file}: {holds} on {sheets} of {}.", self.paper.name())?;
                let sides = if self.backs { ", on both sides, turned on the long edge" } else { "" };
                writeln!(out, "Open it in a browser, and print at a scale of 100%{sides}.")?;
            }
        }
        if !removed.is_empty() {
            let removed = removed.iter().map(|(name, count)| format!("{count} {name}"));
            writeln!(out, "Take out of the old set: {}.", removed.collect::<Vec<_>>().join(", "))?;
        }
        let mut is_absent = vec![self.changed_since.is_none(); spec.kinds.len()];
        job.batches.iter().for_each(|batch| is_absent[batch.kind.index()] = false);
        let absent = spec.kind_ids().filter(|kind| is_absent[kind.index()] && (is_whole_game || named.contains(kind)));
        let absent = prose::all_of(absent.map(|kind| spec.kind_name(kind)));
        if !absent.is_empty() {
            let remark = Diagnostic::remark(format!("the setup has no copies of {absent}, so none is printed"));
            report(&remark.help("for a piece that is made in play, give it `spares` under `looks`"));
        }
        Ok(())
    }

    /// What is set is the change, so the older game has only the number of players, and that only if it can.
    fn older(&self, game: &str) -> Result<Rules, Error> {
        let for_players = |players| Choices { players, ..Choices::default() }.load_quietly(game);
        match for_players(self.game.choices.players) {
            Err(error) if error.faults.iter().any(|fault| fault.cause == Cause::PlayerCount) => for_players(None),
            loaded => loaded,
        }
    }
}

/// A kind by its name; or else a family, or all that bear a label.
fn kinds_named(spec: &Spec, name: &str) -> Result<Vec<Kind>, Diagnostic> {
    let is_it = |other: &String| other.to_lowercase() == name.trim().to_lowercase();
    spec.find_kind(name.trim()).map(|kind| vec![kind]).or_else(|fault| {
        let family = spec.families.iter().filter(|(family, _)| is_it(family)).flat_map(|(_, kinds)| kinds.clone());
        let kinds: Vec<Kind> =
            family.chain(spec.kind_ids().filter(|it| is_it(&spec.kinds[it.index()].design.label))).collect();
        if kinds.is_empty() { Err(fault) } else { Ok(kinds) }
    })
}
