//! Prints the seconds that the core alone takes to cut a file: `cut_file MODEL FILE THREADS`.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;
use std::{env, fs};

use bestpath_segment::{Scratch, Segmenter};
use bestpath_store::Container;
use bestpath_support::parallel;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().collect();
    let [_, model, file, threads] = &arguments[..] else {
        return Err("usage: cut_file MODEL FILE THREADS".into());
    };
    let segmenter = Segmenter::read(&Container::from_bytes(&fs::read(model)?)?)?;
    let text = fs::read_to_string(file)?;
    let lines: Vec<_> = text.lines().collect();

    let start = Instant::now();
    parallel::for_each(lines.chunks(4096), threads.parse()?, Scratch::default, |scratch, job| {
        let (mut points, mut ends) = (Vec::new(), Vec::new());
        job.iter().try_for_each(|line| {
            points.clear();
            points.extend(line.chars().map(u32::from));
            ends.clear();
            segmenter.cut(&points, scratch, black_box(&mut ends))
        })
    })?;
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
