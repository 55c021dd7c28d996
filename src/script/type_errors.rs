//! Why a call, a comparison or a loop does not fit its types, worded alike at load and in play.

use crate::diagnostic::{Diagnostic, prose};
use crate::spec::{Atom, Ty};
use crate::vocabulary::{Builtin, Coercion, Vocabulary};

const QUOTE_NUMBER: &str = "where numbers and words are mixed, all are words: put the number in quotes, as in \"8\"";

/// A name without rhai's prefix for properties.
pub fn bare(name: &str) -> &str {
    if name.starts_with("index$") { "[...]" } else { name.rsplit('$').next().unwrap_or(name) }
}

pub fn incomparable(a: Ty, b: Ty) -> Diagnostic {
    let either = |test: &dyn Fn(Ty, Ty) -> bool| test(a, b) || test(b, a);
    let help = if either(&|x, y| x == Ty::WORD && matches!(y.item(), Some(Atom::Kind | Atom::Seat))) {
        "kinds and seats are written without quotes"
    } else if either(&|x, y| x == Ty::WORD && y.item() == Some(Atom::Cell)) {
        "name a cell with `g.ZONE.cell(\"a1\")`"
    } else if either(&|x, y| x.item() == Some(Atom::Word) && y == Ty::NUMBER) {
        QUOTE_NUMBER
    } else if either(&|x, y| x.is_collection() && x.item() == y.item()) {
        "to ask whether one is in the other, write `one in set`"
    } else if either(&|x, y| x.is_collection() && matches!(y, Ty::Nothing | Ty::NUMBER)) {
        "ask `.is_empty`, or compare `.count`"
    } else if either(&|x, y| x.item() == Some(Atom::Cell) && matches!(y.item(), Some(Atom::Kind | Atom::Seat))) {
        "compare `cell.kind` or `cell.owner`"
    } else {
        "compare two values of the same type"
    };
    Diagnostic::error(format!("{} is never equal to {}", a.described(), b.described())).help(help)
}

pub fn not_a_collection(ty: Ty) -> Diagnostic {
    let help = match ty {
        Ty::ZONE => "walk its `.kinds` or its `.cells`",
        Ty::NUMBER => "write a range, such as `0..3`",
        _ => "`for` walks a set, a list or a range",
    };
    Diagnostic::error(format!("`for` cannot walk {}", ty.described())).help(help)
}

/// Where a bare name is a property of `g` or of a seat, says so.
pub fn with_holder(vocabulary: &Vocabulary, name: &str, fault: Diagnostic) -> Diagnostic {
    match vocabulary
        .named(&format!("get${name}"))
        .map(|(_, builtin)| builtin.params[0])
        .find(|ty| [Ty::GAME, Ty::SEAT].contains(ty))
    {
        Some(Ty::GAME) => fault.help(format!("write `g.{name}`")),
        Some(_) => fault.help(format!("it belongs to a seat: write `g.me.{name}`")),
        None => fault,
    }
}

