//! The `ease` command, tried as its users run it.

mod acl;
mod acmi;
mod battlecity;
mod check;
mod console;
mod cost;
mod data;
mod doc;
mod docs;
mod drive;
mod examples;
mod explain;
mod files;
mod fipa;
mod fmt;
mod folder;
mod formats;
mod geography;
mod growth;
mod header;
mod hosts;
mod hunt;
mod imazu;
mod libraries;
mod limits;
mod logs;
mod motions;
mod namesakes;
mod new;
#[cfg(unix)]
mod outputs;
mod plan;
mod recordings;
mod run;
mod saving;
mod series;
mod studio;
mod sweep;
mod teams;
#[cfg(unix)]
mod terminal;
mod test;
mod tracks;
mod watch;
mod why;
