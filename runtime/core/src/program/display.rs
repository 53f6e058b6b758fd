//! Values in the author's units, and pieces of the source, as a person reads them.

use ease_ir::*;

impl crate::Program {
    /// A value in `unit`, or else in the unit that the program uses most for its dimension.
    pub(crate) fn show(
        &self,
        memory: Memory,
        ty: TypeId,
        unit: Option<&Unit>,
        slots: &[Slot],
    ) -> String {
        self.show_with_names(memory, ty, unit, slots, &|_| None)
    }

    /// Like [`Self::show`], with any name that `names` gives for an entity's block.
    pub(crate) fn show_with_names(
        &self,
        memory: Memory,
        ty: TypeId,
        unit: Option<&Unit>,
        slots: &[Slot],
        names: &dyn Fn(&[Slot]) -> Option<String>,
    ) -> String {
        // A few seconds mean little as a fraction of a minute or an hour.
        let is_too_long = |unit: &Unit| {
            let is_time = *self.ir().types.get(ty) == Type::Number(Dimension::TIME);
            is_time
                && slots[0] != 0
                && unit.scale > 1.0
                && f64::from_bits(slots[0]).abs() < unit.scale / 10.0
        };
        let unit = self.unit_for(ty, unit).filter(|unit| !is_too_long(unit));
        Display::brief((&self.ir().types, memory), ty, unit.as_ref(), slots, names)
    }

    pub(crate) fn unit_for(&self, ty: TypeId, unit: Option<&Unit>) -> Option<Unit> {
        unit.cloned().or_else(|| self.checked().usual_unit(self.ir().types.dimension(ty)?))
    }

    /// A piece of the source, on one line.
    pub fn quote(&self, span: Span) -> String {
        let text =
            self.checked().sources().text(span.file).get(span.start as usize..span.end as usize);
        text.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
