//! The rows of the Markdown table.

pub(crate) const HEAD: &str = "\
| Work | Count | carom, ns each | Peers, ns each | Ratio | Target |
| --- | ---: | --- | --- | ---: | ---: |";

#[derive(Debug)]
pub(crate) struct Timing {
    pub name: String,
    pub is_carom: bool,
    pub seconds: f64,
}

#[derive(Debug)]
pub(crate) struct Row {
    pub name: String,
    pub items: usize,
    pub target: Option<f64>,
    pub timings: Vec<Timing>,
}

impl Row {
    /// How many times as fast as the fastest peer carom is, if both ran.
    pub fn ratio(&self) -> Option<f64> {
        Some(self.side(false).first()?.seconds / self.side(true).first()?.seconds)
    }

    pub fn misses_target(&self) -> bool {
        self.ratio().zip(self.target).is_some_and(|(ratio, target)| ratio < target)
    }

    pub fn markdown(&self, count: u64) -> String {
        let (name, carom, peers) = (&self.name, self.times(true), self.times(false));
        let ratio = self.ratio().map_or(String::new(), |ratio| format!("{ratio:.2}×"));
        let target = self.target.map_or(String::new(), |target| format!("{target}×"));
        let missed = if self.misses_target() { " (missed)" } else { "" };
        format!("| {name} | {count} | {carom} | {peers} | {ratio} | {target}{missed} |")
    }

    /// carom's contestants or the peers, fastest first.
    fn side(&self, is_carom: bool) -> Vec<&Timing> {
        let mut side: Vec<_> = self.timings.iter().filter(|t| t.is_carom == is_carom).collect();
        side.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        side
    }

    fn times(&self, is_carom: bool) -> String {
        let time = |timing: &Timing| {
            let nanoseconds = timing.seconds * 1e9 / self.items as f64;
            let decimals = usize::from(nanoseconds < 100.0);
            format!("{} {nanoseconds:.decimals$}", timing.name)
        };
        self.side(is_carom).into_iter().map(time).collect::<Vec<_>>().join(", ")
    }
}

pub(crate) fn summary(rows: &[Row]) -> String {
    let judged = rows.iter().filter(|row| row.target.is_some() && row.ratio().is_some()).count();
    let missed = rows.iter().filter(|row| row.misses_target()).count();
    format!("{} of {judged} targets met.", judged - missed)
}
