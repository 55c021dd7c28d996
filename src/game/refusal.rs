//! From typed words to a legal move, or to the reason why they are none.

use super::Game;
use crate::diagnostic::{Cause, Diagnostic, prose};
use crate::script::{Path, placeholders};
use crate::spec::{Action, ActionSpec, Atom, Cell, Domain, Spec, Ty};
use crate::state::{Move, Recall, Viewer};
use crate::vocabulary::Struck;

/// All that the script has to say to the seat to move.
#[derive(Debug, PartialEq, Eq)]
pub struct Explanations {
    pub prompt: Option<String>,
    /// Each reason, with its placeholders unfilled, and the moves that it ruled out. The first that fits is given.
    pub ruled_out: Vec<(String, Vec<Move>)>,
}

impl Game {
    /// The legal move that these words spell. A refusal says only what the seat to move may know.
    pub fn interpret(&mut self, words: &[&str]) -> Result<Move, Diagnostic> {
        if self.to_move().is_none() {
            return Err(super::game_over());
        }
        if let [word] = words
            && self.spec().find_action(word).is_none()
            && let Some(made) = self.recognise(word)?
        {
            return Ok(made);
        }
        let words: Vec<String> = words.iter().map(|word| word.to_lowercase()).collect();
        let (verb, args) = words.split_first().map_or(("", &[][..]), |(verb, args)| (verb.as_str(), args));
        let Some(action) = self.spec().find_action(verb) else { return Err(self.unknown_action(verb)) };
        let args = &in_order(self.spec(), action, &self.completed(action, args));
        match self.legal().iter().copied().find(|made| is_spelt(self.spec(), made, action, args)) {
            Some(made) => self.check_spelling(made).map(|()| made),
            None => Err(self.refusal(action, args).or_because(Cause::IllegalMove)),
        }
    }

    /// The legal moves that a verb and its arguments could be, where `?` stands for any. With nothing but `?`, even
    /// their number is open.
    pub fn fitting(&self, words: &[&str]) -> Vec<Move> {
        let spec = self.spec();
        let Some(action) = words.first().and_then(|verb| spec.find_action(verb)) else { return Vec::new() };
        let args: Vec<String> = words[1..].iter().map(|word| word.to_lowercase()).collect();
        let (args, is_open) = (in_order(spec, action, &args), !args.is_empty() && args.iter().all(|word| word == "?"));
        let fits = |made: &Move| {
            let mut pairs = args.iter().enumerate();
            usize::from(made.arity) == args.len()
                && pairs.all(|(at, word)| word == "?" || is_argument(spec, made, at, word))
        };
        self.legal().iter().copied().filter(|made| made.action == action && (is_open || fits(made))).collect()
    }

    /// `moon.3` will do for `moon.field.3`, where legal moves name only one such cell.
    fn completed(&self, action: Action, args: &[String]) -> Vec<String> {
        let spec = self.spec();
        let completed = |word: &String| {
            let (seat, name) = word.split_once('.').filter(|_| spec.find_cell(word).is_err())?;
            let seat = spec.find_seat(seat).ok()?;
            let named = self.legal().iter().filter(|made| made.action == action).flat_map(|made| made.cells(spec));
            let mut cells =
                named.filter(|&cell| spec.zone(spec.zone_of(cell)).seat == Some(seat) && spec.cell_name(cell) == name);
            cells.next().filter(|&first| cells.all(|other| other == first)).map(|cell| spec.full_cell_name(cell))
        };
        let is_qualified = spec.action(action).args.iter().any(|arg| arg.is_qualified || arg.atom == Atom::Target);
        args.iter()
            .map(|word| is_qualified.then(|| completed(word)).flatten().unwrap_or_else(|| word.clone()))
            .collect()
    }

