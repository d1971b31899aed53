//! Slows password guessing down, for each guesser apart, so that nobody can lock the owner out.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::jobs::lock;

const FREE_GUESSES: u32 = 5;
const FIRST_WAIT: Duration = Duration::from_secs(15);
const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);
const FORGOTTEN_AFTER: Duration = Duration::from_secs(6 * 60 * 60);
const MOST_GUESSERS: usize = 10_000;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Guesser {
    Address(IpAddr),
    /// A browser that has logged in before. It has its own allowance, whoever shares its address.
    KnownBrowser(String),
}

impl Guesser {
    /// One IPv6 subscriber has a whole /64 to choose from.
    pub fn at(address: IpAddr) -> Self {
        Self::Address(match address {
            IpAddr::V4(_) => address,
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        })
    }
}

#[derive(Default)]
pub(super) struct Throttle(Mutex<HashMap<Guesser, Guesses>>);

struct Guesses {
    count: u32,
    last: Instant,
}

impl Throttle {
    /// Counts a guess before it is checked, so that guesses sent together are all counted, or says how long to wait.
    pub fn charge(&self, guesser: &Guesser, now: Instant) -> Result<(), Duration> {
        let mut guessers = lock(&self.0);
        if guessers.len() >= MOST_GUESSERS
            && !guessers.contains_key(guesser)
            && let Some(oldest) = guessers.iter().min_by_key(|(_, guesses)| guesses.last).map(|(key, _)| key.clone())
        {
            guessers.remove(&oldest);
        }
        let guesses = guessers.entry(guesser.clone()).or_insert(Guesses { count: 0, last: now });
        let quiet = now.saturating_duration_since(guesses.last);
        if quiet >= FORGOTTEN_AFTER {
            guesses.count = 0;
        }
        let wait = wait_after(guesses.count).saturating_sub(quiet);
        if !wait.is_zero() {
            return Err(Duration::from_secs(wait.as_secs() + u64::from(wait.subsec_nanos() > 0)));
        }
        *guesses = Guesses { count: guesses.count + 1, last: now };
        Ok(())
    }

    pub fn forgive(&self, guesser: &Guesser) {
        lock(&self.0).remove(guesser);
    }
}

fn wait_after(guesses: u32) -> Duration {
    match guesses.checked_sub(FREE_GUESSES) {
        None => Duration::ZERO,
        Some(extra) => FIRST_WAIT.saturating_mul(2u32.saturating_pow(extra)).min(LONGEST_WAIT),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guesser(address: &str) -> Guesser {
        Guesser::at(address.parse().unwrap())
    }

    #[test]
    fn the_wait_doubles_up_to_a_quarter_of_an_hour() {
        let (throttle, guesser, mut now) = (Throttle::default(), guesser("192.0.2.1"), Instant::now());
        for _ in 0..FREE_GUESSES {
            assert_eq!(throttle.charge(&guesser, now), Ok(()));
        }
        for seconds in [15, 30, 60, 120, 240, 480, 900, 900] {
            let wait = Duration::from_secs(seconds);
            assert_eq!(throttle.charge(&guesser, now), Err(wait));
            now += wait;
            assert_eq!(throttle.charge(&guesser, now), Ok(()));
        }
        now += FORGOTTEN_AFTER;
        assert_eq!((throttle.charge(&guesser, now), throttle.charge(&guesser, now)), (Ok(()), Ok(())));
    }

    #[test]
    fn an_ipv6_subnet_is_one_guesser() {
        assert_eq!(guesser("2001:db8::1"), guesser("2001:db8::ffff"));
        assert_ne!(guesser("2001:db8::1"), guesser("2001:db8:0:1::1"));
    }

    #[test]
    fn memory_is_bounded() {
        let throttle = Throttle::default();
        for number in 0..MOST_GUESSERS + 5 {
            throttle.charge(&Guesser::KnownBrowser(number.to_string()), Instant::now()).unwrap();
        }
        assert_eq!(throttle.0.lock().unwrap().len(), MOST_GUESSERS);
    }
}
