//! Moves as their players customarily spell them. For each move the ruleset gives a pattern, such as
//! `{from.letter}{from.needed}[x]{to}`, from which the move is both written and recognised.

use super::Game;
use crate::diagnostic::{Cause, Diagnostic, prose};
use crate::script::Hook;
use crate::spec::{Atom, Cell, Kind, Spec, Ty, Value, Word};
use crate::state::{Fault, Move, Position};
use crate::vocabulary::Context;

/// What people write after a move, whether or not the ruleset would.
const MARKS: [char; 4] = ['+', '#', '!', '?'];

/// A stretch of a spelling, as each of the ways in which it may be typed.
enum Part {
    Fixed(String),
    /// It is written, and may be left out.
    Optional(String),
    /// As much of a cell's name as tells the move from the others: nothing, its file, its rank or all.
    Needed([String; 4]),
}

struct Pattern(Vec<Part>);

impl Pattern {
    fn read(text: &str, made: Move, spec: &Spec, position: &Position) -> Result<Self, Diagnostic> {
        let (mut parts, mut rest) = (Vec::new(), text);
        while let Some(at) = rest.find(['{', '[']) {
            let is_placeholder = rest[at..].starts_with('{');
            let unclosed = || Diagnostic::error(format!("a bracket in the pattern \"{text}\" is not closed"));
            let (inside, after) =
                rest[at + 1..].split_once(if is_placeholder { '}' } else { ']' }).ok_or_else(unclosed)?;
            let part =
                if is_placeholder { placeholder(inside, made, spec, position)? } else { Part::Optional(inside.into()) };
            parts.extend([Part::Fixed(rest[..at].into()), part]);
            rest = after;
        }
        parts.push(Part::Fixed(rest.into()));
        Ok(Self(parts))
    }

    /// With the nth way of each part that is there to tell moves apart.
    fn written(&self, detail: usize) -> String {
        let text = |part| match part {
            &Part::Fixed(ref text) | &Part::Optional(ref text) => text.as_str(),
            Part::Needed(ways) => &ways[detail],
        };
        self.0.iter().map(text).collect()
    }

    /// `plain` is applied to the pattern's own text, as it was to what was typed.
    fn matches(&self, typed: &str, plain: fn(&str) -> String) -> bool {
        let mut rests = vec![typed];
        for part in &self.0 {
            let ways: Vec<String> = match part {
                Part::Fixed(text) => vec![plain(text)],
                Part::Optional(text) => vec![plain(text), String::new()],
                Part::Needed(ways) => ways.iter().map(|way| plain(way)).collect(),
            };
            rests =
                rests.iter().flat_map(|rest| ways.iter().filter_map(|way| rest.strip_prefix(way.as_str()))).collect();
            rests.sort_unstable_by_key(|rest| rest.len());
            rests.dedup();
        }
        rests.contains(&"")
    }
}

