use std::sync::Arc;

use bestpath_hmm::Distributions;
use bestpath_hmm::family::{
    self, CovariancePrior, GammaPrior, Gaussians, Layout, MeanPrior, Outcomes, Poisson, Priors,
    Scored, Shape,
};
use bestpath_support::memory;
use bytemuck::cast_slice;
use numpy::prelude::*;
use numpy::{PyArrayDyn, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::PyList;
use twox_hash::XxHash3_64;

use crate::errors::OrRaise;
use crate::gil::detach;

pub type Values<'py> = PyReadonlyArrayDyn<'py, f64>;

/// Row-major, whatever the strides.
pub fn flat(values: &Values) -> PyResult<Vec<f64>> {
    let array = values.as_array();
    match array.as_slice() {
        Some(values) => memory::collect(values.iter().copied()).or_raise(),
        None => memory::collect(array.iter().copied()).or_raise(),
    }
}

/// An attribute's name, its probabilities, and their prior if they are learned.
#[derive(FromPyObject)]
pub struct NamedRows<'py>(String, Values<'py>, Option<Values<'py>>);

impl NamedRows<'_> {
    pub fn checked(&self) -> PyResult<Distributions> {
        let Self(name, values, prior) = self;
        let prior = prior.as_ref().map(flat).transpose()?;
        Distributions::new(name, flat(values)?, width(values), prior).or_raise()
    }
}

/// A hash of the arrays, which tells whether any has changed without keeping a copy. `None` unless
/// all are plain, contiguous arrays of floats.
#[pyfunction]
pub fn fingerprint(arrays: &Bound<'_, PyList>) -> Option<u64> {
    arrays.iter().try_fold(0, |hash, array| {
        let array =
            array.cast_exact::<PyArrayDyn<f64>>().ok().filter(|array| array.is_aligned())?;
        // SAFETY: the array is aligned, and no Python code runs while it is read.
        let values = unsafe { array.as_slice() }.ok()?;
        let parts: [&[u8]; 3] =
            [cast_slice(array.shape()), cast_slice(array.strides()), cast_slice(values)];
        Some(parts.into_iter().fold(hash, XxHash3_64::oneshot_with_seed))
    })
}

fn width(values: &Values) -> usize {
    values.as_array().shape().last().copied().unwrap_or(0)
}

/// What each state emits.
#[pyclass(frozen, module = "bestpath._core.hmm")]
pub struct Family(pub Arc<dyn family::Family>);

#[pymethods]
impl Family {
    #[staticmethod]
    fn scored(states: usize) -> Self {
        Self(Arc::new(Scored(states)))
    }

    #[staticmethod]
    fn outcomes(probabilities: NamedRows, are_counted: bool) -> PyResult<Self> {
        Ok(Self(Arc::new(Outcomes::new(probabilities.checked()?, are_counted).or_raise()?)))
    }

    #[staticmethod]
    fn categorical_from_logs(logs: Values) -> PyResult<Self> {
        Ok(Self(Arc::new(Outcomes::from_logs(&flat(&logs)?, width(&logs).max(1)).or_raise()?)))
    }

    #[staticmethod]
    fn poisson(rates: Values, prior: Option<(Values, Values)>) -> PyResult<Self> {
        let prior = match prior {
            Some((events, steps)) => {
                Some(GammaPrior { events: flat(&events)?, steps: flat(&steps)? })
            }
            None => None,
        };
        Ok(Self(Arc::new(Poisson::new(flat(&rates)?, width(&rates), prior).or_raise()?)))
    }

    #[staticmethod]
    fn gaussian(
        covariance_type: &str,
        sharing: usize,
        weights: NamedRows,
        means: Values,
        covariances: Values,
        mean_prior: (Values, Values, bool),
        covariance_prior: Option<(Values, Values, f64, bool, bool)>,
    ) -> PyResult<Self> {
        let shape = match covariance_type {
            "spherical" => Shape::Spherical,
            "diag" => Shape::Diagonal,
            _ => Shape::Full,
        };
        let layout = Layout { features: width(&means), shape, sharing };
        let spread = match covariance_prior {
            Some((scatter, counts, floor, lags, is_own_start)) => {
                let (scatter, counts) = (flat(&scatter)?, flat(&counts)?);
                Some(CovariancePrior { scatter, counts, floor, lags, is_own_start })
            }
            None => None,
        };
        let priors = Priors {
            means: MeanPrior { centres: flat(&mean_prior.0)?, weights: flat(&mean_prior.1)? },
            learns_means: mean_prior.2,
            covariances: spread,
        };
        let (py, weights) = (means.py(), weights.checked()?);
        let (means, covariances) = (flat(&means)?, flat(&covariances)?);
        let family = detach(py, || Gaussians::new(layout, weights, means, &covariances, priors))?;
        Ok(Self(Arc::new(family)))
    }
}
