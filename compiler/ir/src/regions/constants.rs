//! The regions among a program's constants.
//!
//! A copy of one, wherever it has been, is known again by its digest. So it is never held twice, and a
//! large one is written out by its name.

use crate::*;
use ease_region::Digest;
use std::collections::BTreeSet;

/// A constant region with more corners than this is written out by its name.
const CITED_FROM: usize = 1000;

#[derive(Clone, Debug, Default)]
pub struct ConstantRegions {
    handles: LayeredMap<Digest, Slot>,
    /// The first `const` that holds each.
    names: LayeredMap<Digest, String>,
    named: Layered<(String, Slot)>,
    is_used: bool,
    /// What the checker has spent on building them.
    work: u64,
}

impl ConstantRegions {
    pub(crate) fn freeze(&mut self) {
        self.handles.freeze();
        self.names.freeze();
        self.named.freeze();
    }

    /// The handle of the constant region that has these words.
    #[inline]
    pub fn find(&self, words: &[Slot]) -> Option<Slot> {
        let digest: &Digest = words.first_chunk().filter(|_| self.is_used)?;
        self.handles.get(digest).copied().filter(|&it| Handle(it).count() == words.len())
    }

    pub fn declared_name(&self, region: MapRegion) -> Option<&str> {
        self.names.get(&region.digest()).map(String::as_str)
    }

    /// Whether a region is written out by [`Self::citation`], and not by its corners.
    pub fn is_cited(&self, region: MapRegion) -> bool {
        region.corner_count() > CITED_FROM && self.find(region.words()).is_some()
    }

    /// The digest as text, and the name of the `const` if there is one.
    pub fn citation(&self, region: MapRegion) -> (String, Option<&str>) {
        let [high, low] = region.digest();
        (format!("{high:016x}{low:016x}"), self.declared_name(region))
    }

    pub fn with_digest(&self, text: &str) -> Option<Slot> {
        let digest = u128::from_str_radix(text, 16).ok()?;
        self.handles.get(&[(digest >> 64) as u64, digest as u64]).copied()
    }

    pub fn with_name(&self, name: &str) -> Option<Slot> {
        self.named.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    fn add(&mut self, region: MapRegion, handle: Slot) {
        self.is_used = true;
        self.handles.get_or_insert(region.digest(), handle);
    }
}

impl Types {
    /// Adds to `found` the handle of each region in a value that is not empty.
    pub fn find_regions(
        &self,
        memory: Memory,
        ty: TypeId,
        slots: &[Slot],
        found: &mut BTreeSet<Slot>,
    ) {
        let (mut waiting, mut lists) = (vec![(ty, slots)], BTreeSet::new());
        while let Some((ty, mut slots)) = waiting.pop() {
            match *self.get(ty) {
                _ if !self.has_regions(ty) => {}
                Type::Region => found.extend(Some(slots[0]).filter(|&it| it != 0)),
                Type::List(element) if lists.insert(slots[0]) => {
                    waiting.extend(
                        memory.elements(slots[0], self.width(element)).map(|it| (element, it)),
                    );
                }
                Type::Optional(inner) => waiting.push((inner, &slots[1..])),
                Type::Record(id) => {
                    waiting.extend(
                        self.records[id].fields.iter().map(|it| (it.ty, &slots[it.slot..])),
                    );
                }
                Type::Tuple(ref parts) => {
                    for &part in parts {
                        waiting.push((part, slots));
                        slots = &slots[self.width(part)..];
                    }
                }
                _ => {}
            }
        }
    }
}

impl Program {
    /// Adds the region that some polygons cover to the constants, and gives its handle.
    pub fn add_region(&mut self, polygons: &[super::Polygon]) -> Result<Slot, FaultKind> {
        self.add_region_words(&super::region_of_polygons(polygons)?)
    }

    /// Applies an operation that gives a region to constants, and adds the result to them.
    /// Gives `None` if it faults, or if such regions have used up the work of a tick between them.
    pub fn build_region(&mut self, op: RegionOp, operands: &[Slot]) -> Option<Slot> {
        let (mut scratch, mut result) = (Scratch::default(), [0]);
        let mut env = Env::constant(self, &mut scratch);
        env.scratch.allow(self.limits.work.saturating_sub(self.types.regions.work));
        let built = env.apply_to_region(op, operands, &mut result);
        let words = env.memory().slots(result[0], 1).to_vec();
        self.types.regions.work = self.limits.work - scratch.work_left();
        built.and_then(|()| self.add_region_words(&words)).ok()
    }

    fn add_region_words(&mut self, words: &[Slot]) -> Result<Slot, FaultKind> {
        if let Some(known) = self.types.regions.find(words) {
            return Ok(known);
        }
        // The words are not the elements of a list, so the limit on those does not hold.
        let start = self.constants.len();
        self.add_list(1, words).ok_or(FaultKind::TooManyLists)?;
        let handle = Handle::new(Region::Constants, start, words.len()).0;
        self.types.regions.add(MapRegion::new(words), handle);
        Ok(handle)
    }

    /// Notes the regions in a constant value.
    pub(crate) fn note_regions(&mut self, ty: TypeId, slots: &[Slot]) {
        let (mut found, memory) = (BTreeSet::new(), Memory([&self.constants, &[], &[], &[]]));
        self.types.find_regions(memory, ty, slots, &mut found);
        found.into_iter().for_each(|it| self.types.regions.add(memory.map_region(it), it));
    }

    /// Notes the name of a `const` of type `Region`.
    pub fn name_region(&mut self, name: &str, handle: Slot) {
        let digest = Memory([self.constants(), &[], &[], &[]]).map_region(handle).digest();
        self.types.regions.names.get_or_insert(digest, name.to_owned());
        self.types.regions.named.push((name.to_owned(), handle));
    }

    /// The value of each `const` of type `Region`.
    pub fn named_regions(&self) -> impl Iterator<Item = Slot> {
        self.types.regions.named.iter().map(|it| it.1)
    }

    /// The constant regions that some functions, or those that they call, mention.
    pub fn regions_in(&self, functions: impl IntoIterator<Item = FunctionId>) -> BTreeSet<Slot> {
        let (mut found, mut seen) = (BTreeSet::new(), BTreeSet::new());
        let mut waiting =
            Vec::from_iter(functions.into_iter().take_while(|_| self.types.regions.is_used));
        while let Some(function) = waiting.pop() {
            if seen.insert(function) {
                self.look_for_regions(&self.function(function).body, &mut waiting, &mut found);
            }
        }
        found
    }

    fn look_for_regions(
        &self,
        expr: &Expr,
        calls: &mut Vec<FunctionId>,
        found: &mut BTreeSet<Slot>,
    ) {
        match &expr.kind {
            ExprKind::Constant(slots) => {
                self.types.find_regions(
                    Memory([self.constants(), &[], &[], &[]]),
                    expr.ty,
                    slots,
                    found,
                );
            }
            ExprKind::Call(callee, _) => calls.push(*callee),
            _ => {}
        }
        with_stack(|| expr.for_each_child(&mut |it| self.look_for_regions(it, calls, found)));
    }
}
