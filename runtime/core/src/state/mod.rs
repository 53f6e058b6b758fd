//! All that an actor or a model keeps between ticks, as plain data.

pub(crate) mod bindings;
pub(crate) mod changes;
pub(crate) mod clock;
pub(crate) mod direction;
pub(crate) mod instance;
pub(crate) mod kept;
pub(crate) mod leaving;
pub(crate) mod message;
pub(crate) mod motion;
mod namesakes;
pub(crate) mod node;
pub(crate) mod outbox;
pub(crate) mod post;
pub(crate) mod profile;
pub(crate) mod rounds;
pub(crate) mod tree;
pub(crate) mod usage;
