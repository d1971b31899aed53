//! Seeded mutation tests of everything that reads outside input. No input may make a reader panic, hang or take much
//! memory, and whatever a reader accepts must work.
//!
//! An input is a sound one with a list of mutations, each grown from one number, so that a failure shrinks to the few
//! that matter. `PROPTEST_CASES` runs more inputs, and `PROPTEST_RNG_SEED` other ones.

mod damage;
mod edits;
mod files;
mod scenarios;
mod streams;
mod values;

use std::fmt;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use proptest::prelude::{Strategy, any};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

type Random = rand_xoshiro::SplitMix64;

const MOST_BYTES: u64 = 256 << 20;
/// Far beyond any input's time on a busy machine, so that only a hang reaches it.
const DEADLINE: Duration = Duration::from_secs(300);

/// Shows an input as it would be typed, so that it can be kept as a test.
struct Input(Vec<u8>);

impl fmt::Debug for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match std::str::from_utf8(&self.0) {
            Ok(text) => out.write_str(text),
            Err(_) => write!(out, "b\"{}\"", self.0.escape_ascii()),
        }
    }
}

/// Checks inputs that `grow` makes from one source of chance for the sound input and one for each mutation.
fn fuzz(cases: u32, most_mutations: usize, grow: fn(Random, Vec<Random>) -> Vec<u8>, check: fn(&[u8])) {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    let random = || any::<u64>().no_shrink().prop_map(Random::seed_from_u64);
    let inputs = (random(), proptest::collection::vec(random(), 0..=most_mutations));
    let inputs = inputs.prop_map(|(sound, mutations)| Input(grow(sound, mutations)));
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        within_bounds(input.0, check);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

fn within_bounds(input: Vec<u8>, check: fn(&[u8])) {
    let (sender, receiver) = channel();
    let worker = std::thread::spawn(move || sender.send(allocation_counter::measure(|| check(&input)).bytes_max));
    match receiver.recv_timeout(DEADLINE) {
        Ok(bytes) => assert!(bytes <= MOST_BYTES, "it took {bytes} bytes"),
        Err(RecvTimeoutError::Timeout) => panic!("it hangs"),
        Err(RecvTimeoutError::Disconnected) => std::panic::resume_unwind(worker.join().unwrap_err()),
    }
}

fn pick<T: Clone>(random: &mut Random, among: &[T]) -> T {
    among.choose(random).unwrap().clone()
}
