//! Parses each layer's script and merges them: a variant's function replaces the base's, which it can
//! still call as `base_NAME`.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rhai::{AST, Module, Position, ScriptFuncDef, Stmt, Token};

use super::syntax::{self, Construct, Syntax};
use super::{errors, sandbox};
use crate::diagnostic::{Diagnostic, Error, Faults, Place, Source, limits};
use crate::spec::{Effect, Files, Spec, identifier};

/// The scripts' lines, numbered in one run so that a position also names its file.
#[derive(Clone, Debug, Default)]
pub struct Lines {
    /// Each source, and the number of lines before it.
    sources: Vec<(usize, Arc<Source>)>,
    total: usize,
}

impl Lines {
    /// Gives the text for rhai, which starts at its own line number.
    fn add(&mut self, source: &Arc<Source>) -> Result<String, Diagnostic> {
        let limit = limits::SCRIPT_LINES;
        let too_much = |(index, line): &(usize, &str)| self.total + index >= limit || line.len() > limit;
        if let Some((index, _)) = source.text.lines().enumerate().find(too_much) {
            let message = format!("scripts are limited to {limit} lines in all, of {limit} characters each");
            return Err(Diagnostic::error(message).at(source.token(index + 1, 1)));
        }
        let text = "\n".repeat(self.total) + source.text.as_str();
        self.sources.push((self.total, source.clone()));
        self.total += source.text.lines().count() + 1;
        Ok(text)
    }

    pub fn place(&self, at: Position) -> Option<Place> {
        let line = at.line()?;
        let (before, source) = self.sources.iter().rfind(|(before, _)| *before < line)?;
        Some(source.token(line - before, at.position().unwrap_or(1)))
    }
}

pub struct Function {
    pub name: String,
    pub params: Vec<String>,
    pub body: Syntax,
    pub source: Arc<Source>,
    /// It is written in the ruleset itself, and not in one that it extends.
    pub is_own: bool,
}

impl Function {
    /// rhai keeps no position for a function, so this looks for its header.
    pub fn place(&self) -> Place {
        let (name, text) = (self.name.split("__").next().unwrap_or_default(), &self.source.text);
        let is_header = |&(at, _): &(usize, &str)| {
            text[..at].trim_end().ends_with("fn") && text[at + name.len()..].trim_start().starts_with('(')
        };
        let start = text.match_indices(name).find(is_header).map_or(0, |(at, _)| at);
        self.source.place(start..start + name.len())
    }

    pub fn place_of_param(&self, param: &str) -> Place {
        let header = self.place();
        let rest = &self.source.text[header.span.end..];
        let is_whole = |&(at, _): &(usize, &str)| {
            rest[..at].trim_end().ends_with(['(', ',']) && rest[at + param.len()..].trim_start().starts_with([',', ')'])
        };
        let start = rest.match_indices(param).find(is_whole).map(|(at, _)| header.span.end + at);
        start.map_or(header, |start| self.source.place(start..start + param.len()))
    }

    pub fn is_closure(&self) -> bool {
        self.name.starts_with("anon$")
    }
}

/// A top-level `const`.
pub struct Constant {
    pub name: String,
    pub value: Syntax,
    pub at: Position,
    pub statement: Stmt,
    /// The constants above it in its own file. rhai has numbered their places in a scope.
    pub above: Vec<String>,
}

#[derive(Default)]
pub struct Program {
    /// The functions alone.
    pub ast: AST,
    pub functions: Vec<Function>,
    pub constants: Vec<Constant>,
    pub lines: Lines,
    pub has_maps: bool,
    /// The cases of each `switch`, by their hashes.
    pub literals: HashMap<u64, Construct>,
    by_name: HashMap<String, Vec<usize>>,
}

/// A function's name as the designer wrote it: the one replaced by layer 2 is `NAME__2` inside.
pub fn shown(name: &str) -> String {
    match name.rsplit_once("__") {
        Some((name, layer)) if layer.parse::<usize>().is_ok() => format!("base_{name}"),
        _ => name.into(),
    }
}

