//! Any bytes as a model file.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| bestpath_fuzz::use_model_file(file.to_vec()));
