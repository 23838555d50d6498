//! Recording what operators on expressions do.
//!
//! Each thread has one graph, shared by its live recordings and emptied when the last of them
//! ends. An expression is only a position in it, which is why it is `Copy` and has no lifetime.

mod arithmetic;
mod array;
mod convert;
mod expr;
mod index;
mod matrix;

use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering};

use credible_math::Shape;

pub use convert::Number;
pub use expr::Expr;
pub use index::Index;

use crate::GraphError;
use crate::ir::{Graph, Op};

/// The most elements that one array may have.
pub const MAX_ELEMENTS: usize = 1 << 30;

/// The most elements of an array that depends on an input, which takes eight lanes for each.
pub const MAX_VARYING_ELEMENTS: usize = MAX_ELEMENTS / credible_math::LANES;

struct Tape {
    graph: Graph,
    faults: Vec<GraphError>,
    /// Tells this tape's expressions from those of earlier tapes and of other threads.
    generation: u32,
    recordings: usize,
}

impl Tape {
    fn new() -> Self {
        static GENERATIONS: AtomicU32 = AtomicU32::new(0);
        Self {
            graph: Graph::default(),
            faults: Vec::new(),
            generation: GENERATIONS.fetch_add(1, Ordering::Relaxed),
            recordings: 0,
        }
    }
}

thread_local! {
    static TAPE: RefCell<Tape> = RefCell::new(Tape::new());
}

/// Reads this thread's graph.
pub(crate) fn with_graph<R>(read: impl FnOnce(&Graph) -> R) -> R {
    TAPE.with_borrow(|tape| read(&tape.graph))
}

/// Keeps this thread's expressions alive, and makes inputs.
#[derive(Debug)]
pub struct Recording {
    thread_bound: PhantomData<*const ()>,
}

impl Recording {
    /// Starts a recording. Several may be live at once.
    pub fn start() -> Self {
        TAPE.with_borrow_mut(|tape| tape.recordings += 1);
        Self {
            thread_bound: PhantomData,
        }
    }

    /// A new array of finite numbers, to be supplied at each evaluation.
    pub fn input(&self, shape: Shape) -> Expr {
        Expr::record(Op::Input(0), &[], shape)
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        // At the end of a thread the tape may be gone already, and with it all there is to free.
        let _ = TAPE.try_with(|tape| {
            let mut tape = tape.borrow_mut();
            tape.recordings -= 1;
            if tape.recordings == 0 {
                *tape = Tape::new();
            }
        });
    }
}
