//! This checkout against the latest release, by the script that compares commits.

use std::path::Path;
use std::process::Command;

use crate::{Options, Result};

const RELEASE: &str = "415111e";

pub fn table(options: &Options) -> Result<()> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../compare/run");
    if options.wants(&["Release"])
        && !options.alone
        && !Command::new(script).arg(RELEASE).status()?.success()
    {
        eprintln!("skipped the comparison with {RELEASE}");
    }
    Ok(())
}
