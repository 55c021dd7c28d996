//! Working out the ruleset's `values` for a view. They are worked out on the position as the viewer has it, where
//! what is hidden is simply not there, so they cannot tell anything.

use super::Rules;
use crate::diagnostic::{Diagnostic, limits};
use crate::script::{Hook, Path};
use crate::spec::{Atom, Seat, Spec, Ty, Value, ValueSpec};
use crate::state::{Computed, Fault, Position, Subject, View, Viewer};
use crate::vocabulary::Context;

impl Rules {
    /// Does `work`, which only reads, compiled if it can be; and on rhai, which can say why, if that fails.
    pub(super) fn consult<T>(
        &self,
        context: &mut Context,
        me: Seat,
        mut work: impl FnMut(&mut Context) -> Result<T, Fault>,
    ) -> Result<T, Diagnostic> {
        let (top, fuel) = (context.scratch.len(), context.fuel);
        let mut attempt = |path| {
            (context.machine.is_interpreting, context.fuel) = (path == Path::Rhai, limits::SCRIPT_STEPS);
            context.set_me(me);
            context.texts.clear();
            let result = work(context);
            context.scratch.truncate(top);
            (context.machine.is_interpreting, context.fuel) = (false, fuel);
            result
        };
        attempt(self.path)
            .or_else(|fault| if self.path == Path::Rhai { Err(fault) } else { attempt(Path::Rhai) })
            .map_err(|it| *it.0)
    }

    /// Gives a view its values.
    pub fn with_values(&self, mut view: View) -> View {
        if !self.spec().values.is_empty() {
            view.values = self.values(&view, &view.position).into_iter().flatten().collect();
        }
        view
    }

    /// Each value that a view shows, as it is in `position`. After a limit is met, no more are tried.
    pub fn values(&self, view: &View, position: &Position) -> Vec<Result<Computed, Diagnostic>> {
        let (spec, mut context, mut found) = (self.spec(), self.context(), Vec::new());
        context.table.position.copy_untracked(position);
        for (index, value) in spec.values.iter().enumerate() {
            for (subject, me, bits) in subjects(spec, view, value) {
                let result = self.consult(&mut context, me, |context| {
                    let result =
                        context.call_back(Hook::Query(value.function), &[Value::one(value.of, bits)])?.settled();
                    if result.ty == Ty::Text {
                        let fault = Diagnostic::error(format!(
                            "the value `{}` is text that is put together in play",
                            value.name
                        ));
                        return Err(fault
                            .at(self.script().place_of(&value.name))
                            .help("give a number, true or false, a fixed word or a list")
                            .into());
                    }
                    let items = context.items(result).to_vec();
                    Ok((result.ty != Ty::Nothing).then_some(Computed { subject, value: index, ty: result.ty, items }))
                });
                let is_limit = result.as_ref().is_err_and(|fault| fault.cause == crate::diagnostic::Cause::Limit);
                found.extend(result.transpose());
                if is_limit {
                    return found;
                }
            }
        }
        found
    }
}

/// What the view shows a value on, each with the seat that is `g.me` for it and the function's argument.
fn subjects(spec: &Spec, view: &View, value: &ValueSpec) -> Vec<(Subject, Seat, i64)> {
    let position = &view.position;
    let onlooker =
        if let Viewer::Seat(seat) = view.viewer { seat } else { position.to_move().unwrap_or(position.turn) };
    let zones = || spec.zone_ids().filter(|&zone| value.is_shown_in(zone));
    match value.of {
        Atom::Seat => spec.everyone().iter().map(|seat| (Subject::Seat(seat), seat, seat.0.into())).collect(),
        Atom::Kind => {
            let in_zone = |zone| {
                let kinds: std::collections::BTreeSet<_> =
                    position.contents(spec, zone).map(|(kind, _)| kind).collect();
                kinds.into_iter().map(move |kind| {
                    (Subject::Kind(zone, kind), spec.zone(zone).seat.unwrap_or(onlooker), kind.0.into())
                })
            };
            zones()
                .filter(|&zone| spec.zone(zone).has_cells() || !spec.zone(zone).viewers.is_empty())
                .flat_map(in_zone)
                .collect()
        }
        _ => {
            let pieces = zones().flat_map(|zone| spec.zone(zone).cells()).flat_map(|cell| position.pieces(spec, cell));
            let shown = pieces
                .filter(|piece| piece.kind().is_some())
                .filter_map(|piece| Some((position.id_of(piece)?, piece.owner())));
            shown.map(|(id, controller)| (Subject::Piece(id), controller.unwrap_or(onlooker), id.0.into())).collect()
        }
    }
}