    /// Refuses a move that is spelt like another legal one, since no record could say which was made.
    pub fn check_spelling(&self, made: Move) -> Result<(), Diagnostic> {
        let (spec, cell) = (self.spec(), |arg: i32| Cell::at(arg as usize));
        let is_twin = |a: Cell, b: Cell| spec.zone_of(a) != spec.zone_of(b) && spec.cell_name(a) == spec.cell_name(b);
        let is_alike = |other: &Move| {
            let mut args = spec.action(made.action).args.iter().zip(made.args.into_iter().zip(other.args));
            (other.action, other.arity) == (made.action, made.arity)
                && *other != made
                && args.all(|(arg, (a, b))| {
                    a == b || (arg.atom == Atom::Cell && !arg.is_qualified && is_twin(cell(a), cell(b)))
                })
        };
        if !self.legal().iter().any(is_alike) {
            return Ok(());
        }
        let fault =
            Diagnostic::error(format!("two legal moves are spelt `{}`, so nobody can type either", made.spelt(spec)));
        Err(fault.help(
            "cells of two zones have the same names: declare the argument as `any cell`, which is spelt with its zone",
        ))
    }

    /// What the script tells the seat to move, with `g.prompt`.
    pub fn prompt(&mut self) -> Option<String> {
        self.explain().ok().and_then(|_| self.runner.context.offering.prompt.take())
    }

    pub fn explanations(&mut self) -> Explanations {
        let struck = self.explain().unwrap_or_default();
        let ruled_out =
            struck.iter().map(|struck| (struck.reason.to_string(), self.moves_of(struck).collect())).collect();
        Explanations { prompt: self.runner.context.offering.prompt.take(), ruled_out }
    }

    /// Offers the moves again on rhai, keeping the reasons.
    fn explain(&mut self) -> Result<Vec<Struck>, Diagnostic> {
        let context = &mut self.runner.context;
        (context.offering.struck, context.offering.prompt) = (Some(Vec::new()), None);
        let printed = context.reports.printed.len();
        let listed = self.runner.gather(Path::Rhai);
        self.runner.context.reports.printed.truncate(printed);
        let struck = self.runner.context.offering.struck.take().unwrap_or_default();
        match listed {
            Err(crate::script::Failure::Error(fault)) => Err(*fault),
            _ => Ok(struck),
        }
    }

