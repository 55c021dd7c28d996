//! Changes that go to a copy. A variable, a parameter and a loop's item each hold a copy of what they were given.

use rhai::Position;

use super::parse::Function;
use super::syntax::{Construct, INDEX, Syntax};
use crate::diagnostic::Diagnostic;

/// rhai's methods that change a list where it lies.
const IN_PLACE: [&str; 9] = ["push", "append", "insert", "sort", "reverse", "truncate", "pad", "pop", "shift"];

#[derive(Default)]
struct Uses<'a> {
    /// The variables that were given something which lives on elsewhere.
    copies: Vec<&'a str>,
    /// In the order of the text. A change has its place, and where the outermost loop around it starts in this list.
    mentions: Vec<(&'a str, Option<(Position, usize)>)>,
    loop_start: Option<usize>,
}

/// Each variable that is changed and then never read, with the place of the change.
pub fn lost_changes(function: &Function) -> Vec<(Position, Diagnostic)> {
    let mut uses = Uses { copies: function.params.iter().map(String::as_str).collect(), ..Uses::default() };
    uses.statement(&function.body, true);
    let last_read = |name: &str| uses.mentions.iter().rposition(|&(it, change)| it == name && change.is_none());
    let lost = |&name: &&str| {
        let read = last_read(name);
        let is_lost = |(at, from): (Position, usize)| read.is_none_or(|read| read < from).then_some(at);
        let at = uses.mentions.iter().filter(|(it, _)| *it == name).find_map(|(_, change)| is_lost((*change)?))?;
        let warning = Diagnostic::warning(format!("`{name}` is a copy, and this change to it is never used"));
        Some((at, warning.help(format!("change the var itself, or store `{name}` back, or give it as the result"))))
    };
    let names: indexmap::IndexSet<&str> =
        uses.copies.iter().copied().take(crate::diagnostic::limits::VARIABLES).collect();
    names.iter().filter_map(lost).collect()
}

impl<'a> Uses<'a> {
    /// `is_used` says whether the statement's own value may be.
    fn statement(&mut self, syntax: &'a Syntax, is_used: bool) {
        match &syntax.construct {
            Construct::Variable(name) => self.mentions.push((name, None)),
            Construct::Block(parts) => {
                parts.iter().enumerate().for_each(|(at, part)| self.statement(part, is_used && at + 1 == parts.len()));
            }
            Construct::Let { name, value, .. } => {
                self.copies.extend(matches!(value.construct, Construct::Chain(..)).then_some(name.as_str()));
                self.statement(value, true);
            }
            Construct::Assign { target, value, .. } if let Some(name) = changed(target) => {
                self.statement(value, true);
                target
                    .parts()
                    .filter(|it| !matches!(&it.construct, Construct::Variable(it) if it == name))
                    .for_each(|it| self.statement(it, true));
                self.change(name, syntax.at);
            }
            Construct::Chain(root, links)
                if let (Construct::Variable(name), [link]) = (&root.construct, &links[..])
                    && IN_PLACE.contains(&link.name.as_str())
                    && (!is_used || link.name == "push") =>
            {
                link.args.iter().for_each(|arg| self.statement(arg, true));
                self.change(name, syntax.at);
            }
            Construct::For { item, over, body, .. } => {
                self.statement(over, true);
                self.copies.push(&item.0);
                self.looping(|uses| uses.statement(body, false));
            }
            Construct::While(..) | Construct::Foreign(..) => {
                self.looping(|uses| syntax.parts().for_each(|part| uses.statement(part, true)));
            }
            _ => syntax.parts().for_each(|part| self.statement(part, true)),
        }
    }

    fn change(&mut self, name: &'a str, at: Position) {
        self.mentions.push((name, Some((at, self.loop_start.unwrap_or(self.mentions.len())))));
    }

    fn looping(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = self.loop_start;
        self.loop_start = outer.or(Some(self.mentions.len()));
        inside(self);
        self.loop_start = outer;
    }
}

/// The variable that `NAME = ...` or `NAME[...] = ...` changes.
fn changed(target: &Syntax) -> Option<&str> {
    match &target.construct {
        Construct::Variable(name) => Some(name),
        Construct::Chain(root, links) if links.iter().all(|link| link.name == INDEX) => changed(root),
        _ => None,
    }
}
