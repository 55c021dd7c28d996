//! Checks the words in quotes that name something: actions, steps, placeholders and declared values.

use rhai::Position;

use super::infer::Checker;
use super::tree::{Call, Note, Term};
use crate::diagnostic::{Diagnostic, prose};
use crate::spec::{Action, ActionSpec, Atom, Domain, Ty, Value, Word, Zone};
use crate::vocabulary::{Builtin, Hook, Named, member_of, narrowed_argument, stands_for};

/// The names that a refusal's reason may put in braces, each with the argument that it stands for.
/// Where two arguments have one name or type, it means the later.
pub fn placeholders(action: &ActionSpec) -> Vec<(&str, Option<usize>)> {
    let args = || action.args.iter().enumerate().rev();
    let named = args().map(|(at, arg)| (arg.name.as_str(), Some(at)));
    let typed = args().map(|(at, arg)| (arg.atom.name(), Some(at)));
    let piece = args()
        .filter(|(_, arg)| [Atom::Cell, Atom::Target].contains(&arg.atom))
        .map(|(at, _)| ("piece", Some(at)))
        .take(1);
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
        if let Some((names, first)) = builtin.names.zip(builtin.params.iter().position(|&ty| ty == Ty::WORD)) {
            quoted(first).into_iter().for_each(|name| self.check_named(names, name, args, first, at));
        }
        match (builtin.declared.is_some(), builtin.name.as_str()) {
            (false, "offer") => {
                self.frame.actions.has_unknown |= quoted(1).is_none();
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
            (false, "only_if_after" | "only_longest" | "choosing") => {
                if let Note::Offers(action) = args[0].note {
                    self.check_narrowing(action, &Term::nothing(), quoted(args.len() - 1), at);
                }
                return args[0].note.clone();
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
                let name = quoted(1)
                    .filter(|&it| self.context.spec().event(it).is_none())
                    .map(|step| self.text(step))
                    .filter(|name| self.program.named(name).next().is_none());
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
        let listed = |domain: &Domain| if let Domain::Listed(words) = domain { Some(words.clone()) } else { None };
        let words = match section {
            "vars" => spec
                .vars
                .iter()
                .find(|var| var.name == name && var.ty.item() == Some(Atom::Word))
                .and_then(|var| listed(&var.domain)),
            "attributes" => {
                let attribute = spec.attributes.iter().find(|it| it.name == name && it.ty.item() == Some(Atom::Word));
                attribute.map(|attribute| attribute.values.concat())
            }
            _ => {
                spec.states.iter().find(|it| it.name == name && it.atom == Atom::Word).and_then(|it| listed(&it.domain))
            }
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
        self.frame.actions.offered.push(id);
        let counts = action.choice.map_or(action.required..=action.args.len(), |first| {
            first + usize::from(action.required > first)..=first + 1
        });
        match args {
            None if action.required <= 2
                && action.args.iter().take(2).filter(|arg| arg.atom == Atom::Cell).count() == 2 => {}
            None => {
                let fault = Diagnostic::error(format!("`{usage}` is not a step from one cell to another"));
                self.fault(at, fault.help("declare it with `args: [cell, cell]`"));
            }
            Some(args) if !counts.contains(&args.len()) => {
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
                    let is_choice = action.choice == Some(index) && arg.ty == Ty::ZONE && wanted.atom == Atom::Kind;
                    if !is_choice
                        && !arg.ty.item().is_some_and(|it| it == wanted.atom || stands_for(it, wanted.atom))
                        && !matches!(arg.ty, Ty::Any | Ty::EmptyList | Ty::Nothing)
                    {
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
        let narrows = narrowed_argument(action, action.args.len(), allowed.ty).is_some();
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

    /// `first` is the place of the name among the arguments.
    fn check_named(&mut self, names: Named, name: Word, args: &[Term], first: usize, at: Position) {
        const NUMBERS: &[Ty] = &[Ty::NUMBER, Ty::BOOLEAN, Ty::Optional(Atom::Number), Ty::Optional(Atom::Boolean)];
        let (spec, rest) =
            (self.context.table.spec.clone(), args[first + 1..].iter().map(|arg| arg.ty).collect::<Vec<_>>());
        let unknown = |what, among: Vec<Word>, help| {
            let (name, among) = (spec.words.text(name), among.into_iter().map(|it| spec.words.text(it)));
            Diagnostic::error(format!("there is no {what} `{name}`")).lacking(name).help(help).suggest(name, among)
        };
        match names {
            Named::Step => self.check_step(Hook::Step(name), &rest, at),
            Named::Question => self.check_step(Hook::Question(name), &rest, at),
            Named::Offering => self.check_query(Hook::Question(name), None, &[], at),
            Named::Test => self.check_query(Hook::Query(name), None, &[Ty::BOOLEAN], at),
            Named::Gauge => {
                if let Some(member) = member_of(args[0].ty).filter(|&member| self.context.is_function(name, member)) {
                    self.check_query(Hook::Query(name), Some(member), NUMBERS, at);
                }
            }
            Named::Event => match spec.event(name) {
                Some(event) => self.check_event(event, &rest, at),
                None => _ = self.fault(at, unknown("event", spec.abilities.events.clone(), "list it under `events`")),
            },
            Named::Part if spec.history.iter().any(|part| part.name == name) => {}
            Named::Part => {
                let parts = spec.history.iter().map(|part| part.name).collect();
                self.fault(at, unknown("remembered part", parts, "declare it under `history`"));
            }
        }
    }

    fn call_later(&mut self, hook: Hook, args: impl IntoIterator<Item = Ty>, result: &'static [Ty]) {
        self.frame.later.push(Call { hook, types: std::iter::once(Ty::GAME).chain(args).collect(), result });
    }

    fn check_query(&mut self, hook: Hook, member: Option<Atom>, result: &'static [Ty], at: Position) {
        let spec = self.context.table.spec.clone();
        let name = hook.name(&spec);
        if self.program.find(&name, 1 + usize::from(member.is_some())).is_some() {
            return self.call_later(hook, member.map(Ty::One), result);
        }
        let header = format!("fn {name}(g{})", member.map(|it| format!(", {}", it.name())).unwrap_or_default());
        let declared = spec.attributes.iter().map(|it| &it.name).chain(spec.states.iter().map(|it| &it.name));
        let names = self.program.names().chain(declared.filter(|_| member.is_some()).cloned()).filter(|it| *it != name);
        let fault = match (self.program.named(&name).next(), member) {
            (Some(_), _) => Diagnostic::error(format!("`{name}` does not take what it would be given here"))
                .help(format!("write `{header}`")),
            (None, Some(member)) => Diagnostic::error(format!(
                "{} has no number or flag `{name}`, and there is no such function",
                Ty::One(member).described()
            ))
            .help(format!("add `{header}`"))
            .suggest(&name, prose::nearest(&name, names)),
            (None, None) => Diagnostic::error(format!("there is no function `{name}`"))
                .help(format!("add `{header}`"))
                .suggest(&name, prose::nearest(&name, names)),
        };
        self.fault(at, fault.lacking(&name));
    }

    /// `args` are what reacts, and then the event's own.
    fn check_event(&mut self, event: usize, args: &[Ty], at: Position) {
        let (spec, [source, args @ ..]) = (self.context.table.spec.clone(), args) else { return };
        let source = if source.item() == Some(Atom::Kind) { Ty::KIND } else { Ty::PIECE };
        if !self.check_storable(args, at) {
            return;
        }
        for ability in spec.kind_ids().filter_map(|kind| spec.ability(event, kind)) {
            for effect in ability.effects(&spec) {
                let Some(taken) = args.get(..effect.takes) else {
                    let (function, kind) = (spec.words.text(effect.function), spec.kind_name(ability.kind(&spec)));
                    let wanted = prose::counted(effect.takes, "argument");
                    let fault = Diagnostic::error(format!(
                        "{kind} reacts with `{function}`, which needs {wanted} from the event, and this gives {}",
                        args.len()
                    ));
                    self.fault(
                        at,
                        fault.help("give the effect all its parameters in the YAML, or give the event more"),
                    );
                    return;
                };
                let params = effect.params.iter().map(|param| param.ty);
                self.call_later(
                    Hook::Step(effect.function),
                    [source].into_iter().chain(params).chain(taken.iter().copied()),
                    &[],
                );
            }
        }
    }

    fn check_storable(&mut self, args: &[Ty], at: Position) -> bool {
        let Some(ty) = args.iter().find(|ty| !ty.is_storable()) else { return true };
        let help = "pass single values, sets or lists; `g` is passed for you";
        self.fault(at, Diagnostic::error(format!("a step cannot keep {}", ty.described())).help(help));
        false
    }

    fn check_step(&mut self, hook: Hook, args: &[Ty], at: Position) {
        let name = hook.name(self.context.spec());
        let Some(function) = self.program.named(&name).next() else { return self.unknown_step(&name, at) };
        if self.program.find(&name, args.len() + 1).is_none() {
            let header = format!("fn {name}({})", function.params.join(", "));
            let message = format!("this gives `g` and {} more to `{header}`", args.len());
            self.fault(
                at,
                Diagnostic::error(message).help("a step's function takes `g`, then what follows its name here"),
            );
        } else if self.check_storable(args, at) {
            self.call_later(hook, args.iter().copied(), &[]);
        }
    }
}
