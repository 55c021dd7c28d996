//! Checks the words in quotes that name something: actions, steps, placeholders and declared values.

use rhai::Position;

use super::infer::Checker;
use super::tree::{Note, StepUse, Term};
use crate::diagnostic::{Diagnostic, prose};
use crate::spec::{Action, ActionSpec, Atom, Domain, Ty, Value, Word, Zone};
use crate::vocabulary::Builtin;

/// The names that a refusal's reason may put in braces, each with the argument that it stands for.
/// Where two arguments have one name or type, it means the later.
pub fn placeholders(action: &ActionSpec) -> Vec<(&str, Option<usize>)> {
    let args = || action.args.iter().enumerate().rev();
    let named = args().map(|(at, arg)| (arg.name.as_str(), Some(at)));
    let typed = args().map(|(at, arg)| (arg.atom.name(), Some(at)));
    let piece = args().filter(|(_, arg)| arg.atom == Atom::Cell).map(|(at, _)| ("piece", Some(at))).take(1);
    let mut names: Vec<_> = named.chain(typed).chain(piece).chain([("me", None)]).collect();
    let mut seen = std::collections::HashSet::new();
    names.retain(|(name, _)| seen.insert(*name));
    names
}

impl Checker<'_> {
    fn text(&self, word: Word) -> String {
        self.context.text(word).into()
    }

    /// Checks a call's quoted arguments, and gives what is known of its result.
    pub fn check_words(&mut self, builtin: &Builtin, args: &[Term], at: Position) -> Note {
        let quoted = |index: usize| args.get(index).and_then(Term::word);
        match (builtin.declared.is_some(), builtin.name.as_str()) {
            (false, "offer") => {
                return quoted(1).map_or(Note::None, |name| self.check_offer(name, Some(&args[2..]), at));
            }
            (false, "offer_steps") => return quoted(1).map_or(Note::None, |name| self.check_offer(name, None, at)),
            (false, "refuse") => {
                if let Some(Note::Offers(action)) = quoted(1).map(|name| self.check_action(name, at)) {
                    self.check_narrowing(action, &args[2], quoted(3), at);
                }
            }
            (false, "only" | "except" | "if_possible") => {
                if let Note::Offers(action) = args[0].note {
                    self.check_narrowing(action, &args[1], quoted(2), at);
                }
                return args[0].note.clone();
            }
            (false, name @ ("ask" | "then" | "then_always" | "then_for")) => {
                let first = if builtin.params[1] == Ty::WORD { 1 } else { 2 };
                quoted(first).into_iter().for_each(|step| self.check_step(step, name == "ask", &args[first + 1..], at));
            }
            (false, "highest_wins" | "lowest_wins") if self.program.named("score").next().is_none() => {
                let fault = Diagnostic::error("the scores are to decide the game, and the script has no `score`");
                self.fault(at, fault.help("add `fn score(g, seat)`, which gives that seat's score"));
            }
            (false, "prey") if self.program.named("captures").next().is_none() => {
                let fault = Diagnostic::error("this game does not say what captures what");
                self.fault(at, fault.help("add `fn captures(attacker, defender)` to the script"));
            }
            (false, "cancel") => {
                let name =
                    quoted(1).map(|step| self.text(step)).filter(|name| self.program.named(name).next().is_none());
                name.into_iter().for_each(|name| self.unknown_step(&name, at));
            }
            (false, "draw" | "draw_for") if builtin.result == Ty::WORD => {
                let lot = args[0].bits().and_then(|lot| self.context.spec().lots.get(lot as usize));
                return lot.map_or(Note::None, |lot| Note::Words(lot.faces.clone()));
            }
            (true, _) if builtin.usage == "seat.ZONE" => {
                let first = builtin.call(self.context, &[Value::one(Atom::Seat, 0)]);
                return first.map_or(Note::None, |zone| Note::Own(Zone::at(zone as usize)));
            }
            _ => {}
        }
        let words = self.declared_words(builtin);
        if let ([_, word], false) = (args, builtin.name.starts_with("set$")) {
            self.check_word(&words, word, at);
        }
        if builtin.result.item() == Some(Atom::Word) { words } else { Note::None }
    }

    /// The words that the var, attribute or piece state behind a builtin can be.
    fn declared_words(&self, builtin: &Builtin) -> Note {
        let spec = self.context.spec();
        let (section, name) = match &builtin.declared {
            Some((section, name)) => (*section, name.as_str()),
            None if builtin.topic == "Tiles" => ("attributes", "edges"),
            None => return Note::None,
        };
        let words = match section {
            "vars" => spec
                .vars
                .iter()
                .find(|var| var.name == name && var.ty.item() == Some(Atom::Word))
                .and_then(|var| if let Domain::Listed(words) = &var.domain { Some(words.clone()) } else { None }),
            "attributes" => {
                let attribute = spec.attributes.iter().find(|it| it.name == name && it.ty.item() == Some(Atom::Word));
                attribute.map(|attribute| attribute.values.concat())
            }
            _ => spec.states.iter().find(|it| it.name == name && it.atom == Atom::Word).map(|it| it.values.clone()),
        };
        words.map_or(Note::None, Note::Words)
    }

    /// Refuses a quoted word that a value can never be. A base's script may still name one that a variant removed.
    pub fn check_word(&mut self, known: &Note, other: &Term, at: Position) {
        let (Note::Words(words), Some(word), Note::None) = (known, other.word(), &other.note) else { return };
        if words.contains(&word.0.into()) {
            return;
        }
        let mut choices: Vec<String> =
            words.iter().filter(|&&it| it >= 0).map(|&it| self.text(Word::at(it as usize))).collect();
        choices.sort();
        choices.dedup();
        let word = self.text(word);
        if self.frame.is_own || prose::nearest(&word, &choices).is_some() {
            self.fault(at, Diagnostic::error(format!("this can never be \"{word}\"")).suggest(&word, choices));
        }
    }

    fn check_action(&mut self, name: Word, at: Position) -> Note {
        let actions = &self.context.spec().actions;
        if name.index() < actions.len() {
            return Note::Offers(Action::at(name.index()));
        }
        let (name, names) = (self.text(name), actions.iter().map(|action| &action.written));
        let help = prose::nearest(&name, names)
            .map_or("declare it under `actions`".into(), |it| format!("did you mean `{it}`?"));
        self.fault(at, Diagnostic::error(format!("there is no action `{name}`")).lacking(&name).help(help));
        Note::None
    }

    fn check_offer(&mut self, name: Word, args: Option<&[Term]>, at: Position) -> Note {
        let spec = self.context.table.spec.clone();
        let Note::Offers(id) = self.check_action(name, at) else { return Note::None };
        let action = spec.action(id);
        let usage = action.usage();
        match args {
            None if action.required <= 2
                && action.args.iter().take(2).filter(|arg| arg.atom == Atom::Cell).count() == 2 => {}
            None => {
                let fault = Diagnostic::error(format!("`{usage}` is not a step from one cell to another"));
                self.fault(at, fault.help("declare it with `args: [cell, cell]`"));
            }
            Some(args) if !(action.required..=action.args.len()).contains(&args.len()) => {
                let message = format!("this offers `{usage}` with {}", prose::counted(args.len(), "argument"));
                self.fault(
                    at,
                    Diagnostic::error(message).help("give a value or a set for each of the action's `args`"),
                );
            }
            Some(args) => {
                for (index, (arg, wanted)) in args.iter().zip(&action.args).enumerate() {
                    if let Domain::Listed(words) = &wanted.domain {
                        self.check_word(&Note::Words(words.clone()), arg, at);
                    }
                    if arg.ty == Ty::Nothing && index < action.required {
                        let fault = Diagnostic::error(format!(
                            "{} in `{usage}` is not optional, so `none` offers nothing",
                            wanted.name.to_uppercase()
                        ));
                        self.doom(at, fault.help("declare it as `optional TYPE`, or as `{ optional: [WORDS] }`"));
                    }
                    if arg.ty.item() != Some(wanted.atom) && !matches!(arg.ty, Ty::Any | Ty::EmptyList | Ty::Nothing) {
                        let (name, wanted) = (wanted.name.to_uppercase(), wanted.atom.name());
                        let message =
                            format!("{name} in `{usage}` is a {wanted}, and this offers {}", arg.ty.described());
                        let help = match arg.ty {
                            Ty::ZONE => "offer the zone's `.cells`, `.empty` or `.kinds`",
                            _ => "give the arguments in the order and of the types that `args` declares",
                        };
                        self.fault(at, Diagnostic::error(message).help(help));
                    }
                }
            }
        }
        Note::Offers(id)
    }

    fn check_narrowing(&mut self, action: Action, allowed: &Term, reason: Option<Word>, at: Position) {
        let spec = self.context.table.spec.clone();
        let action = spec.action(action);
        let narrows = action.args.iter().any(|arg| Some(arg.atom) == allowed.ty.item());
        if !narrows
            && !matches!(allowed.ty, Ty::BOOLEAN | Ty::Any | Ty::EmptyList | Ty::Nothing | Ty::Optional(Atom::Boolean))
        {
            let message = format!("`{}` cannot be narrowed by {}", action.usage(), allowed.ty.described());
            let help = match allowed.ty {
                Ty::ZONE => "use the zone's `.kinds`, `.cells` or `.empty`",
                _ => "give a set of something that the action takes, or a condition that is true or false",
            };
            self.fault(at, Diagnostic::error(message).help(help));
        }
        let (reason, known) = (reason.map(|reason| self.text(reason)).unwrap_or_default(), placeholders(action));
        for (name, _) in reason.split('{').skip(1).filter_map(|rest| rest.split_once('}')) {
            if reason.contains(&format!("${{{name}}}")) {
                let fault = Diagnostic::error(format!("`${{{name}}}` works only between backticks"));
                self.fault(at, fault.help("write the reason as `...`, not \"...\""));
            } else if known.iter().all(|(known, _)| *known != name) {
                let fault = Diagnostic::error(format!("a reason for `{}` cannot use `{{{name}}}`", action.usage()));
                self.fault(at, fault.suggest(name, known.iter().map(|(known, _)| known)));
            }
        }
    }

    fn unknown_step(&mut self, name: &str, at: Position) {
        let help = prose::nearest(name, self.program.names())
            .map_or(format!("add `fn {name}(g)`"), |it| format!("did you mean `{it}`?"));
        self.fault(at, Diagnostic::error(format!("there is no function `{name}` for this step")).help(help));
    }

    fn check_step(&mut self, step: Word, asks: bool, args: &[Term], at: Position) {
        let name = self.text(step);
        let storable = |ty: Ty| match ty {
            Ty::One(atom) | Ty::Optional(atom) => atom.is_storable(),
            _ => matches!(ty, Ty::Nothing | Ty::Any),
        };
        let Some(function) = self.program.named(&name).next() else { return self.unknown_step(&name, at) };
        if self.program.find(&name, args.len() + 1).is_none() {
            let header = format!("fn {name}({})", function.params.join(", "));
            let message = format!("this gives `g` and {} more to `{header}`", args.len());
            self.fault(
                at,
                Diagnostic::error(message).help("a step's function takes `g`, then what follows its name here"),
            );
        } else if let Some(arg) = args.iter().find(|arg| !storable(arg.ty)) {
            let help = "pass single values, such as a kind, a cell or a number; `g` is passed for you";
            self.fault(at, Diagnostic::error(format!("a step cannot keep {}", arg.ty.described())).help(help));
        } else {
            self.frame.agenda.push(StepUse { name: step, asks, args: args.iter().map(|arg| arg.ty).collect() });
        }
    }
}
