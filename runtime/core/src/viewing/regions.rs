//! The regions on a map. A constant one is only named, so that a shore is sent once and not in every frame.

use ease_ir::{Program, SharedRegion};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SceneRegion {
    /// The same for the same corners.
    pub key: String,
    /// Each border and hole, as x and y by turns. A constant has none here.
    rings: Option<Vec<Vec<f64>>>,
    /// The model that gives it its colour, unless it is part of the ground.
    pub(super) model: Option<u32>,
}

impl SceneRegion {
    pub(super) fn new(program: &Program, region: &SharedRegion, model: Option<u32>) -> Self {
        let (key, _) = program.types.regions.citation(region.get());
        Self { key, rings: (!region.is_constant()).then(|| flat_rings(region)), model }
    }

    /// Adds each region that is a `const`, whether anything uses it or not.
    pub fn add_named(program: &Program, regions: &mut Vec<Self>) {
        for handle in program.named_regions() {
            let named = Self::new(program, &SharedRegion::constant(program, handle), None);
            if regions.iter().all(|it| it.key != named.key) {
                regions.push(named);
            }
        }
    }

    /// The constant region with this key, with its rings.
    pub fn whole(program: &Program, key: String) -> Option<Self> {
        let region = SharedRegion::constant(program, program.types.regions.with_digest(&key)?);
        Some(Self { key, rings: Some(flat_rings(&region)), model: None })
    }
}

fn flat_rings(region: &SharedRegion) -> Vec<Vec<f64>> {
    region.get().rings().map(Vec::into_flattened).collect()
}
