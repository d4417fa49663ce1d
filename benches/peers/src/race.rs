//! Timing: contestants take turns, each keeps its best round, and their counts must agree.

use crate::report::{self, Row, Timing};
use crate::scenes::Random;
use crate::{Options, chart};
use carom::SimdLevel;
use std::hint::black_box;
use std::time::Instant;

const LEAST_ROUNDS: usize = 3;

/// One run of the program.
#[derive(Debug)]
pub struct Bench {
    options: Options,
    rows: Vec<Row>,
    faults: Vec<String>,
}

impl Bench {
    /// Applies the options and prints the head of the table.
    pub fn start(options: Options) -> Result<Self, String> {
        if let Some(level) = options.simd {
            SimdLevel::set_limit(level);
            if SimdLevel::current() != level {
                return Err(format!("this processor does not have {level:?}"));
            }
        }
        // Only `Race::threads` may use more than one.
        #[cfg(feature = "parallel")]
        (rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global())
            .map_err(|error| error.to_string())?;
        if !options.list {
            println!("SIMD level: {:?}\n\n{}", SimdLevel::current(), report::HEAD);
        }
        Ok(Self { options, rows: Vec::new(), faults: Vec::new() })
    }

    /// The source of a scene's random numbers, which `--seed` changes.
    pub fn random(&self) -> Random {
        Random::new(self.options.seed)
    }

    /// Begins the row called `name`, such as `pairs/3d/uniform/10k`, unless it is filtered out.
    pub fn race(&mut self, name: impl Into<String>) -> Option<Race<'_>> {
        let name = name.into();
        if !self.options.selects(&name) {
            return None;
        }
        if self.options.list {
            println!("{name}");
            return None;
        }
        let row = Row { name, items: 1, target: None, timings: Vec::new() };
        Some(Race { bench: self, row, tolerance: 0.0, rounds: Vec::new() })
    }

    /// Prints the summary and writes the chart. It fails if any row did.
    pub fn finish(self) -> Result<(), String> {
        if self.options.list {
            return Ok(());
        }
        println!("\n{}", report::summary(&self.rows));
        if let Some(path) = &self.options.svg {
            std::fs::write(path, chart::svg(&self.rows))
                .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
        match (self.faults.is_empty(), self.rows.is_empty()) {
            (false, _) => Err(self.faults.join("\n")),
            (true, true) => Err("no row matches; --list names them".into()),
            (true, false) => Ok(()),
        }
    }
}

/// Each has a core to itself, since some schedulers keep short bursts of work on one.
#[cfg(feature = "parallel")]
pub fn two_threads() -> rayon::ThreadPool {
    let cores = core_affinity::get_core_ids().unwrap_or_default();
    let pin =
        move |thread: usize| _ = cores.get(thread).copied().map(core_affinity::set_for_current);
    rayon::ThreadPoolBuilder::new().num_threads(2).start_handler(pin).build().expect("two threads")
}

/// One row of the table. A contestant does one round of the work and returns a count of what it
/// found. The ratio is the fastest peer's time over the time of carom's fastest contestant.
#[must_use = "call `run`"]
pub struct Race<'a> {
    bench: &'a mut Bench,
    row: Row,
    tolerance: f64,
    rounds: Vec<Box<dyn FnMut() -> (f64, u64) + 'a>>,
}

impl<'a> Race<'a> {
    /// The source of a scene's random numbers, which `--seed` changes.
    pub fn random(&self) -> Random {
        self.bench.random()
    }

    /// The ratio to reach.
    pub fn target(mut self, ratio: f64) -> Self {
        self.row.target = Some(ratio);
        self
    }

    /// How many boxes, rays or queries a round has. Times are shown for one.
    pub fn items(mut self, count: usize) -> Self {
        self.row.items = count;
        self
    }

    /// The share by which counts may differ, for work where rounding decides near misses.
    pub fn tolerance(mut self, share: f64) -> Self {
        self.tolerance = share;
        self
    }

    /// Adds one of carom's ways to do the work.
    pub fn carom(self, name: &str, mut work: impl FnMut() -> u64 + 'a) -> Self {
        self.enter(name, true, || (), move |()| work())
    }

    /// Adds a peer.
    pub fn peer(self, name: &str, mut work: impl FnMut() -> u64 + 'a) -> Self {
        self.enter(name, false, || (), move |()| work())
    }

    /// Like `carom`, with an untimed `prepare` before each round.
    pub fn carom_with<S>(
        self,
        name: &str,
        prepare: impl FnMut() -> S + 'a,
        work: impl FnMut(&mut S) -> u64 + 'a,
    ) -> Self {
        self.enter(name, true, prepare, work)
    }

    /// Like `peer`, with an untimed `prepare` before each round.
    pub fn peer_with<S>(
        self,
        name: &str,
        prepare: impl FnMut() -> S + 'a,
        work: impl FnMut(&mut S) -> u64 + 'a,
    ) -> Self {
        self.enter(name, false, prepare, work)
    }

    /// Races carom on two threads against itself on one. `contestant` is called once for each.
    #[cfg(feature = "parallel")]
    pub fn threads<W: FnMut() -> u64 + Send + 'a>(self, mut contestant: impl FnMut() -> W) -> Self {
        let pool = two_threads();
        let mut shared = contestant();
        self.carom("2 threads", move || pool.install(&mut shared)).peer("1 thread", contestant())
    }

    fn enter<S>(
        mut self,
        name: &str,
        is_carom: bool,
        mut prepare: impl FnMut() -> S + 'a,
        mut work: impl FnMut(&mut S) -> u64 + 'a,
    ) -> Self {
        if name.contains(&self.bench.options.only) {
            self.row.timings.push(Timing { name: name.into(), is_carom, seconds: f64::INFINITY });
            self.rounds.push(Box::new(move || {
                let mut state = prepare();
                let start = Instant::now();
                let count = black_box(work(black_box(&mut state)));
                (start.elapsed().as_secs_f64(), count)
            }));
        }
        self
    }

    /// Runs the rounds and prints the row.
    pub fn run(mut self) {
        let start = Instant::now();
        let mut counts = vec![0; self.rounds.len()];
        let mut done = 0;
        while done < LEAST_ROUNDS || start.elapsed().as_secs_f64() < self.bench.options.seconds {
            for (index, round) in self.rounds.iter_mut().enumerate() {
                let (seconds, count) = round();
                let best = &mut self.row.timings[index].seconds;
                (*best, counts[index]) = (best.min(seconds), count);
            }
            let agrees =
                |count: &u64| count.abs_diff(counts[0]) as f64 <= self.tolerance * counts[0] as f64;
            if !counts.iter().all(agrees) {
                let names = self.row.timings.iter().map(|timing| &timing.name);
                let found: Vec<_> = names.zip(&counts).collect();
                return self
                    .bench
                    .faults
                    .push(format!("{}: counts differ: {found:?}", self.row.name));
            }
            done += 1;
        }
        if let Some(&count) = counts.first() {
            println!("{}", self.row.markdown(count));
            self.bench.rows.push(self.row);
        }
    }

    /// Gives the row up, and makes the program fail at its end.
    pub fn fail(self, reason: &str) {
        self.bench.faults.push(format!("{}: {reason}", self.row.name));
    }
}
