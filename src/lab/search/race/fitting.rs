//! The smallest change among many dials. Most candidates are far larger than that, so a race among them finds one
//! that works and stops there. Here each dial is first moved alone, and the fewest steps that should add up to the goal
//! are then played, each of which also sharpens the trend.

use super::{CLEAR, Race, SAFE, all_tried};
use crate::jobs::RunError;
use crate::lab::search::goal::Preference;
use crate::lab::search::space::Candidate;
use crate::lab::search::trend::{Trend, price};

/// The parts of the allowance for moving each dial alone, and for that and all the leads.
const FOR_SINGLE_STEPS: f64 = 0.25;
const FOR_FITTING: f64 = 0.7;
const LEADS_AT_ONCE: usize = 8;
/// It bounds the work of fitting, whatever the allowance.
const MOST_FITS: usize = 40;

impl Race<'_> {
    pub(super) fn fit(&mut self) -> Result<(), RunError> {
        let (space, goal) = (&self.inquiry.space, &self.inquiry.goal);
        let is_due = |it: &Candidate| goal.preference == Preference::SmallestChange && self.field.contains_key(it);
        let Some(origin) = space.origin().filter(is_due) else { return Ok(()) };
        self.measure_single_steps(&space.neighbours(&origin))?;
        let mut fruitless = 0;
        for fit in 0..MOST_FITS {
            if fruitless == 2 || self.arena.spent() >= FOR_FITTING {
                break;
            }
            // By turns it goes out from no change, and from the nearest yet, around which the trend is surer.
            let start = if fit % 2 == 0 { &origin } else { self.nearest().unwrap_or(&origin) };
            let (known, leads) = (self.field.len(), self.leads(start));
            fruitless = if leads.is_empty() { fruitless + 1 } else { 0 };
            self.enter(leads, FOR_FITTING)?;
            let mut running: Vec<usize> = (known..self.field.len()).collect();
            for heat in 1..self.heats.len() {
                running.retain(|&place| self.merit(place, -CLEAR).miss == 0.0);
                self.play(&running, heat)?;
            }
        }
        Ok(())
    }

    fn measure_single_steps(&mut self, steps: &[Candidate]) -> Result<(), RunError> {
        let until = self.arena.spent() + FOR_SINGLE_STEPS;
        self.enter(steps.to_vec(), until)?;
        let places: Vec<usize> = steps.iter().filter_map(|it| self.field.get_index_of(it)).collect();
        for heat in 1..self.heats.len() {
            if self.arena.spent() + places.len() as f64 * self.arena.price(self.heats[heat].1, None) > until {
                break;
            }
            self.play(&places, heat)?;
        }
        Ok(())
    }

    fn nearest(&self) -> Option<&Candidate> {
        let prices = self.field.keys().enumerate().map(|(place, it)| (price(self.merit(place, SAFE)), it));
        prices.min_by(|one, other| one.0.total_cmp(&other.0)).map(|it| it.1)
    }

    /// Untried, and no larger than the smallest that is sure to meet the goal.
    fn leads(&self, start: &Candidate) -> Vec<Candidate> {
        let (space, goal) = (&self.inquiry.space, &self.inquiry.goal);
        let met = (0..self.field.len()).map(|place| self.merit(place, SAFE)).filter(|it| it.miss == 0.0);
        let most = met.map(|it| it.loss).fold(f64::INFINITY, f64::min);
        let trend = Trend::fit(space, goal, self.arena.in_full, start, &all_tried(&self.field));
        let known = self.field.keys().chain(&self.refused);
        trend.smallest_leads((start, &self.field[start].scenes), (most, LEADS_AT_ONCE), known)
    }
}
