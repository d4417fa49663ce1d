//! The outermost cut and its cells, spread over threads.
//!
//! Parts are joined in their own order, so the pairs come just as they do on one thread.

use super::Entry;
use super::cells::{BATCH, Cells, most_entries};
use super::plan::Plan;
use super::scan::{Scanner, Sink};
use super::walk::{Group, Job, Walker};
use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Each thread needs this many boxes to repay waking it.
const BOXES_PER_THREAD: usize = 4096;
/// The cells are dealt out in this many tasks a thread, so that none waits long for the last.
const TASKS_PER_THREAD: usize = 32;

/// The buffers of the threads.
#[derive(Debug, Default)]
pub(super) struct Crew {
    workers: Vec<Worker>,
    outputs: Vec<Mutex<Output>>,
}

#[derive(Debug, Default)]
struct Worker {
    walker: Walker,
    /// The cells of this worker's part of the boxes.
    cells: Cells,
    members: Vec<Entry>,
    entered: Option<usize>,
}

/// The pairs of one task.
#[derive(Debug, Default)]
struct Output {
    firsts: Vec<u32>,
    seconds: Vec<u32>,
    is_done: bool,
}

impl Crew {
    /// Finds the pairs, unless threads would not help: then it does nothing and returns `false`.
    pub(super) fn search<const W: usize>(
        &mut self,
        job: Job,
        ids: &[Entry],
        sink: &mut Sink,
    ) -> bool {
        let most_threads = ids.len() / BOXES_PER_THREAD;
        if most_threads < 2 || rayon::current_num_threads() < 2 || job.skips(ids) {
            return false;
        }
        self.workers.resize_with(rayon::current_num_threads().min(most_threads), Worker::default);
        let mut plan = self.workers[0].walker.plan::<W>(job, Group::root(ids), 0.0);
        if plan.cell_count() == 1 {
            return false;
        }
        while !self.fill::<W>(job, ids, &plan) {
            plan.coarsen();
        }
        self.sweep::<W>(job, ids, &plan, sink);
        true
    }

    fn fill<const W: usize>(&mut self, job: Job, ids: &[Entry], plan: &Plan) -> bool {
        let part_len = ids.len().div_ceil(self.workers.len()).next_multiple_of(BATCH);
        let limit = most_entries(ids.len(), plan);
        let fill = |index: usize, worker: &mut Worker| {
            let part = ids.chunks(part_len).nth(index).unwrap_or_default();
            worker.entered = worker.walker.fill::<W>(job, part, plan, limit, &mut worker.cells);
        };
        rayon::in_place_scope(|scope| {
            let (own, others) = self.workers.split_at_mut(1);
            for (index, worker) in (1..).zip(others) {
                scope.spawn(move |_| fill(index, worker));
            }
            fill(0, &mut own[0]);
        });
        let entered = |sum: usize, worker: &Worker| sum.checked_add(worker.entered?);
        self.workers.iter().try_fold(0, entered).is_some_and(|sum| sum <= limit)
    }

    fn sweep<const W: usize>(&mut self, job: Job, ids: &[Entry], plan: &Plan, sink: &mut Sink) {
        let cell_count = plan.cell_count();
        let tasks = cell_count.min(self.workers.len() * TASKS_PER_THREAD);
        self.outputs.resize_with(tasks, Mutex::default);
        self.outputs.iter().for_each(|output| lock(output).is_done = false);
        let (outputs, next_task) = (&self.outputs, AtomicUsize::new(0));
        let (parts, mut hands): (Vec<_>, Vec<_>) =
            self.workers.iter_mut().map(|w| (&w.cells, (&mut w.walker, &mut w.members))).unzip();

        let do_a_task = |(walker, members): &mut (&mut Walker, &mut Vec<Entry>)| {
            let task = next_task.fetch_add(1, Ordering::Relaxed);
            let Some(output) = outputs.get(task) else { return false };
            let output = &mut *lock(output);
            output.firsts.clear();
            output.seconds.clear();
            let mut keep = |firsts: &[u32], seconds: &[u32]| {
                output.firsts.extend_from_slice(firsts);
                output.seconds.extend_from_slice(seconds);
            };
            let mut scanner = Scanner::new(job.source, job.pairing, &mut keep);
            for cell in task * cell_count / tasks..(task + 1) * cell_count / tasks {
                members.clear();
                parts.iter().for_each(|part| part.collect(cell, members));
                walker.cell::<W>(job, Group::root(ids).child(members, 0), plan, &mut scanner);
            }
            scanner.flush();
            output.is_done = true;
            true
        };

        // Only this thread may call the sink. It does so between tasks, while the others work on.
        let mut delivered = 0;
        let mut deliver = || {
            while let Some(Ok(output)) = outputs.get(delivered).map(Mutex::try_lock)
                && output.is_done
            {
                sink(&output.firsts, &output.seconds);
                delivered += 1;
            }
        };
        rayon::in_place_scope(|scope| {
            let (own, others) = hands.split_at_mut(1);
            for hand in others {
                scope.spawn(|_| while do_a_task(hand) {});
            }
            while do_a_task(&mut own[0]) {
                deliver();
            }
        });
        deliver();
    }
}

/// A panic in a user's visitor spoils nothing that the next search does not overwrite.
fn lock(output: &Mutex<Output>) -> MutexGuard<'_, Output> {
    output.clear_poison();
    output.lock().unwrap_or_else(PoisonError::into_inner)
}
