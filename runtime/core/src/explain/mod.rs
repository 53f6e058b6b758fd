//! Why a decision went as it did. It is worked out within the tick, and only when asked for.

mod agents;
mod cells;
mod choices;
mod leaving;
mod motions;
mod parts;
mod plans;
mod question;
mod workings;
