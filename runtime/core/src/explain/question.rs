//! The value of an expression that a person asks about, which may name any agent's cells by their paths.

use crate::eval::sensed::Senses;
use crate::explanation::{Answer, CellInput, Probe};
use crate::session::{Session, Workspace};
use crate::state::node::NodeId;
use ease_ir::*;

/// The entities of a list whose fields are shown.
const OPENED_ENTITIES: usize = 8;

/// A question, while the cells that it names are gathered.
#[derive(Default)]
struct Question {
    /// With each such cell's full name made into one word of the same length.
    text: String,
    /// Each of those words, and the name that it stands for.
    words: Vec<(String, String)>,
    known: Vec<Field>,
    values: Vec<Slot>,
    problem: Option<String>,
}

impl Question {
    /// The word that stands for a cell from now on, if the text names that cell.
    fn claim(&mut self, owner: &str, cell: &str) -> Option<String> {
        let name = if owner.is_empty() { cell.to_owned() } else { format!("{owner}.{cell}") };
        let is_letter = |it: char| it.is_alphanumeric() || it == '_';
        let places = self.text.match_indices(&name).map(|it| it.0).filter(|&at| {
            !self.text[..at].ends_with(|it| is_letter(it) || it == '.')
                && !self.text[at + name.len()..].starts_with(is_letter)
        });
        let places: Vec<usize> = places.collect();
        let word = String::from_iter(name.chars().map(|it| if is_letter(it) { it } else { '_' }));
        for &at in places.iter().rev() {
            self.text.replace_range(at..at + name.len(), &word);
        }
        let word = (!places.is_empty()).then_some(word)?;
        self.words.push((word.clone(), name));
        Some(word)
    }

    /// A message about the question, with the names as the person wrote them.
    fn reworded(&self, message: String) -> String {
        self.words.iter().fold(message, |message, (word, name)| message.replace(word, name))
    }
}

impl Session<'_> {
    pub(super) fn answer(&mut self, root: NodeId, probe: &Probe) -> Result<Answer, String> {
        let body = self.instance.body.ok_or("the actor has no body")?;
        let mut question = Question { text: probe.text.to_string(), ..Question::default() };
        self.offer_tree(&mut question, root);
        if let Some((_, model)) = self.instance.model {
            self.offer_values(&mut question, model, "model");
        }
        self.work_out_answer(body, probe, question)
    }

    fn offer_tree(&mut self, question: &mut Question, node: NodeId) {
        if self.instance.tree[node].is_at_work() {
            self.offer_values(question, node, &self.path(node));
            self.for_each_child(node, |session, child| session.offer_tree(question, child));
        }
    }

    /// Gives the question those of an agent's values that it names.
    fn offer_values(&mut self, question: &mut Question, node: NodeId, owner: &str) {
        let (frame, (fields, cells)) =
            (self.instance.tree[node].frame as usize, self.values_of(node));
        for field in fields {
            let Some(name) = question.claim(owner, &field.name) else { continue };
            let width = self.ir.types.width(field.ty);
            question.values.extend(&self.instance.frames[frame + field.slot..][..width]);
            question.known.push(Field { name, ..field.clone() });
        }
        for cell in cells {
            let Function { name: own, body, unit, .. } = self.ir.function(cell);
            let Some(name) = question.claim(owner, own) else { continue };
            let value = match self.unchosen(body) {
                Some(factory) => Err(format!("no {factory} is chosen")),
                None => self.interpret(self.ir, frame, cell, &[]).map_err(|it| it.kind.to_string()),
            };
            match value {
                Ok(value) => question.values.extend(value),
                Err(why) => question.problem = Some(format!("`{own}` has no value: {why}")),
            }
            question.known.push(Field { name, ty: body.ty, slot: 0, unit: unit.clone() });
        }
    }

    fn work_out_answer(
        &mut self,
        body: BodyId,
        probe: &Probe,
        question: Question,
    ) -> Result<Answer, String> {
        let lowered = probe.lower(self.program, body, &question.text, &question.known);
        let lowered = lowered.map_err(|error| question.reworded(error))?;
        let (extended, function) = (&lowered.0, lowered.1);
        question.problem.map_or(Ok(()), Err)?;
        self.work.scratch.extend_to(extended);
        let value = match self.interpret(extended, 0, function, &question.values) {
            Ok(value) => value,
            Err(fault) => {
                return Ok(Answer {
                    text: format!("no value: {}", fault.kind),
                    fields: Vec::new(),
                    reading: Default::default(),
                });
            }
        };
        let (Function { body, unit, .. }, types) = (extended.function(function), &extended.types);
        let mut memory = self.memory();
        memory.0[Region::Constants as usize] = extended.constants();
        let show = |ty, unit: &Option<Unit>, slots: &[Slot]| {
            let usual = || self.program.checked().usual_unit(types.dimension(ty)?);
            let (unit, names) =
                (unit.clone().or_else(usual), |it: &[Slot]| self.outside.name_of(it));
            Display::brief((types, memory), ty, unit.as_ref(), slots, &names)
        };
        let fields =
            entities_in(types, memory, body.ty, &value).into_iter().flat_map(|(place, block)| {
                types.records[Types::type_of(block)].fields.iter().map(move |field| CellInput {
                    expression: format!("{place}.{}", field.name),
                    text: show(field.ty, &field.unit, &block[field.slot..]),
                    cell: None,
                })
            });
        let reading = self.program.reading_in(types, body.ty, unit.as_ref(), &value);
        Ok(Answer { text: show(body.ty, unit, &value), fields: fields.collect(), reading })
    }

    /// The lists in the value last until the tick ends.
    fn interpret(
        &mut self,
        ir: &Program,
        frame: usize,
        function: FunctionId,
        arguments: &[Slot],
    ) -> Result<Vec<Slot>, Fault> {
        self.instance.list_team_for(ir, function);
        let Workspace { scratch, interpreter, sensed, .. } = &mut *self.work;
        let frames = self.instance.frames.stamped(scratch);
        let senses = Senses::new(ir, self.body, frames, sensed, self.outside);
        scratch.candidate_changed();
        let mut env = senses.env(ir, &self.instance.heap, frame, scratch);
        let value = interpreter.call(&mut env, function, arguments).map(<[Slot]>::to_vec);
        scratch.keep();
        value
    }
}

/// The block of the entity that a value is, or those of the first in its list, each with its index.
fn entities_in<'m>(
    types: &Types,
    memory: Memory<'m>,
    ty: TypeId,
    value: &[Slot],
) -> Vec<(String, &'m [Slot])> {
    match *types.get(ty) {
        Type::Entity(_) if value[0] != 0 => vec![(String::new(), memory.block(value[0]))],
        Type::Optional(inner) if value[0] != 0 => entities_in(types, memory, inner, &value[1..]),
        Type::List(element) if matches!(types.get(element), Type::Entity(_)) => {
            let first = memory.slots(value[0], 1).iter().take(OPENED_ENTITIES).enumerate();
            first.map(|(index, &it)| (format!("[{index}]"), memory.block(it))).collect()
        }
        _ => Vec::new(),
    }
}
