//! Weights that remember their average over the whole of training.

/// The score of a stored weight of 1. As a power of two, it keeps every sum exact.
const QUANTUM: f32 = 1.0 / 32.0;

/// Small enough that an atom's six rows add up without overflow.
const MAX_STORED: f32 = (i16::MAX / 6) as f32;

#[derive(Debug)]
pub(super) struct Averaged {
    pub current: Vec<f32>,
    /// Each update times when it was made: what the current weight has had less time for.
    late: Vec<f64>,
}

impl Averaged {
    pub fn zeros(count: usize) -> Self {
        Self { current: vec![0.0; count], late: vec![0.0; count] }
    }

    #[inline]
    pub fn update(&mut self, index: usize, change: f32, time: usize) {
        self.current[index] += change;
        self.late[index] += f64::from(change) * time as f64;
    }

    pub fn averages(&self, time: usize) -> Vec<f32> {
        let average = |(&current, late): (&f32, &f64)| current - (late / time.max(1) as f64) as f32;
        self.current.iter().zip(&self.late).map(average).collect()
    }
}

#[inline]
pub(super) fn score_of(stored: i16) -> f32 {
    f32::from(stored) * QUANTUM
}

pub(super) fn quantise(weight: f32) -> i16 {
    (weight / QUANTUM).round().clamp(-MAX_STORED, MAX_STORED) as i16
}
