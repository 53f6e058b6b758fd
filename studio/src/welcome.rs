//! The studio of a folder that has no one program: it offers those that are there, and templates.

use crate::build::folder;
use crate::program_files::ProgramFiles;
use crate::protocol::{Answer, Request, Welcome};
use crate::runner::{Origin, Runner, ToRunner};
use ease_core::{Limits, Program, reason};
use ease_run::past::Timeline;
use ease_run::{Error, Run, files};
use ease_simulator::Options;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;

const MAIN: &str = "main.actor";

const TEMPLATES: [(&str, &str); 3] = [
    ("A ship", include_str!("templates/ship.actor")),
    ("An aircraft", include_str!("templates/aircraft.actor")),
    ("A crowd", include_str!("templates/crowd.actor")),
];

/// The root file of a folder's project: its `main.actor`, or else its only file with a scenario.
pub fn project_in(folder: &Path) -> Option<PathBuf> {
    let only = || {
        <[String; 1]>::try_from(folder::programs(&folder.join(".")))
            .ok()
            .map(|[name]| folder.join(name))
    };
    Some(folder.join(MAIN)).filter(|it| it.exists()).or_else(only)
}

pub struct Lobby {
    pub folder: PathBuf,
    pub options: Options,
    pub limits: Limits,
}

impl Lobby {
    /// Answers the page until it has chosen.
    pub fn attend(&self, inbox: &Receiver<ToRunner>) -> Option<Runner> {
        inbox.iter().find_map(|message| {
            let ToRunner::Page(request, reply) = message else { return None };
            let (answer, runner) = match request {
                Request::Welcome => (Ok(Answer::Welcome(Some(self.welcome()))), None),
                Request::Open { name } => match self.open(&name) {
                    Ok(mut runner) => (Ok(Answer::Status(runner.status())), Some(runner)),
                    Err(error) => (Err(error), None),
                },
                _ => (Err(Error::refused("no program has been chosen yet")), None),
            };
            _ = reply.send(answer);
            runner
        })
    }

    fn welcome(&self) -> Welcome {
        let about = |text: &str| {
            text.lines().next().unwrap_or_default().trim_start_matches("// ").to_owned()
        };
        Welcome {
            folder: std::path::absolute(self.folder.join("."))
                .unwrap_or_default()
                .display()
                .to_string(),
            templates: TEMPLATES
                .iter()
                .map(|(name, text)| ((*name).to_owned(), about(text)))
                .collect(),
            programs: folder::programs(&self.folder.join(".")),
        }
    }

    fn open(&self, name: &str) -> Result<Runner, Error> {
        let root = match TEMPLATES.iter().find(|it| it.0 == name) {
            Some((_, text)) => {
                let root = self.folder.join(MAIN);
                let written = std::fs::File::create_new(&root)
                    .and_then(|mut it| it.write_all(text.as_bytes()));
                written.map_err(|error| {
                    Error::refused(format!("cannot write `{MAIN}`: {}", reason(&error)))
                })?;
                root
            }
            None if self.welcome().programs.iter().any(|it| it == name) => self.folder.join(name),
            None => return Err(Error::refused("there is no such template or program")),
        };
        let program = Program::from_checked(files::check(&root, self.limits)?.0.into())?;
        let first = program
            .checked()
            .scenarios()
            .first()
            .map(|&it| program.ir().scenarios[it].name.clone());
        let run = Run::scenario(&program, &first.unwrap_or_default(), &self.options)?;
        Ok(Runner::new(
            Origin::Scenario,
            Timeline::of(run),
            ProgramFiles::on_disk(&root, &program)?,
        ))
    }
}