impl Program {
    /// `methods` are the places of method calls to keep from the script's functions of the same name.
    pub fn parse(files: &Files, methods: &[Position]) -> Result<Self, Error> {
        let (mut program, mut faults) = (Self::default(), Faults::default());
        let mut definitions: indexmap::IndexMap<String, Vec<(Arc<ScriptFuncDef>, Function)>> = Default::default();
        for (index, layer) in files.layers().enumerate() {
            let Some(source) = &layer.script else { continue };
            let known = definitions.keys().cloned().collect();
            let ast = match compile(source, &mut program.lines, Some((index, known)), methods) {
                Ok(ast) => ast,
                Err(fault) => {
                    faults.add(fault);
                    continue;
                }
            };
            let mut own: Vec<_> = ast.iter_fn_def().map(|def| (def.clone(), syntax::body(def))).collect();
            own.sort_by_key(|(def, body)| (body.at, def.name.clone()));
            for (def, _) in &own {
                if let Some(replaced) = definitions.shift_remove(def.name.as_str()) {
                    definitions.insert(format!("{}__{index}", def.name), replaced);
                }
            }
            for (def, body) in own {
                let params = def.params.iter().map(ToString::to_string).collect();
                let is_own = std::ptr::eq(layer, files.top());
                let function = Function { name: String::new(), params, body, source: source.clone(), is_own };
                definitions.entry(def.name.to_string()).or_default().push((def, function));
            }
            let mut above = Vec::new();
            ast.statements().iter().for_each(|statement| program.top_level(statement, &mut above, &mut faults));
        }
        faults.finish()?;
        let mut module = Module::new();
        for (name, overloads) in definitions {
            for (def, function) in overloads {
                let mut def = Arc::unwrap_or_clone(def);
                def.name = name.as_str().into();
                module.set_script_fn(def);
                program.by_name.entry(name.clone()).or_default().push(program.functions.len());
                program.functions.push(Function { name: name.clone(), ..function });
            }
        }
        program.ast = AST::new_from_module(module);
        program.has_maps = program.has(|part| matches!(part.construct, Construct::Foreign(syntax::MAP, _)));
        program.find_cases(files);
        Ok(program)
    }

    fn find_cases(&mut self, files: &Files) {
        let mut hashes = HashSet::new();
        for body in self.bodies() {
            body.walk(&mut |part| {
                if let Construct::Switch(switch) = &part.construct {
                    hashes.extend(switch.arms.iter().flat_map(|arm| arm.values.iter().copied()));
                }
            });
        }
        let engine = sandbox::bare_engine();
        for script in files.layers().filter_map(|layer| layer.script.as_ref()).filter(|_| !hashes.is_empty()) {
            let text = [script.text.as_str()];
            let (tokens, control) = engine.lex(&text);
            // The lexer must be told where each `${...}` ends, as the parser would tell it.
            let tokens = tokens.map(|(token, _)| token).take_while(|token| *token != Token::EOF);
            let mut depths = Vec::new();
            for token in tokens {
                match (&token, depths.last_mut()) {
                    (Token::InterpolatedString(_), _) => depths.push(0),
                    (Token::LeftBrace | Token::MapStart, Some(depth)) => *depth += 1,
                    (Token::RightBrace, Some(1)) => control.borrow_mut().is_within_text = depths.pop().is_some(),
                    (Token::RightBrace, Some(depth)) => *depth -= 1,
                    _ => self.literals.extend(syntax::literal(&token).into_iter().filter(|it| hashes.contains(&it.0))),
                }
            }
        }
    }

