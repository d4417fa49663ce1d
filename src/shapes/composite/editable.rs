//! Shared data that a world can lend out to be changed in place, and still get back as it was.
//!
//! A world must keep the old shape until the new one proves valid. But a second reference would make each change copy
//! the data. So the world's reference is put where the change can reach it: the change drops it, works in place, notes
//! how to undo itself, and hands a new reference back. That takes a lock, which only `std` has.

use alloc::sync::Arc;
use core::fmt;
use core::ops::{Deref, DerefMut};
#[cfg(feature = "std")]
use {alloc::sync::Weak, alloc::vec::Vec, std::sync::Mutex};

pub(crate) trait Reversible: Sized {
    type Undo: Send;

    #[cfg_attr(not(feature = "std"), expect(dead_code))]
    fn undo(data: &mut Arc<Self>, undo: Self::Undo);
}

/// An `Arc` that knows of the loan that it is on. A change through `DerefMut` copies the data as usual.
pub(crate) struct Editable<T: Reversible> {
    data: Arc<T>,
    #[cfg(feature = "std")]
    loan: Weak<Mutex<Loan<T>>>,
}

#[cfg(feature = "std")]
struct Loan<T: Reversible> {
    data: Option<Arc<T>>,
    undos: Vec<T::Undo>,
}

impl<T: Reversible> Editable<T> {
    pub fn new(data: Arc<T>) -> Self {
        Self {
            data,
            #[cfg(feature = "std")]
            loan: Weak::new(),
        }
    }

    /// Makes a `change`. If the data is on loan, `undo` is first asked how to undo that, and told whether it is the
    /// first change.
    #[cfg_attr(not(feature = "std"), expect(unused_variables))]
    pub fn change<R>(
        &mut self,
        undo: impl FnOnce(&T, bool) -> Option<T::Undo>,
        change: impl FnOnce(&mut Arc<T>) -> R,
    ) -> R {
        #[cfg(feature = "std")]
        if let Some(loan) = self.loan.upgrade()
            && let Ok(mut loan) = loan.lock()
            && Arc::strong_count(&self.data) == 2
            && loan.data.take_if(|lent| Arc::ptr_eq(lent, &self.data)).is_some()
        {
            let undo = undo(&self.data, loan.undos.is_empty());
            loan.undos.extend(undo);
            let result = change(&mut self.data);
            loan.data = Some(Arc::clone(&self.data));
            return result;
        }
        change(&mut self.data)
    }

    /// Starts a loan, which lasts as long as the function that this returns. That gives the data as it is now.
    #[cfg(feature = "std")]
    pub fn lend(&mut self) -> impl FnOnce() -> Option<Self> + use<T> {
        let loan =
            Arc::new(Mutex::new(Loan { data: Some(Arc::clone(&self.data)), undos: Vec::new() }));
        self.loan = Arc::downgrade(&loan);
        move || {
            let mut loan = loan.lock().ok()?;
            let mut data = loan.data.take()?;
            loan.undos.drain(..).rev().for_each(|undo| T::undo(&mut data, undo));
            Some(Self::new(data))
        }
    }
}

impl<T: Reversible> Clone for Editable<T> {
    fn clone(&self) -> Self {
        Self::new(Arc::clone(&self.data))
    }
}

impl<T: Reversible> Deref for Editable<T> {
    type Target = Arc<T>;

    #[inline(always)]
    fn deref(&self) -> &Arc<T> {
        &self.data
    }
}

impl<T: Reversible> DerefMut for Editable<T> {
    fn deref_mut(&mut self) -> &mut Arc<T> {
        &mut self.data
    }
}

impl<T: Reversible + fmt::Debug> fmt::Debug for Editable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.data.fmt(f)
    }
}
