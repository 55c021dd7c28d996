//! Running the agenda and the queue of abilities, up to the next question.

use indexmap::IndexSet;
use smallvec::SmallVec;

use super::secret_moves::sealed;
use super::{Rules, Runner};
use crate::diagnostic::{Cause, Diagnostic, Place, limits, prose};
use crate::script::{Failure, Hook, Path};
use crate::spec::{Ability, Seat};
use crate::state::{Event, Move, Step, Table};
use crate::vocabulary::{Args, Context};

/// A move that meets a limit after so many abilities is taken to have met it in a chain of them.
const CHAIN: usize = 50;

impl Rules {
    /// Where its first effect is written.
    pub fn place_of_ability(&self, ability: Ability) -> Option<Place> {
        let effect = ability.effects(self.spec()).first()?;
        effect
            .origin
            .as_ref()
            .map(|origin| origin.place())
            .or_else(|| self.script().place_of(self.spec().words.text(effect.function)))
    }
}

impl Runner {
    #[inline(never)]
    pub(super) fn run_agenda(&mut self, mover: Seat, made: Option<&Move>, path: Path) -> Result<(), Failure> {
        let secret = made.copied().filter(|made| self.spec().action(made.action).secret);
        let mut chain = SmallVec::<[Ability; 16]>::new();
        match self.run_steps(mover, secret, path, &mut chain) {
            Err(Failure::Error(fault)) if fault.cause == Cause::Limit && chain.len() >= CHAIN => {
                Err(self.endless(&chain).into())
            }
            done => done,
        }
    }

    /// Abilities wait for every step but those that wait for them. The ruleset's check comes before the first, and after each.
    fn run_steps(
        &mut self,
        mover: Seat,
        secret: Option<Move>,
        path: Path,
        chain: &mut SmallVec<[Ability; 16]>,
    ) -> Result<(), Failure> {
        let mut is_check_due = true;
        loop {
            self.take_up_steps(mover, secret);
            let Table { position, spec, .. } = &mut self.context.table;
            if position.ending.is_some() || position.agenda.last().is_some_and(|step| step.asks) {
                return Ok(());
            }
            if let Some(step) = position.agenda.pop_if(|step| !step.waits) {
                self.run_step(&step, path)?;
            } else if let Some(check) = spec.abilities.check.filter(|_| std::mem::take(&mut is_check_due)) {
                let turn = position.turn;
                self.begin_step(turn);
                self.call(Hook::Step(check), &[], path)?;
            } else if let Some(ability) = self.begin_ability() {
                is_check_due = true;
                chain.push(ability);
                if chain.len() > limits::ABILITIES {
                    return Err(self.endless(chain).into());
                }
            } else if let Some(step) = self.context.table.position.agenda.pop() {
                is_check_due = true;
                self.run_step(&step, path)?;
            } else {
                return Ok(());
            }
        }
    }

    /// Moves what the last hook added into the position.
    #[inline]
    fn take_up_steps(&mut self, mover: Seat, secret: Option<Move>) {
        let Context { acting, table: Table { position, spec, .. }, .. } = &mut *self.context;
        let seal = |step| if let Some(made) = secret { sealed(step, made, mover, spec) } else { step };
        while let Some(step) = acting.queued.pop() {
            position.agenda.push(seal(step));
        }
        if let Some(triggered) = position.triggered_mut() {
            if !acting.triggered.is_empty() {
                triggered.extend(acting.triggered.drain(..).map(seal));
            }
            position.renumber(spec);
        }
    }

    /// Puts the effects of the next ability on the agenda.
    fn begin_ability(&mut self) -> Option<Ability> {
        let Table { position, spec, .. } = &mut self.context.table;
        let waiting = position.triggered_mut().filter(|waiting| !waiting.is_empty())?;
        let step = waiting.remove(if spec.abilities.is_stack { waiting.len() - 1 } else { 0 });
        let (ability, _) = step.ability?;
        for (part, effect) in ability.effects(spec).iter().enumerate().rev() {
            position.agenda.push(Step { name: effect.function, ability: Some((ability, part as u8)), ..step.clone() });
        }
        self.context.table.tell(|| Event::Reacted { ability, seat: step.seat });
        Some(ability)
    }

    #[inline]
    fn begin_step(&mut self, seat: Seat) {
        self.context.set_me(seat);
        self.context.fuel -= 100;
    }

    #[inline]
    fn run_step(&mut self, step: &Step, path: Path) -> Result<(), Failure> {
        self.begin_step(step.seat);
        let own = self.context.arguments(step);
        let Some((ability, part)) = step.ability else {
            return self.call(Hook::Step(step.name), &own[..step.arity.into()], path).map(drop);
        };
        let effect = &ability.effects(self.rules.spec())[usize::from(part)];
        let args: Args = own[..1].iter().chain(&effect.params).chain(&own[1..=effect.takes]).copied().collect();
        self.context.reports.fired.iter_mut().for_each(|fired| _ = fired.insert(ability));
        self.call(Hook::Step(step.name), &args, path).map(drop)
    }

    #[cold]
    fn endless(&self, chain: &[Ability]) -> Diagnostic {
        let spec = self.spec();
        let late: IndexSet<Ability> = chain[chain.len() / 2..].iter().copied().collect();
        let named = |it: &Ability| format!("{} (`{}`)", spec.kind_name(it.kind(spec)), spec.words.text(it.event(spec)));
        let message = format!("abilities keep triggering without end: {}", prose::all_of(late.iter().map(named)));
        let place = late.first().and_then(|&ability| self.rules.place_of_ability(ability));
        Diagnostic::past_limit(message).at(place).help("let one of them use something up, or react only once a turn")
    }
}
