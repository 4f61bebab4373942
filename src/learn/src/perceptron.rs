//! The averaged perceptron: examples in a seeded order, and weights that remember their past.

use std::ops::{AddAssign, Deref};

use bestpath_support::interrupt::Pacer;
use bestpath_support::{Result, Rng};

/// Weights in training. As a slice, they are the current ones.
#[derive(Debug, Clone)]
pub struct Weights<W> {
    current: Vec<W>,
    /// Each change times when it was made: what the current weight has had less time for.
    late: Vec<f64>,
}

/// Weights that start from zeros, a prior, or a model to fine-tune.
impl<W> From<Vec<W>> for Weights<W> {
    fn from(current: Vec<W>) -> Self {
        Self { late: vec![0.0; current.len()], current }
    }
}

impl<W> Deref for Weights<W> {
    type Target = [W];

    #[inline]
    fn deref(&self) -> &[W] {
        &self.current
    }
}

/// One example's turn.
#[derive(Debug)]
pub struct Lesson {
    /// The source of all chance in training, such as which features to hide.
    pub rng: Rng,
    /// How many turns came before.
    time: f64,
}

impl Lesson {
    /// Moves the weight at `place` by `change`.
    #[inline]
    pub fn add<W>(&self, weights: &mut Weights<W>, place: usize, change: W)
    where
        W: Copy + AddAssign + Into<f64>,
    {
        weights.current[place] += change;
        weights.late[place] += change.into() * self.time;
    }
}

/// How to train a perceptron.
pub struct Training<'a> {
    /// The passes over the examples.
    pub epochs: usize,
    /// The same examples and seed give the same weights.
    pub seed: u64,
    /// Called after each epoch. An error ends the training.
    pub progress: &'a mut dyn FnMut() -> Result<()>,
}

/// Shows a model its examples. Call [`Self::train`], and then [`Self::averages`].
pub struct Perceptron<'a, Example> {
    examples: Vec<Example>,
    lesson: Lesson,
    training: Training<'a>,
}

impl<'t, Example> Perceptron<'t, Example> {
    /// One that has shown none of the `examples` yet.
    pub fn new(examples: Vec<Example>, training: Training<'t>) -> Self {
        Self { examples, lesson: Lesson { rng: Rng::new(training.seed), time: 0.0 }, training }
    }

    /// In each epoch, calls `learn` on every example once, in a random order. A second run is for
    /// fresh weights: it forgets the earlier turns, and its orders are new ones.
    ///
    /// `learn` decodes the example, [adds](Lesson::add) to the weights of the right answer's
    /// features and takes from those of its own. It returns about how many small operations that
    /// took, which paces the checks for an interruption.
    pub fn train(
        &mut self,
        mut learn: impl FnMut(&Example, &mut Lesson) -> Result<usize>,
    ) -> Result<()> {
        self.lesson.time = 0.0;
        let mut pacer = Pacer::default();
        for _ in 0..self.training.epochs {
            self.lesson.rng.shuffle(&mut self.examples);
            for example in &self.examples {
                pacer.spend(learn(example, &mut self.lesson)?)?;
                self.lesson.time += 1.0;
            }
            (self.training.progress)()?;
        }
        Ok(())
    }

    /// The mean of each weight over the turns of the last run, which generalises better than the last.
    pub fn averages<'a, W: Copy + Into<f64>>(
        &self,
        weights: &'a Weights<W>,
    ) -> impl Iterator<Item = f32> + use<'a, 't, W, Example> {
        let time = self.lesson.time.max(1.0);
        let pairs = weights.current.iter().zip(&weights.late);
        pairs.map(move |(&last, late)| (last.into() - late / time) as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_average_is_the_mean_of_the_weight_after_each_turn() {
        let training = Training { epochs: 2, seed: 5, progress: &mut || Ok(()) };
        let mut perceptron = Perceptron::new(vec![3, -1, 0, 7], training);
        let (mut weights, mut history) = (Weights::from(vec![10]), Vec::new());
        assert!(perceptron.averages(&weights).eq([10.0]));
        let turn = |&change: &i32, lesson: &mut Lesson| {
            lesson.add(&mut weights, 0, change);
            history.push(weights[0] as f32);
            Ok(1)
        };
        perceptron.train(turn).unwrap();
        assert!(perceptron.averages(&weights).eq([history.iter().sum::<f32>() / 8.0]));
    }
}
