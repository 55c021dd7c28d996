//! Narrowing an offer before it is made. Rulesets offer widely and then narrow, so that each refusal has its reason;
//! compiled code gives no reasons, and makes only what would be left.

use std::mem::take;

use super::{Effects, Optimiser, size};
use crate::script::tree::{Expr, Term};
use crate::spec::{Action, ActionSpec, ArgSpec, Atom, NONE, Ty};
use crate::vocabulary::{Coercion, Op, is_prepared, narrowed_argument, stands_for};

/// A filter of so many terms is worth writing on both sides of a branch.
const FILTER_TERMS: usize = 24;
/// A choice of several is planned only if it can never take more offers than this. It counts as its most towards the
/// limit on offers, and a script that seems to pass that limit is left to rhai.
const CHOICE_OFFERS: usize = 32;

/// An offer with all that narrows it.
struct Plan {
    action: Action,
    args: Vec<Term>,
    filters: Vec<Filter>,
    reasons: Vec<Term>,
    /// The builtin and the number of each `choosing`.
    counts: Vec<(usize, Term)>,
    /// The most offers that it stands for, if it is a choice of several.
    choices: Option<usize>,
}

struct Filter {
    /// The argument that it narrows. None for a condition.
    at: Option<usize>,
    values: Term,
    /// It is an `only`, and no `except`.
    keeps: bool,
}