    fn moves_of<'a>(&'a self, struck: &'a Struck) -> impl Iterator<Item = Move> {
        struck.offer.moves(self.spec(), &self.runner.context.scratch)
    }

    /// "you may `end` or `place KIND CELL`"
    fn choices(&self) -> String {
        let offered = |&(index, _): &(usize, &ActionSpec)| self.legal().iter().any(|made| made.action.index() == index);
        let usages: Vec<_> =
            self.spec().actions.iter().enumerate().filter(offered).map(|(_, it)| format!("`{}`", it.usage())).collect();
        if usages.is_empty() { "no move is legal here".into() } else { format!("you may {}", prose::either(usages)) }
    }

    fn unknown_action(&self, verb: &str) -> Diagnostic {
        let has_notation = self.legal().iter().any(|made| self.spec().action(made.action).notation.is_some());
        let help = match prose::nearest(verb, self.spec().actions.iter().map(|action| &action.name)) {
            Some(name) => format!("did you mean `{name}`?"),
            None if has_notation => {
                format!("no legal move is written so; to hear why, give it plainly: {}", self.choices())
            }
            None => self.choices(),
        };
        Diagnostic::error(format!("there is no move `{verb}`")).lacking(verb).help(help)
    }

    fn refusal(&mut self, id: Action, args: &[String]) -> Diagnostic {
        let struck = match self.explain() {
            Ok(struck) => struck,
            Err(fault) => return fault,
        };
        let (spec, mover) = (self.spec(), self.to_move().unwrap_or_default());
        let (action, name) = (spec.action(id), spec.seat_name(mover));
        let struck: Vec<&Struck> = struck.iter().filter(|struck| struck.offer.base.action == id).collect();
        let mut fitting: Vec<Move> = self.legal().iter().copied().filter(|made| made.action == id).collect();
        let example =
            fitting.first().copied().or_else(|| struck.iter().find_map(|struck| self.moves_of(struck).next()));
        let Some(example) = example else {
            return Diagnostic::error(format!("{name} cannot {} now", action.name)).help(self.choices());
        };
        if let Err(fault) = check_words(spec, action, args, example) {
            return fault;
        }
        let matching = |struck: &&Struck| {
            let last = usize::from(struck.offer.base.arity).saturating_sub(1);
            let count = if action.choice == Some(last) { args.len() } else { 1 };
            let has_last =
                |made: &Move| args.iter().skip(last).take(count).any(|word| is_argument(spec, made, last, word));
            self.moves_of(struck)
                .find(|made| if struck.only_last { has_last(made) } else { is_spelt(spec, made, id, args) })
        };
        if let Some((made, struck)) = struck.iter().find_map(|struck| Some((matching(struck)?, struck))) {
            let view = self.bare_view(Viewer::Seat(mover), Recall::Nothing);
            return Diagnostic::error(self.fill(struck, made, &view));
        }
        // With no reason from the script, name the first word that leaves the legal moves.
        let chosen = args.get(action.choice.unwrap_or(args.len())..).unwrap_or_default();
        let are_different =
            |made: &Move| made.words(spec).iter().skip(1 + args.len() - chosen.len()).is_sorted_by(|a, b| a != b);
        if let Some(twice) = chosen
            .windows(2)
            .find(|it| it[0] == it[1])
            .filter(|_| !fitting.is_empty() && fitting.iter().all(are_different))
        {
            return Diagnostic::error(format!("{} cannot be chosen twice", twice[0])).help("choose different ones");
        }
        let typed = |count: usize| [std::slice::from_ref(&action.name), &args[..count]].concat().join(" ");
        let refused = Diagnostic::error(format!("{name} cannot {} now", typed(args.len())));
        for at in 0..=args.len() {
            let next = |made: &Move| made.words(spec).into_iter().nth(at + 1);
            let choices: indexmap::IndexSet<String> = fitting.iter().filter_map(next).collect();
            fitting.retain(|made| next(made).as_ref() == args.get(at));
            if fitting.is_empty() && !choices.is_empty() {
                let lacking = action.args.get(at).filter(|_| at == args.len()).map(|arg| arg.name.to_uppercase());
                let refused =
                    lacking.map_or(refused, |arg| Diagnostic::error(format!("`{}` needs {arg} too", typed(at))));
                return refused.help(format!("after `{}` may come {}", typed(at), prose::either(choices)));
            }
        }
        refused.help(self.choices())
    }

    /// A reason with its placeholders filled in.
    fn fill(
        &self,
        Struck { reason, only_last, narrowed_by, .. }: &Struck,
        made: Move,
        view: &crate::state::View,
    ) -> String {
        let (spec, action) = (self.spec(), self.spec().action(made.action));
        let value = |name: &str, at: Option<usize>| match at {
            None => spec.seat_name(self.to_move().unwrap_or_default()).to_owned(),
            Some(at)
                if name != "piece" && action.choice.is_some_and(|first| at >= first && first < made.arity.into()) =>
            {
                let has_failed = |&at: &usize| {
                    narrowed_by.as_ref().is_none_or(|(members, inside)| members.contains(&made.bits(at)) != *inside)
                };
                let failed = (action.choice.unwrap_or_default()..made.arity.into()).filter(has_failed);
                prose::all_of(
                    failed.map(|at| spec.spell_arg(&action.args[at], made.bits(at))).collect::<indexmap::IndexSet<_>>(),
                )
            }
            Some(at) if at >= made.arity.into() => "none".into(),
            Some(at) if name == "piece" && action.args[at].name != name => {
                let Some(cell) = spec.target_cell(made.args[at].into()) else {
                    return spec.spell(Atom::Target, made.args[at].into());
                };
                let top = view.position.top(cell);
                top.map_or("nothing", |piece| piece.kind().map_or("a hidden piece", |kind| spec.kind_name(kind))).into()
            }
            Some(at) if *only_last && at + 1 != usize::from(made.arity) => {
                format!("that {}", action.args[at].atom.name())
            }
            Some(at) => spec.spell_arg(&action.args[at], made.args[at].into()),
        };
        placeholders(action)
            .into_iter()
            .fold(reason.to_string(), |text, (name, at)| text.replace(&format!("{{{name}}}"), &value(name, at)))
    }
}

