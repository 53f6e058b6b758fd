//! The language server of ease (internal).
//!
//! `editor` answers questions about texts, in byte offsets. Only `protocol` knows LSP.

mod editor;
mod protocol;

pub use lsp_server::{Connection, Message, Notification, Request};
pub use protocol::serve;

use std::error::Error;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

/// What the server needs from the machine.
pub struct Options {
    /// The `ease` command, which runs scenarios.
    pub program: PathBuf,
    /// Where the files of `std` are written, so that an editor can open them.
    pub cache: PathBuf,
}

/// Each file under a folder that changes if the name at an offset of a file gets a new one, with
/// its text as it is and as it would be. It is an error if the programs would not mean the same.
pub fn renamed(
    folder: &Path,
    (file, offset): (&Path, usize),
    new: &str,
) -> Result<Vec<(PathBuf, String, String)>, String> {
    // The files of `std` are only named, so they need no real place.
    let workspace = editor::Workspace::new(vec![folder.to_owned()], Path::new(""));
    let view = workspace.view(&workspace.files.origin(file))?;
    let places = editor::rename::rename(&workspace, &view, offset, new)?;
    let drafts = editor::rename::drafts(&places, new);
    let change = |it: &std::rc::Rc<editor::Source>| {
        let old = workspace.source(&it.origin)?.text.clone();
        Ok((it.origin.path().ok_or("it has no file")?.to_owned(), old, it.text.clone()))
    };
    drafts.iter().map(change).collect()
}

/// Serves an editor on standard input and output. Gives whether it asked to shut down at the end.
pub fn serve_stdio() -> Result<bool, Box<dyn Error>> {
    let cache = dirs::cache_dir().ok_or("there is no home folder to keep a copy of `std` in")?;
    let cache = cache.join("ease").join(env!("CARGO_PKG_VERSION"));
    let options = Options { program: std::env::current_exe()?, cache };
    serve_streams(BufReader::new(io::stdin()), io::stdout(), options)
}

/// Like [`serve_stdio`], on any pair of streams.
pub fn serve_streams(
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
    options: Options,
) -> Result<bool, Box<dyn Error>> {
    let (connection, writer) = protocol::transport::connect(input, output);
    let was_shut_down = serve(connection, options)?;
    writer.join().map_err(|_| "the thread that writes to the editor has failed")??;
    Ok(was_shut_down)
}
