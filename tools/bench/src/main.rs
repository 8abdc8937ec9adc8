//! Pliant side by side with its peers. `docs/benchmarks.md` explains the method.
#![cfg_attr(
    not(feature = "bindings"),
    allow(dead_code, reason = "some helpers serve the peers alone")
)]

#[cfg(feature = "bindings")]
mod bindings;
mod blowups;
mod catalog;
mod cliffs;
mod frames;
#[cfg(feature = "peers")]
mod native;
mod ours;
mod papers;
#[cfg(feature = "peers")]
mod parry;
mod process;
mod python;
mod recorded;
mod replay;
mod shapes;
mod solvers;
mod steps;
#[cfg(feature = "peers")]
mod surgery;
mod survey;
mod targets;
#[cfg(feature = "peers")]
mod textbook;
mod timing;
#[cfg(feature = "bindings")]
mod volumes;
mod workload;

use std::cell::OnceCell;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Times Pliant and its peers on the same moving frames, checks that their answers agree, and
/// prints Markdown tables.
#[derive(Parser)]
struct Options {
    /// The tables to print [default: all]
    tables: Vec<Table>,
    /// Only the rows whose job or scene contains this text
    #[arg(long, default_value = "")]
    only: String,
    /// The thread counts to compare at
    #[arg(long, value_delimiter = ',', default_value = "1,2")]
    threads: Vec<usize>,
    /// How often each frame is timed; the fastest time counts
    #[arg(long, default_value_t = 3)]
    passes: usize,
    /// Times Pliant alone, as for a profiler
    #[arg(long)]
    alone: bool,
    /// Saves the plots of the papers' experiments in this folder
    #[arg(long, value_name = "FOLDER")]
    plots: Option<PathBuf>,
    /// A Python that has the peers [default: $PLIANT_PYTHON, or python3]
    #[arg(long, hide_default_value = true)]
    #[arg(default_value_os_t = std::env::var_os("PLIANT_PYTHON").unwrap_or("python3".into()).into())]
    python: PathBuf,
    /// The folder of real meshes, whose rows are skipped without it
    #[arg(skip = pliant_io::test_data())]
    data: Option<PathBuf>,
    #[arg(skip)]
    workloads: OnceCell<Vec<catalog::Workload>>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, ValueEnum)]
enum Table {
    /// The tables from here to `profile`, which have targets
    Targets,
    /// Contacts, intersections and swept boxes against parry3d, Embree and CGAL
    #[cfg(feature = "peers")]
    Peers,
    /// Impacts and proximities against the IPC Toolkit
    Ipctk,
    /// Penetration depths against contacts alone, and against parry3d's closest points
    #[cfg(feature = "peers")]
    Depth,
    /// Rays, nearest points and points in tets against Embree, parry3d, FCPW, Warp and libigl
    #[cfg(feature = "peers")]
    Picking,
    /// Queries against plainer ones, and kept candidates against a search
    Costs,
    /// Adding a solid, and more, against the latest release
    Release,
    /// Pliant's time in whole steps of the simulator's solvers
    Whole,
    /// Two threads against one, and the serial share
    Threads,
    /// Time and memory up to five million elements, and among static bodies
    Scaling,
    /// Many bodies, worlds and placements against the same without
    Bodies,
    /// Each stage's share of a frame, and the memory per element
    Profile,
    /// Recorded runs of the simulator, on every strategy
    Replay,
    /// Contacts of the recorded surgery against parry3d, with the times of depths and impacts
    #[cfg(feature = "peers")]
    Surgery,
    /// Awkward scenes and frames against plain ones
    Cliffs,
    /// How soon a query ends when it is cancelled, or its mesh has collapsed
    Blowups,
    /// Every query on every scene of the simulator, and on degenerate forms of those
    Survey,
    /// The four strategies, and the experiments of their papers
    Papers,
    /// Impacts of a sheet that shears in its own plane against a waving one
    Sheets,
    /// How many pairs each stage of the impacts query lets through
    Stages,
    /// Penetrations, clearances and the like against what they stand in for
    Solvers,
    /// Layered depth images against parry3d's rays, and on the GPU
    #[cfg(feature = "bindings")]
    Volumes,
    /// A frame through the C ABI and Bevy against one through Rust
    #[cfg(feature = "bindings")]
    Bindings,
}

impl Options {
    fn wants(&self, names: &[&str]) -> bool {
        names.join(" ").contains(&self.only)
    }

    /// They are loaded once, as recording takes a while.
    fn workloads(&self) -> Result<&[catalog::Workload]> {
        if let Some(all) = self.workloads.get() {
            return Ok(all);
        }
        let all = catalog::load(self)?;
        Ok(self.workloads.get_or_init(|| all))
    }
}

fn run(options: &Options) -> Result<()> {
    for &table in Table::value_variants() {
        let as_target = table <= Table::Profile && options.tables.contains(&Table::Targets);
        if options.tables.is_empty() || options.tables.contains(&table) || as_target {
            match table {
                Table::Targets => continue,
                #[cfg(feature = "peers")]
                Table::Peers => targets::peers::table(options)?,
                Table::Ipctk => targets::ipctk::table(options)?,
                Table::Threads => targets::threads::table(options)?,
                Table::Scaling => targets::scaling::table(options)?,
                Table::Bodies => targets::bodies::table(options)?,
                Table::Profile => targets::profile::table(options)?,
                Table::Replay => replay::table(options)?,
                #[cfg(feature = "peers")]
                Table::Surgery => surgery::table(options)?,
                Table::Cliffs => {
                    cliffs::table(options)?;
                    println!();
                    frames::table(options)?;
                }
                Table::Blowups => blowups::table(options)?,
                Table::Survey => survey::table(options)?,
                Table::Papers => papers::tables(options)?,
                Table::Sheets => steps::sheets(options)?,
                Table::Solvers => solvers::table(options)?,
                Table::Stages => steps::stages(options)?,
                #[cfg(feature = "peers")]
                Table::Depth => targets::depth::table(options)?,
                #[cfg(feature = "peers")]
                Table::Picking => targets::picking::table(options)?,
                Table::Costs => targets::costs::table(options)?,
                Table::Release => targets::release::table(options)?,
                Table::Whole => targets::whole::table(options)?,
                #[cfg(feature = "bindings")]
                Table::Volumes => volumes::table(options)?,
                #[cfg(feature = "bindings")]
                Table::Bindings => bindings::table(options)?,
            }
            println!();
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
