mod dictionary;
mod model;
mod pair;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<dictionary::Dictionary>()?;
    module.add_class::<model::Model>()?;
    module.add_class::<pair::Pair>()?;
    module.add_function(wrap_pyfunction!(model::compile_model, module)?)
}