/// Why no builtin of this name takes these types.
pub fn unfit_call(vocabulary: &Vocabulary, name: &str, types: &[Ty]) -> crate::state::Fault {
    let (word, Some(&receiver)) = (bare(name), types.first()) else {
        return Diagnostic::error(format!("there is no function `{name}`")).help("define it with `fn`").into();
    };
    let takes_receiver =
        |builtin: &&Builtin| Coercion::between(receiver, builtin.params[0]).is_some() || receiver == Ty::Any;
    let named =
        |name: &str| vocabulary.named(name).map(|(_, builtin)| builtin).filter(takes_receiver).collect::<Vec<_>>();
    let (own, subject) = (named(name), receiver.described());
    let given = prose::all_of(types.iter().skip(1).map(|ty| ty.described()));
    let given = if given.is_empty() { "no arguments".into() } else { given };
    let with = |message: String, help: String| Diagnostic::error(message).help(help);
    let is_word = word.starts_with(char::is_alphabetic);
    let fault = if receiver == Ty::Nothing
        || (own.iter().any(|builtin| builtin.params.len() == types.len()) && types.contains(&Ty::Nothing))
    {
        with(
            format!("`{word}` needs a value here, and there is none"),
            "test it with `!= none`, or give a default with `??`".into(),
        )
    } else if !is_word {
        let all = prose::all_of(types.iter().map(|ty| ty.described()));
        let help = match types {
            [Ty::ZONE, ..] | [_, Ty::ZONE] => "a zone is no set or number: use its `.cells`, `.kinds` or `.count`",
            [Ty::BOOLEAN, _] | [_, Ty::BOOLEAN] if ["&", "|"].contains(&word) => {
                "`==`, `<` and `in` are worked out before `&` and `|`: write `(a & b) == c`"
            }
            _ => "numbers take `+ - * / % < >`; sets of one sort take `|`, `&` and `-`, and have a `.count`",
        };
        with(format!("`{word}` does not work on {all}"), help.into())
    } else if let (Some(builtin), true) = (own.first(), name.starts_with("set$")) {
        with(
            format!("`{word}` holds {}, not {given}", builtin.params[1].described()),
            "give it a value of its declared type".into(),
        )
    } else if name.starts_with("set$") {
        let help = match word {
            "turn" | "me" => "use `g.end_turn()` or `g.give_turn(seat)`",
            "kind" => "use `cell.promote(kind)`",
            "owner" => "use `cell.give(seat)`",
            _ => "only vars and piece state can be set",
        };
        with(format!("`{word}` cannot be set"), help.into())
    } else if let Some(builtin) = own.iter().find(|builtin| {
        builtin.params.len() == types.len() && builtin.params.contains(&Ty::WORD) && types.contains(&Ty::Text)
    }) {
        with(
            format!("`{}` needs a fixed word in quotes, not text put together in play", builtin.usage),
            "tell the details with `g.say`".into(),
        )
    } else if types[1..] == [Ty::NUMBER] && own.iter().any(|builtin| builtin.params[1..] == [Ty::Optional(Atom::Word)])
    {
        with(format!("`{word}` holds words, not numbers"), QUOTE_NUMBER.into())
    } else if !own.is_empty() && !name.starts_with("get$") {
        let mut usages: Vec<String> = own.iter().map(|builtin| format!("`{}`", builtin.spelt_usage())).collect();
        usages.dedup();
        let lacking = own.iter().all(|builtin| builtin.params.len() > types.len());
        let message =
            if lacking { format!("`{word}` needs more arguments") } else { format!("`{word}` cannot take {given}") };
        let quoted = if usages.concat().contains("reason") { ", with the reason in quotes" } else { "" };
        let fault = with(message, format!("write {}{quoted}", prose::either(usages.iter())));
        own.iter()
            .find(|builtin| usages.len() == 1 && !builtin.doc.is_empty())
            .into_iter()
            .fold(fault, |it, builtin| it.note(builtin.doc))
    } else if let Some(builtin) = named(word).first().filter(|_| name.starts_with("get$")) {
        with(format!("`{word}` is a function"), format!("call it with brackets: `{}`", builtin.spelt_usage()))
    } else if !name.starts_with("get$") && !named(&format!("get${word}")).is_empty() {
        with(format!("`{word}` is not a function"), format!("write it without brackets: `.{word}`"))
    } else {
        let words = vocabulary
            .builtins
            .iter()
            .filter(takes_receiver)
            .map(Builtin::word)
            .filter(|word| word.starts_with(char::is_alphabetic));
        let others = vocabulary.named(name).map(|(_, builtin)| builtin).next();
        let help = match (others, prose::nearest(word, words.filter(|other| *other != word))) {
            (Some(builtin), _) if builtin.declared.is_some() && builtin.params[0] == Ty::SEAT => {
                format!("each seat has its own: write `g.me.{word}`")
            }
            (Some(builtin), _) if builtin.declared.is_some() && builtin.params[0] == Ty::GAME => {
                format!("it is shared: write `g.{word}`")
            }
            (Some(builtin), _) if receiver.item() == Some(Atom::Piece) && builtin.params[0] == Ty::KIND => {
                format!("it belongs to its kind: write `.kind.{word}`")
            }
            (Some(builtin), _) => {
                format!("it belongs to {}, as in `{}`", builtin.params[0].described(), builtin.spelt_usage())
            }
            (_, Some(other)) => format!("did you mean `{other}`?"),
            _ if name.starts_with("get$") && receiver.item() == Some(Atom::Piece) => {
                format!("declare it under `piece_state`; a value is a function, called as `{word}(g, piece)`")
            }
            _ if name.starts_with("get$") => {
                "declare it in the YAML, or look in the reference of script functions".into()
            }
            _ => "define it with `fn`, or look in the reference of script functions".into(),
        };
        let lacks = if receiver == Ty::Any { "nothing in the game has a".into() } else { format!("{subject} has no") };
        with(format!("{lacks} `{word}`"), help).lacking(word)
    };
    fault.into()
}
