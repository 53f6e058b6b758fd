//! `ease studio`

use crate::outcome::{Status, Stop};
use crate::replay::unplayable;
use crate::{Settings, output, source};
use ease_run::Error;
use ease_run::recording::{Player, Problem};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Studio {
    /// The `.actor` file, a recording, or a project's folder [default: this folder]
    file: Option<PathBuf>,
    /// A scenario's name, or a call such as 'Crossing(offset: 1 km)' [default: the first]
    scenario: Option<String>,
    #[command(flatten)]
    settings: Settings,
    /// How many threads to use; the results stay the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    address: Address,
}

#[derive(clap::Args)]
pub struct Address {
    /// Serve the studio on this port; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub port: u16,
    /// Do not open the studio in the browser
    #[arg(long)]
    no_open: bool,
}

impl Address {
    pub fn open(&self, address: &str) {
        if !self.no_open && !ease_studio::open_browser(address) {
            output::remark("no browser would start; open that address in one\n");
        }
    }
}

impl Studio {
    pub fn execute(self) -> Result<Status, Stop> {
        let given = self.file.clone().unwrap_or_default();
        let is_folder = self.file.is_none() || given.is_dir();
        let (studio, warnings) = match is_folder.then(|| ease_studio::project_in(&given)) {
            Some(Some(root)) => self.open_source(&root)?,
            Some(None) if self.scenario.is_some() => {
                return Err(Stop::refused("name the `.actor` file that has that scenario"));
            }
            Some(None) => (
                ease_studio::Studio::of_folder(
                    &given,
                    self.options(),
                    source::LIMITS.get().copied().unwrap_or_default(),
                ),
                String::new(),
            ),
            None => match Player::open(&given) {
                Ok(player) => (self.open_recording(&given, player)?, String::new()),
                Err(Error::Recording(Problem::Foreign)) => self.open_source(&given)?,
                Err(error) => return Err(Stop::unreadable(given.display(), error)),
            },
        };
        let address = studio.listen(self.address.port)?;
        output::print(&format!("{address}\n"))?;
        self.address.open(&address);
        output::remark(&warnings);
        studio.attend();
        Ok(Status::Success)
    }

    fn options(&self) -> ease_simulator::Options {
        self.settings.options(self.threads.map_or(0, usize::from))
    }

    /// The warnings wait, so that the address is the first line at a terminal too.
    fn open_source(&self, file: &Path) -> Result<(ease_studio::Studio, String), Stop> {
        let mut warnings = String::new();
        let program = source::compile_remarking(source::check(file)?, &mut warnings)
            .inspect_err(|_| output::remark(&warnings))?;
        let run = source::scenario(&program, self.scenario.as_deref(), &self.options())?;
        Ok((ease_studio::Studio::of_scenario(run, file)?, warnings))
    }

    fn open_recording(&self, file: &Path, player: Player) -> Result<ease_studio::Studio, Stop> {
        if self.scenario.is_some() || self.settings.seed != 0 || self.settings.budget.is_some() {
            return Err(Stop::refused("a recording brings its own scenario, seed and budget"));
        }
        crate::replay::refuse_limits()?;
        ease_studio::Studio::of_recording(player).map_err(|error| unplayable(file, error))
    }
}