/// The words of a choice of several, in the order in which legal moves have them.
fn in_order(spec: &Spec, action: Action, args: &[String]) -> Vec<String> {
    let (action, mut args) = (spec.action(action), args.to_vec());
    if let Some((first, chosen)) = action.choice.and_then(|first| Some((first, args.get_mut(first..)?))) {
        let atom = action.args[first].atom;
        // Cells of one zone that are typed without it are in the same order in each zone that has them.
        let anywhere = |word: &str| spec.zone_ids().find_map(|zone| Some(spec.find_cell_in(zone, word).ok()?.0.into()));
        chosen.sort_by_cached_key(|word| spec.read(atom, word).ok().or_else(|| anywhere(word)).unwrap_or(i64::MAX));
    }
    args
}

/// `args` are in lower case.
fn is_spelt(spec: &Spec, made: &Move, action: Action, args: &[String]) -> bool {
    made.action == action
        && usize::from(made.arity) == args.len()
        && args.iter().enumerate().all(|(at, word)| is_argument(spec, made, at, word))
}

fn is_argument(spec: &Spec, made: &Move, at: usize, word: &str) -> bool {
    let arg = &spec.action(made.action).args[at];
    match (arg.atom, made.args[at]) {
        (atom, bits) if atom == Atom::Target || arg.is_qualified => {
            spec.spell_arg(arg, bits.into()) == word
                || spec.read(atom, word).is_ok_and(|value| value == i64::from(bits))
        }
        (Atom::Cell, cell) => spec.cell_name(Cell::at(cell as usize)) == word,
        (atom @ (Atom::Number | Atom::Boolean), bits) => {
            spec.read(atom, word).is_ok_and(|value| value == i64::from(bits))
        }
        (atom, bits) => spec.spell(atom, bits.into()) == word,
    }
}

/// Refuses words that could make no move at any time. `example` shows which zones the cells are in.
fn check_words(spec: &Spec, action: &ActionSpec, args: &[String], example: Move) -> Result<(), Diagnostic> {
    let usage = || format!("write `{}`", action.usage());
    for (at, (word, arg)) in args.iter().zip(&action.args).enumerate() {
        match (arg.atom, &arg.domain) {
            (_, Domain::Listed(values)) => {
                let choices: Vec<String> = values.iter().map(|&value| spec.spell(arg.atom, value)).collect();
                if !choices.contains(word) {
                    return Err(
                        Diagnostic::error(format!("`{}` cannot take `{word}`", action.name)).suggest(word, choices)
                    );
                }
            }
            (Atom::Word, _) => {}
            (Atom::Cell, _) if arg.is_qualified => _ = spec.find_cell(word)?,
            (Atom::Cell, _) if at < example.arity.into() => {
                let found = spec.find_cell_in(spec.zone_of(Cell::at(example.args[at] as usize)), word);
                let elsewhere = || spec.zone_ids().any(|zone| spec.find_cell_in(zone, word).is_ok());
                found.map(drop).or_else(|fault| if elsewhere() { Ok(()) } else { Err(fault) })?;
            }
            (Atom::Cell, _) => {}
            (atom, _) => {
                let is_swapped =
                    || action.args.iter().any(|other| other.atom != atom && spec.read(other.atom, word).is_ok());
                spec.read(atom, word)
                    .map_err(|fault| if is_swapped() || atom == Atom::Number { fault.help(usage()) } else { fault })?;
            }
        }
    }
    if args.len() < action.required {
        let missing = action.args[args.len()..action.required].iter().map(|arg| Ty::One(arg.atom).described());
        return Err(Diagnostic::error(format!("`{}` needs {}", action.name, prose::all_of(missing))).help(usage()));
    }
    match args.get(action.args.len()) {
        Some(extra) => Err(Diagnostic::error(format!("`{extra}` is one word too many")).help(usage())),
        None => Ok(()),
    }
}
