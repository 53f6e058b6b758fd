//! The figures on a map: what models draw, or what an actor with a host knows of its surroundings.

use super::SceneRegion;
use crate::Program;
use crate::session::Session;
use crate::state::instance::Instance;
use ease_ir::*;
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};
use std::collections::{HashMap, HashSet};

/// Figures that look alike share a style, so a crowd costs five numbers a head.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Scene {
    styles: Vec<Style>,
    /// Five numbers a figure, from the lowest figure up: the index of its style, the id of its
    /// placement, x, y and its heading.
    #[serde(serialize_with = "side_by_side")]
    #[cfg_attr(feature = "typescript", ts(type = "Array<number>"))]
    figures: Vec<StyledFigure>,
    /// The index of a figure, and its text.
    labels: Vec<(usize, String)>,
    /// The id and the altitude of each placement that has one.
    pub altitudes: Vec<(u64, f64)>,
    /// They lie under all figures.
    pub regions: Vec<SceneRegion>,
    #[serde(skip)]
    digests: HashSet<[u64; 2]>,
    #[serde(skip)]
    known: HashMap<Vec<Slot>, usize>,
    /// The key of this figure's style, and that of the last one's, which is mostly the same.
    #[serde(skip)]
    keys: [Vec<Slot>; 2],
    #[serde(skip)]
    style: usize,
}

struct StyledFigure {
    style: usize,
    owner: u64,
    at: [f64; 2],
    facing: f32,
}

/// Writes the figures as one flat list, which a page parses faster than a list of lists.
fn side_by_side<S: Serializer>(figures: &[StyledFigure], serializer: S) -> Result<S::Ok, S::Error> {
    let mut list = serializer.serialize_seq(Some(5 * figures.len()))?;
    for StyledFigure { style, owner, at: [x, y], facing } in figures {
        list.serialize_element(style)?;
        list.serialize_element(owner)?;
        list.serialize_element(x)?;
        list.serialize_element(y)?;
        list.serialize_element(facing)?;
    }
    list.end()
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Style {
    /// Corners about the figure's place, with y ahead. A figure with none is a disc, or only a
    /// label if its radius is 0 and it is no symbol.
    outline: Vec<[f64; 2]>,
    radius: f64,
    /// A figure that is not filled is an open line through its corners, or a ring.
    filled: bool,
    /// A symbol is enlarged when it would be too small to make out.
    symbol: bool,
    /// A CSS colour. If it is empty or unknown, the page chooses one by `model`.
    colour: String,
    model: u32,
}

/// The prelude's `Drawing`, with its lists as slots.
#[derive(Default)]
pub struct Figure<'a> {
    pub at: [f64; 2],
    pub facing: f64,
    pub outline: &'a [Slot],
    pub radius: f64,
    pub is_open: bool,
    pub is_symbol: bool,
    pub colour: &'a [Slot],
    pub label: &'a [Slot],
}

impl<'a> Figure<'a> {
    fn read(memory: Memory<'a>, slots: &[Slot]) -> Option<Self> {
        let &[x, y, facing, outline, radius, filled, symbol, colour, label] = slots else {
            return None;
        };
        Some(Self {
            at: [x, y].map(f64::from_bits),
            facing: f64::from_bits(facing),
            outline: memory.slots(outline, 2),
            radius: f64::from_bits(radius),
            is_open: filled == 0,
            is_symbol: symbol != 0,
            colour: memory.slots(colour, 1),
            label: memory.slots(label, 1),
        })
    }
}

fn text(codes: &[Slot]) -> String {
    codes.iter().filter_map(|&code| char::from_u32(code as u32)).collect()
}

impl Scene {
    /// Each label with its owner's id, from the lowest figure up.
    pub fn labels(&self) -> impl Iterator<Item = (u64, &str)> {
        self.labels.iter().map(|(figure, text)| (self.figures[*figure].owner, &**text))
    }

    /// Adds a region, unless the same is there. It has the colour of a `model`, or else that of the ground.
    pub fn add_region(&mut self, ir: &ease_ir::Program, region: &SharedRegion, model: Option<u32>) {
        if !region.get().is_empty() && self.digests.insert(region.get().digest()) {
            self.regions.push(SceneRegion::new(ir, region, model));
        }
    }

    /// A figure with a part that is not finite has no place on a map.
    pub fn add(&mut self, owner: u64, model: u32, figure: &Figure) {
        let &Figure { at: [x, y], facing, outline, radius, is_open, is_symbol, colour, label } =
            figure;
        let corners = || outline.iter().map(|&slot| f64::from_bits(slot));
        if ![x, y, facing, radius].into_iter().chain(corners()).all(f64::is_finite) {
            return;
        }
        let [key, last] = &mut self.keys;
        key.clear();
        key.extend([
            model.into(),
            radius.to_bits(),
            is_open.into(),
            is_symbol.into(),
            colour.len() as Slot,
        ]);
        key.extend_from_slice(colour);
        key.extend_from_slice(outline);
        if key != last {
            self.style = self.known.get(key).copied().unwrap_or(self.styles.len());
            if self.style == self.styles.len() {
                self.known.insert(key.clone(), self.style);
                self.styles.push(Style {
                    outline: outline
                        .as_chunks()
                        .0
                        .iter()
                        .map(|it| it.map(f64::from_bits))
                        .collect(),
                    radius: radius.max(0.0),
                    filled: !is_open,
                    symbol: is_symbol,
                    colour: text(colour),
                    model,
                });
            }
            std::mem::swap(key, last);
        }
        if !label.is_empty() {
            self.labels.push((self.figures.len(), text(label)));
        }
        self.figures.push(StyledFigure {
            style: self.style,
            owner,
            at: [x, y],
            facing: facing as f32,
        });
    }
}