    /// Whether any part of it was beyond the type checker of format 1.
    pub fn may_need_format_1_typing(&self) -> bool {
        let called = |function: &Function| {
            let mut called = Vec::new();
            function.body.walk(&mut |part| {
                if let Construct::Call(name, args) = &part.construct {
                    called.extend(self.find(name, args.len()));
                }
            });
            called
        };
        // Functions that call no other that is left are taken away, until only circles remain.
        let mut left: HashMap<usize, Vec<usize>> = self.functions.iter().map(called).enumerate().collect();
        while let Some(&leaf) =
            left.iter().find(|(_, called)| called.iter().all(|it| !left.contains_key(it))).map(|it| it.0)
        {
            left.remove(&leaf);
        }
        !left.is_empty() || self.has(|part| matches!(part.construct, Construct::Switch(_)))
    }

    /// A variant's constant takes the place of the base's, so that those built on it follow.
    fn top_level(&mut self, statement: &Stmt, above: &mut Vec<String>, faults: &mut Faults) {
        let Syntax { at, construct } = syntax::statement(statement);
        let (message, help) = match construct {
            Construct::Nothing => return,
            Construct::Let { .. } if self.constants.len() >= limits::NAMES => {
                ("there are too many constants", "use the YAML")
            }
            Construct::Let { name, constant: true, value } => {
                let constant = Constant { name, value: *value, at, statement: statement.clone(), above: above.clone() };
                if !above.contains(&constant.name) {
                    above.push(constant.name.clone());
                }
                return match self.constants.iter_mut().find(|old| old.name == constant.name) {
                    Some(old) => *old = constant,
                    None => self.constants.push(constant),
                };
            }
            Construct::Let { .. } => (
                "a script cannot keep a variable between moves",
                "declare it under `vars` in the YAML and write `g.NAME`; if it never changes, write `const`",
            ),
            _ => (
                "this line is outside every function, so it would never run",
                "move it into one, such as `fn setup(g)`",
            ),
        };
        faults.add(Diagnostic::error(message).at(self.lines.place(at)).help(help));
    }

    /// The constants, each after those that it names.
    pub fn constants_in_order(&self) -> Vec<&Constant> {
        let (mut waiting, mut ordered): (Vec<_>, _) = (self.constants.iter().collect(), Vec::new());
        while !waiting.is_empty() {
            let is_ready = |constant: &&Constant| {
                let mut ready = true;
                constant.value.walk(&mut |part| {
                    ready &= !matches!(&part.construct, Construct::Variable(name) if waiting.iter().any(|it| it.name == *name));
                });
                ready
            };
            ordered.push(waiting.remove(waiting.iter().position(is_ready).unwrap_or(0)));
        }
        ordered
    }

    /// The code of every function and constant.
    pub fn bodies(&self) -> impl Iterator<Item = &Syntax> {
        self.functions.iter().map(|it| &it.body).chain(self.constants.iter().map(|it| &it.value))
    }

    /// Whether any part of the code passes a test.
    pub fn has(&self, test: impl Fn(&Syntax) -> bool) -> bool {
        let mut found = false;
        self.bodies().for_each(|body| body.walk(&mut |part| found |= test(part)));
        found
    }

    /// Whether it calls something of this name, as a method or as a function.
    pub fn calls(&self, name: &str) -> bool {
        self.has(|part| match &part.construct {
            Construct::Chain(_, links) => links.iter().any(|it| it.name == name),
            construct => matches!(construct, Construct::Call(called, _) if called == name),
        })
    }

    pub fn quotes(&self, word: &str) -> bool {
        self.has(|part| matches!(&part.construct, Construct::Word(text) if text == word))
    }

    /// Adds every text and function name to the ruleset's words, and gives each kind its effect.
    pub fn declare_words(&self, spec: &mut Spec) {
        for body in self.bodies() {
            body.walk(&mut |part| {
                if let Construct::Word(text) = &part.construct {
                    spec.words.intern(text);
                }
            });
        }
        self.functions.iter().for_each(|function| _ = spec.words.intern(&function.name));
        let cases =
            self.literals.values().filter_map(|it| if let Construct::Word(text) = it { Some(text) } else { None });
        cases.collect::<std::collections::BTreeSet<_>>().into_iter().for_each(|text| _ = spec.words.intern(text));
        // A sum may name these in a snippet, though the script does not.
        let gauges = spec.attributes.iter().map(|it| &it.name).chain(spec.states.iter().map(|it| &it.name));
        gauges.chain(spec.vars.iter().map(|it| &it.name)).for_each(|name| _ = spec.words.intern(name));
        self.bind_abilities(spec);
        let asks = self.calls("ask");
        for action in spec.actions.iter_mut().filter(|_| asks) {
            action.extra = self.spare_params(
                &format!("on_{}", identifier(&action.written)),
                1 + action.params().count(),
                limits::STEP_ARGS,
            );
        }
        for kind in &mut spec.kinds {
            let name = format!("effect_{}", identifier(&kind.written));
            kind.effect = self.by_name.contains_key(&name).then(|| spec.words.intern(&name));
        }
    }

