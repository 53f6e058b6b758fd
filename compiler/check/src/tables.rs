//! All that checking finds out about a program.
//!
//! The checker fills the tables and then freezes them. From then on a clone shares their contents,
//! so a text from outside is checked in a clone that holds only what that text adds.

use crate::definitions::{ActorInBody, Member, Scope, ScopeId, ViewInfo};
use crate::expr::Predicted;
use crate::index::Index;
use crate::items::{EnumInfo, Item, ItemId};
use crate::modules::{Module, Origins};
use crate::signature::Signature;
use crate::types::TypeTable;
use crate::units::UnitTally;
use crate::{Sources, Std};
use ease_ir::{Layered, LayeredMap, Program, RecordId};
use ease_syntax::FileId;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Tables {
    pub std: Std,
    pub sources: Sources,
    pub index: Index,
    pub program: Program,
    pub origins: Origins,
    pub types: TypeTable,
    /// By file.
    pub modules: Layered<Module>,
    pub items: Layered<Item>,
    /// The fields of each record and entity, by its id. An entity's first is `id`.
    pub records: Layered<Arc<Signature>>,
    pub enums: Layered<EnumInfo>,
    pub scopes: Layered<Scope>,
    /// The scope of each body, by its id.
    pub body_scopes: Layered<ScopeId>,
    pub members: Layered<Member>,
    pub views: Layered<ViewInfo>,
    pub predictions: Layered<Arc<Predicted>>,
    pub actors_in_bodies: Layered<ActorInBody>,
    /// The first enum that has a variant of this name.
    pub enums_by_variant: LayeredMap<String, ItemId>,
    /// The orders that have a phrase, by its normalised words.
    pub orders_by_phrase: LayeredMap<String, Vec<ItemId>>,
    /// The definitions that have a state of this name.
    pub agents_by_state: LayeredMap<String, Vec<ItemId>>,
    /// For each namespace, the first declaration of a name in any module but the prelude.
    pub items_by_name: [LayeredMap<String, ItemId>; 2],
    /// The text from outside, if it may name what the root file has not brought in.
    pub command_file: Option<FileId>,
    /// The file whose names a text from outside sees.
    pub outside_home: FileId,
    /// The prelude's `Intention`, which the entity type of every goal extends.
    pub base_intention: Option<RecordId>,
    pub unit_tally: UnitTally,
    /// How many random draws stand at each site so far.
    pub draws: LayeredMap<String, u64>,
}

impl Tables {
    /// All but the program, which has yet to get its margins.
    pub fn freeze(&mut self) {
        self.settle_usual_units();
        self.sources.freeze();
        self.index.freeze();
        self.types.freeze();
        self.modules.freeze();
        self.items.freeze();
        self.records.freeze();
        self.enums.freeze();
        self.scopes.freeze();
        self.body_scopes.freeze();
        self.members.freeze();
        self.views.freeze();
        self.predictions.freeze();
        self.actors_in_bodies.freeze();
        self.enums_by_variant.freeze();
        self.orders_by_phrase.freeze();
        self.agents_by_state.freeze();
        self.items_by_name.iter_mut().for_each(LayeredMap::freeze);
        self.unit_tally.freeze();
        self.draws.freeze();
    }
}
