//! The layout of a Gaussian's sufficient statistics.

/// One component's weighted sums. Deviations are from its present mean, so that a large offset in
/// the data costs no precision.
pub struct Moments<Values> {
    /// One value, for a mixture's weights: the weight of the steps with anything observed.
    pub occupancy: Values,
    /// The weight of the steps at which each feature is observed.
    pub counts: Values,
    pub deviations: Values,
    pub products: Values,
}

impl<'a> Moments<&'a [f64]> {
    pub fn of(sums: &'a [f64], features: usize) -> Self {
        let (occupancy, rest) = sums.split_at(1);
        let (counts, rest) = rest.split_at(features);
        let (deviations, products) = rest.split_at(features);
        Self { occupancy, counts, deviations, products }
    }
}

impl<'a> Moments<&'a mut [f64]> {
    pub fn of_mut(sums: &'a mut [f64], features: usize) -> Self {
        let (occupancy, rest) = sums.split_at_mut(1);
        let (counts, rest) = rest.split_at_mut(features);
        let (deviations, products) = rest.split_at_mut(features);
        Self { occupancy, counts, deviations, products }
    }
}
