//! `bestpath._core`: conversion between Python and the Rust crates, and nothing else.

mod align;
mod errors;
mod gil;
mod hmm;
mod jieba;
mod pipeline;
mod segment;
mod store;
mod tag;
mod text;
mod training;
mod trellis;
mod workspace;

use pyo3::prelude::*;

type Register = fn(&Bound<'_, PyModule>) -> PyResult<()>;

/// Each is importable as `bestpath._core.<name>`, and described in `_core/<name>.pyi`.
#[rustfmt::skip]
const SUBMODULES: &[(&str, Register)] = &[
    ("align", align::register),
    ("hmm", hmm::register),
    ("pipeline", pipeline::register),
    ("jieba", jieba::register),
    ("segment", segment::register),
    ("store", store::register),
    ("tag", tag::register),
    ("trellis", trellis::register),
];

/// The CPUs that this process may use, by its affinity and its container's quota.
#[pyfunction]
fn available_cpus() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

#[pymodule]
fn _core(core: &Bound<'_, PyModule>) -> PyResult<()> {
    let loaded = core.py().import("sys")?.getattr("modules")?;
    for (name, register) in SUBMODULES {
        let path = format!("bestpath._core.{name}");
        let submodule = PyModule::new(core.py(), &path)?;
        register(&submodule)?;
        core.setattr(name, &submodule)?;
        loaded.set_item(path, submodule)?;
    }
    core.add_function(wrap_pyfunction!(available_cpus, core)?)?;
    core.add("__version__", env!("CARGO_PKG_VERSION"))
}