impl Optimiser<'_> {
    pub(super) fn narrow_first(&mut self, term: &mut Term) {
        self.take_filter_in(term);
        match self.plan(term).and_then(|plan| self.carry_out(plan)) {
            Some(planned) => term.turn_into(planned),
            None if matches!(term.expr, Expr::Cases(_)) => {}
            None => term.parts_mut().for_each(|part| self.narrow_first(part)),
        }
    }

    /// Where what is narrowed is the value of a block or a branch, narrows the offers that these give.
    fn take_filter_in(&self, term: &mut Term) {
        let (Some(Op::Only | Op::Except), Expr::Builtin(builtin, parts)) = (self.op(term), &mut term.expr) else {
            return;
        };
        self.take_filter_in(&mut parts[0]);
        let [offer, filter @ ..] = &mut parts[..] else { return };
        let is_small = filter.iter().all(|it| size(it) <= FILTER_TERMS && !self.effects(it).has_any(Effects::ACTS));
        let givers = match &mut offer.expr {
            Expr::Block(parts) if is_small => parts.last_mut().map(std::slice::from_mut).unwrap_or_default(),
            Expr::If(parts) if is_small => &mut parts[1..],
            _ => return,
        };
        for giver in givers {
            let (at, parts) = (giver.at, [take(giver)].into_iter().chain(filter.iter().cloned()).collect());
            *giver = Term { at, ..Term::new(term.ty, Expr::Builtin(*builtin, parts)) };
        }
        let offer = take(offer);
        term.turn_into(offer);
    }

    fn plan(&self, term: &Term) -> Option<Plan> {
        let (Expr::Builtin(builtin, parts), op @ (Op::Offer | Op::Only | Op::Except | Op::Choosing)) =
            (&term.expr, self.op(term)?)
        else {
            return None;
        };
        if parts[1..].iter().any(|part| self.effects(part).has_any(Effects::ACTS)) {
            return None;
        }
        if op == Op::Offer {
            return self.plan_offer(parts[1].bits()? as usize, &parts[2..]);
        }
        let (mut plan, values) = (self.plan(&parts[0])?, parts[1].clone());
        plan.reasons.push(parts[2].clone());
        if op == Op::Choosing {
            plan.choices.filter(|_| self.is_leaf(&values))?;
            plan.counts.push((*builtin, values));
            return Some(plan);
        }
        let (at, values) = match values.ty {
            Ty::BOOLEAN => (None, values),
            _ => self.filter(&plan, values).map(|(at, set)| (Some(at), set))?,
        };
        plan.filters.push(Filter { at, values, keeps: op == Op::Only });
        Some(plan)
    }

    fn plan_offer(&self, name: usize, mut args: &[Term]) -> Option<Plan> {
        let action = self.context.spec().actions.get(name)?;
        while let [given @ .., last] = args
            && (last.ty, last.bits().is_some()) == (Ty::Nothing, true)
            && given.len() >= action.required
        {
            args = given;
        }
        let args: Vec<Term> = (args.len() <= action.args.len())
            .then(|| args.iter().zip(&action.args).map(|(arg, wanted)| standing(arg.clone(), wanted.atom)).collect())?;
        let types = Vec::from_iter(args.iter().map(|arg| arg.ty));
        let choices = self.most_choices(action, &types);
        let (filters, reasons, counts) = Default::default();
        (choices.is_some() || is_prepared(action, &types)).then_some(Plan {
            action: Action::at(name),
            args,
            filters,
            reasons,
            counts,
            choices,
        })
    }

    /// How many offers a choice can take at most, if it is from a small set and comes after single values.
    fn most_choices(&self, action: &ActionSpec, types: &[Ty]) -> Option<usize> {
        let (&among, before) = types.split_last().filter(|(_, before)| Some(before.len()) == action.choice)?;
        let (spec, atom) = (self.context.spec(), action.args[before.len()].atom);
        let members = match atom {
            Atom::Kind => spec.kinds.len(),
            Atom::Seat => spec.seats.len(),
            Atom::Cell | Atom::Target => spec.geometry.cells.len() + spec.seats.len(),
            _ => return None,
        };
        let is_single =
            |(&ty, arg): (&Ty, &ArgSpec)| ty == Ty::One(arg.atom) && arg.atom.set().is_some() && arg.atom != atom;
        let fits = atom.set().map(Ty::One) == Some(among) && before.iter().zip(&action.args).all(is_single);
        let most = 1 + (members + 1).checked_pow((action.args.len() - types.len()) as u32)?;
        (fits && most <= CHOICE_OFFERS).then_some(most)
    }

    /// The argument that some values narrow, and those values as a set of its type.
    fn filter(&self, plan: &Plan, values: Term) -> Option<(usize, Term)> {
        let (action, arity) = (self.context.spec().action(plan.action), plan.args.len());
        let at = narrowed_argument(action, arity, values.ty)?;
        // All members of a choice come from its one set.
        let at = Some(action.choice.map_or(at, |first| first.min(at))).filter(|&at| at < arity)?;
        let (set, values) = (Ty::One(action.args[at].atom.set()?), standing(values, action.args[at].atom));
        match Coercion::between(values.ty, set)? {
            (Coercion::Same, _) => Some((at, values)),
            (coercion @ (Coercion::Single(_) | Coercion::Gather(_)), _) if !matches!(values.ty, Ty::Optional(_)) => {
                Some((at, Term::new(set, Expr::Convert(coercion, Box::new(values)))))
            }
            _ => None,
        }
    }

    fn carry_out(&mut self, plan: Plan) -> Option<Term> {
        let Plan { action, mut args, filters, reasons: mut before, counts, choices } = plan;
        let is_set = |arg: &Term| arg.ty.is_collection();
        let (mut narrowing, mut tests): (Vec<_>, Vec<_>) =
            filters.into_iter().partition(|filter| filter.at.is_some_and(|at| is_set(&args[at])));
        let outer = args.iter().position(is_set).filter(|&at| args[at + 1..].iter().any(is_set));
        // What a test may skip is worked out first, if it may fail.
        for (at, arg) in args.iter_mut().enumerate() {
            let is_checked = arg.ty.item().is_some_and(|atom| atom.set().is_none());
            if is_checked && !tests.is_empty() {
                *arg = Term::new(arg.ty, Expr::Convert(Coercion::Argument(action, at as u8), Box::new(arg.clone())));
            }
            let is_read_twice = outer == Some(at) || tests.iter().any(|test| test.at == Some(at));
            if is_read_twice || !tests.is_empty() && !self.effects(arg).is_idle() {
                self.hold(arg, &mut before);
            }
        }
        tests.sort_by_key(|test| self.effects(&test.values).is_idle());
        let skippable = narrowing.iter_mut().filter(|_| !tests.is_empty()).collect::<Vec<_>>();
        for filter in skippable.into_iter().chain(tests.iter_mut().skip(1)) {
            if !self.effects(&filter.values).is_idle() {
                self.hold(&mut filter.values, &mut before);
            }
        }
        let unmade = |count| Term::new(Ty::One(Atom::Offer), Expr::Unmade(Box::new(count)));
        if let Some(at) = outer {
            before.push(unmade(self.call("get$count", vec![args[at].clone()])?));
        }
        for Filter { at, values, keeps } in narrowing {
            let set = &mut args[at?];
            *set = self.call(if keeps { "&" } else { "-" }, vec![take(set), values])?;
        }
        let head = [Term::constant(Ty::GAME, 0), Term::constant(Ty::WORD, action.0.into())];
        let mut offer = self.call("offer", head.into_iter().chain(args.iter().cloned()).collect())?;
        for (builtin, count) in counts {
            offer = Term::new(offer.ty, Expr::Builtin(builtin, vec![offer, count, Term::constant(Ty::Text, NONE)]));
        }
        let most = || unmade(Term::constant(Ty::NUMBER, choices.unwrap_or(1) as i64));
        offer = offer.after(choices.map(|_| most()).into_iter().collect());
        for Filter { at, values, keeps } in tests.into_iter().rev() {
            let test = if let Some(at) = at { self.call("contains", vec![values, args[at].clone()])? } else { values };
            let (ty, nothing) = (offer.ty, most());
            offer =
                Term::new(ty, Expr::If(Box::new(if keeps { [test, offer, nothing] } else { [test, nothing, offer] })));
        }
        Some(offer.after(before))
    }
}

/// A term as the cells or targets that it stands for in a move; or as it is, if it stands for none.
fn standing(term: Term, wanted: Atom) -> Term {
    let ty = match (term.ty, term.ty.item().filter(|&given| stands_for(given, wanted)), wanted.set()) {
        (Ty::One(given), Some(_), Some(set)) if given.member().is_some() => Ty::One(set),
        (Ty::One(Atom::Piece) | Ty::Optional(_), Some(_), _) => Ty::Optional(wanted),
        (Ty::One(_), Some(_), _) => Ty::One(wanted),
        _ => return term,
    };
    Term::new(ty, Expr::Convert(Coercion::Stand(term.ty, wanted), Box::new(term)))
}
