//! Times several tasks against each other.

use std::time::Instant;

use combat_analyzer::headless::Error;
use serde_json::Value;

const PASSES: usize = 9;

pub type Task<'a> = Box<dyn Fn() -> Result<Value, Error> + 'a>;

#[derive(Clone)]
pub struct Timed {
    pub seconds: f64,
    pub result: Value,
}

/// Each task's best time. They take turns, so that a busy moment on the machine does not fall on one of them alone.
pub fn fastest(tasks: &[Task<'_>]) -> Result<Vec<Timed>, Error> {
    let mut best = vec![Timed { seconds: f64::INFINITY, result: Value::Null }; tasks.len()];
    for _ in 0..PASSES {
        for (task, best) in tasks.iter().zip(&mut best) {
            let start = Instant::now();
            let result = task()?;
            *best = Timed { seconds: start.elapsed().as_secs_f64().min(best.seconds), result };
        }
    }
    Ok(best)
}