impl Session<'_> {
    /// Adds what the model draws. A fault is given and not reported, since looking must change nothing.
    pub fn draw(&mut self, owner: u64, scene: &mut Scene) -> Result<(), Fault> {
        let Some((model, node)) = self.instance.model else { return Ok(()) };
        for Drawing { selection, figure } in &self.ir.models[model].drawings {
            let (mut element, count) = self.elements_of(node, selection)?;
            for index in 0..count {
                element.index = index;
                if self.holds(node, selection.condition, element)? {
                    self.evaluate_for(node, *figure, element)?;
                    if *self.ir.types.get(self.ir.result_type(*figure)) == Type::Region {
                        let region = SharedRegion::new(self.ir, self.memory(), self.result()[0]);
                        scene.add_region(self.ir, &region, Some(model.0));
                        continue;
                    }
                    let figure = Figure::read(self.memory(), self.result());
                    figure.inspect(|figure| scene.add(owner, model.0, figure));
                }
            }
        }
        Ok(())
    }

    /// The numbers that one of the model's functions gives, padded with zeros; nothing is reported.
    pub fn peek<const N: usize>(&mut self, function: FunctionId) -> Option<[f64; N]> {
        self.evaluate(self.instance.model?.1, function).ok()?;
        Some(std::array::from_fn(|at| self.result().get(at).map_or(0.0, |&it| f64::from_bits(it))))
    }
}

/// An arrowhead, for what has a heading and no model to say how it looks.
const POINTER: [f64; 8] = [0.0, 0.5, 0.32, -0.5, 0.0, -0.25, -0.32, -0.5];

/// Where something is, as far as its fields `position`, `altitude`, `heading` and `velocity` tell.
struct Pose {
    at: [f64; 2],
    altitude: Option<f64>,
    facing: Option<f64>,
}

impl Pose {
    fn of(types: &Types, fields: &[Field], slots: &[Slot]) -> Option<Self> {
        let part = |name: &str, index: usize| {
            let field = fields.iter().find(|field| field.name == name)?;
            types.dimension(field.ty)?;
            let is_plain = matches!(types.get(field.ty), Type::Number(_) | Type::Vector(..));
            (is_plain && index < types.width(field.ty))
                .then(|| f64::from_bits(slots[field.slot + index]))
        };
        let course = || Some(libm::atan2(part("velocity", 0)?, part("velocity", 1)?));
        Some(Self {
            at: [part("position", 0)?, part("position", 1)?],
            altitude: part("position", 2).or_else(|| part("altitude", 0)),
            facing: part("heading", 0).or_else(course),
        })
    }

    fn add_to(&self, scene: &mut Scene, owner: u64, kind: u32) {
        let pointer = POINTER.map(f64::to_bits);
        let outline = if self.facing.is_some() { &pointer[..] } else { &[] };
        let facing = self.facing.unwrap_or(0.0);
        scene.add(
            owner,
            kind,
            &Figure { at: self.at, facing, outline, is_symbol: true, ..Figure::default() },
        );
        scene.altitudes.extend(self.altitude.map(|altitude| (owner, altitude)));
    }
}

impl Instance {
    /// Where the sensors put an actor that has a host, and how high.
    pub fn sensed_place(&self, program: &Program) -> Option<([f64; 2], Option<f64>)> {
        let own = Pose::of(&program.ir().types, &self.body(program).sensors, &self.frames)?;
        Some((own.at, own.altitude))
    }

    /// An actor that has a host, with the id 0, and the entities in its sensors.
    pub fn sensed_scene(&self, program: &Program) -> Scene {
        let (ir, sensors) = (program.ir(), &self.body(program).sensors);
        let (mut scene, memory) =
            (Scene::default(), Memory([ir.constants(), &[], &self.heap, &[]]));
        let functions =
            self.body.zip(self.actor()).map(|(body, actor)| ir.functions_of(body, actor));
        let mut regions = ir.regions_in(functions.into_iter().flatten());
        for sensor in sensors {
            ir.types.find_regions(memory, sensor.ty, &self.frames[sensor.slot..], &mut regions);
        }
        for handle in regions {
            scene.add_region(ir, &SharedRegion::new(ir, memory, handle), None);
        }
        let lists = sensors.iter().filter_map(|sensor| match *ir.types.get(sensor.ty) {
            Type::List(it) if matches!(ir.types.get(it), Type::Entity(_)) => {
                Some(self.frames[sensor.slot])
            }
            _ => None,
        });
        for (owner, &entity) in (1..).zip(lists.flat_map(|list| memory.slots(list, 1))) {
            let block = memory.block(entity);
            let record = Types::type_of(block);
            Pose::of(&ir.types, &ir.types.records[record].fields, block)
                .inspect(|it| it.add_to(&mut scene, owner, 1 + record.0));
        }
        Pose::of(&ir.types, sensors, &self.frames).inspect(|it| it.add_to(&mut scene, 0, 0));
        scene
    }
}