    /// Adds each `fn KIND_EVENT` to that kind's ability, and sees how many of the event's arguments each effect takes.
    fn bind_abilities(&self, spec: &mut Spec) {
        let events = spec.abilities.events.iter().map(|&event| identifier(spec.words.text(event)));
        let names = events
            .flat_map(|event| spec.kinds.iter().map(move |kind| format!("{}_{event}", identifier(&kind.written))));
        let own: Vec<_> =
            names.map(|name| spec.words.find(&name).filter(|_| self.by_name.contains_key(&name))).collect();
        for (effects, own) in spec.abilities.effects.iter_mut().zip(own) {
            effects.extend(own.map(|function| Effect { function, params: Vec::new(), takes: 0, origin: None }));
            for effect in effects {
                effect.takes =
                    self.spare_params(spec.words.text(effect.function), 2 + effect.params.len(), limits::STEP_ARGS - 1);
            }
        }
    }

    /// How many more than `given` the function of this name takes, up to `most`. None, if one takes just so many.
    fn spare_params(&self, name: &str, given: usize, most: usize) -> usize {
        (0..=most).find(|more| self.find(name, given + more).is_some()).unwrap_or(0)
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Function> + use<'_> {
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.functions[index])
    }

    pub fn find(&self, name: &str, arity: usize) -> Option<usize> {
        self.by_name.get(name)?.iter().copied().find(|&index| self.functions[index].params.len() == arity)
    }

    pub fn place_of(&self, name: &str) -> Option<Place> {
        self.named(name).next().map(Function::place)
    }

    /// The first `loop` or `while` in a function.
    pub fn first_loop(&self, name: &str) -> Option<Place> {
        let mut found = None;
        self.named(name).next()?.body.walk(&mut |part| {
            found = found.or(matches!(part.construct, Construct::While(..)).then_some(part.at));
        });
        self.lines.place(found?)
    }

    /// The names that a designer could have meant.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.functions.iter().filter(|function| !function.is_closure()).map(|function| shown(&function.name))
    }
}

pub fn snippet(source: &Arc<Source>, lines: &mut Lines) -> Result<AST, Diagnostic> {
    compile(source, lines, None, &[])
}

/// `layer` is the script's number, and the functions that it may replace.
fn compile(
    source: &Arc<Source>,
    lines: &mut Lines,
    layer: Option<(usize, Vec<String>)>,
    methods: &[Position],
) -> Result<AST, Diagnostic> {
    let text = lines.add(source)?;
    let (mut engine, methods) = (sandbox::bare_engine(), methods.to_vec());
    #[expect(deprecated, reason = "rhai marks it so only because it may change, and the version is pinned")]
    engine.on_parse_token(move |token, at, _| match (&token, &layer) {
        (Token::Identifier(word), _) if methods.binary_search(&at).is_ok() => {
            Token::Identifier(Box::new(format!("{word}{}", syntax::METHOD).into()))
        }
        (Token::Identifier(word), Some((index, known))) => match word.strip_prefix("base_") {
            Some(name) if known.iter().any(|known| known == name) => {
                Token::Identifier(Box::new(format!("{name}__{index}").into()))
            }
            _ => token,
        },
        _ => token,
    });
    engine.compile(text).map_err(|error| errors::at_parse(&error, lines))
}