/// `ARG`, or `ARG.file`, `.rank`, `.needed`, `.symbol` or `.ATTRIBUTE`. The last two are of the kind on a cell.
fn placeholder(inside: &str, made: Move, spec: &Spec, position: &Position) -> Result<Part, Diagnostic> {
    let (action, (name, detail)) = (spec.action(made.action), inside.split_once('.').unwrap_or((inside, "")));
    let unknown = || Diagnostic::error(format!("a pattern for `{}` cannot use `{{{inside}}}`", action.usage()));
    let at = action.args.iter().position(|arg| arg.name == name);
    let at = at.ok_or_else(|| unknown().suggest(name, action.args.iter().map(|arg| &arg.name)))?;
    if at >= made.arity.into() {
        return Ok(Part::Fixed(String::new()));
    }
    let (arg, bits) = (&action.args[at], made.args[at]);
    let whole = spec.spell_arg(arg, bits.into());
    let (file, rank) = whole.split_at(whole.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let kind = match arg.atom {
        Atom::Kind => Some(Kind::at(bits as usize)),
        Atom::Cell => {
            position.top(Cell::at(bits as usize)).filter(|it| it.seen == spec.everyone()).and_then(|it| it.kind())
        }
        _ => None,
    };
    Ok(Part::Fixed(match (detail, spec.attributes.iter().find(|it| it.name == detail)) {
        ("", _) => whole,
        ("file", _) => file.into(),
        ("rank", _) => rank.into(),
        ("needed", _) => return Ok(Part::Needed(["", file, rank, &whole].map(String::from))),
        ("symbol", _) => kind.and_then(|kind| spec.kinds[kind.index()].symbol.clone()).unwrap_or_default(),
        (_, Some(attribute)) => match kind.map(|kind| &attribute.values[kind.index()][..]) {
            None | Some([crate::spec::NONE]) => String::new(),
            Some(&[word]) if attribute.ty.item() == Some(Atom::Word) => spec.words.text(Word::at(word as usize)).into(),
            Some(items) => spec.spell_all(attribute.ty, items),
        },
        _ => {
            let attributes = spec.attributes.iter().map(|it| it.name.as_str());
            return Err(unknown().suggest(detail, ["file", "rank", "needed", "symbol"].into_iter().chain(attributes)));
        }
    }))
}

fn text_of(context: &mut Context, function: Word, args: &[Value]) -> Result<Option<String>, Fault> {
    match context.call_back(Hook::Query(function), args)?.settled() {
        Value { ty: Ty::WORD | Ty::Text, bits } => Ok(Some(context.text(Word::at(bits as usize)).into())),
        Value { ty: Ty::Nothing, .. } => Ok(None),
        other => Err(Fault::new(format!(
            "`{}` must give a word in quotes, and it gives {}",
            context.text(function),
            other.ty.described()
        ))),
    }
}

impl Game {
    /// Each legal move that has a customary spelling, with its pattern.
    fn patterns(&mut self) -> Result<Vec<(Move, Pattern)>, Diagnostic> {
        let (rules, me) = (self.rules().clone(), self.to_move().unwrap_or_default());
        let spelt = |made: &Move| Some((*made, rules.spec().action(made.action).notation?));
        let moves: Vec<_> = self.legal().iter().filter_map(spelt).collect();
        let mut patterns = Vec::new();
        for (made, function) in moves {
            let placed = |fault: Diagnostic| match fault.place {
                Some(_) => fault,
                None => fault.at(rules.script().place_of(rules.spec().words.text(function))).or_because(Cause::Script),
            };
            let text = rules.consult(&mut self.runner.context, me, |context| {
                let (_, args) = context.handler(made, None);
                text_of(context, function, &args[..rules.spec().action(made.action).params().count()])
            });
            let Some(text) = text.map_err(placed)? else { continue };
            patterns.push((made, Pattern::read(&text, made, rules.spec(), self.position()).map_err(placed)?));
        }
        Ok(patterns)
    }

    /// A legal move as it is customarily written, if the ruleset says how.
    pub fn customary(&mut self, made: Move) -> Result<Option<String>, Diagnostic> {
        if self.spec().action(made.action).notation.is_none() {
            return Ok(None);
        }
        let patterns = self.patterns()?;
        let Some((_, own)) = patterns.iter().find(|(it, _)| *it == made) else { return Ok(None) };
        let is_clear =
            |text: &String| patterns.iter().all(|(other, it)| *other == made || !it.matches(text, str::to_owned));
        let Some(mut text) = (0..4).map(|detail| own.written(detail)).find(is_clear) else { return Ok(None) };
        if let Some(function) = self.spec().action(made.action).mark {
            let (rules, me) = (self.rules().clone(), self.to_move().unwrap_or_default());
            text += &rules.consult(&mut self.runner.context, me, |context| {
                let mut mark = None;
                context.try_each(&[made], |context, _| {
                    text_of(context, function, &[]).map(|text| mark = text).map(|()| true)
                })?;
                Ok(mark.unwrap_or_default())
            })?;
        }
        Ok(Some(text))
    }

    /// The legal move that a word customarily spells, if any does. Letter case counts only where it must, and a
    /// zero may stand for the letter O.
    pub fn recognise(&mut self, word: &str) -> Result<Option<Move>, Diagnostic> {
        let (patterns, typed) = (self.patterns()?, word.trim_end_matches(MARKS));
        let readings: [fn(&str) -> String; 2] = [str::to_owned, |text| text.to_lowercase().replace('0', "o")];
        for plain in readings {
            let fitting =
                patterns.iter().filter(|(_, it)| [word, typed].iter().any(|text| it.matches(&plain(text), plain)));
            match fitting.map(|(made, _)| *made).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => return Ok(Some(only)),
                ref several => {
                    let spelt = several.iter().map(|made| format!("`{}`", made.spelt(self.spec())));
                    let fault = Diagnostic::error(format!("`{word}` could be {}", prose::either(spelt)));
                    return Err(fault.because(Cause::IllegalMove).help("write more of it, or the plain move"));
                }
            }
        }
        Ok(None)
    }
}
