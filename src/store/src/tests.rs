use bestpath_support::Error;

use crate::*;

fn sample() -> Vec<u8> {
    Writer::new("sample")
        .text("name", "分词")
        .array("weights", &[1.5_f64, -2.0])
        .array::<u32>("nothing", &[])
        .scalar("order", 2_u16)
        .finish()
}

fn refusal(file: &[u8]) -> String {
    match Container::from_bytes(file) {
        Err(Error::ModelFile(message)) => message,
        _ => panic!("the file was accepted"),
    }
}

#[test]
fn arrays_come_back() {
    let container = Container::from_bytes(&sample()).unwrap();
    let weights = container.array::<f64>("weights").unwrap();
    assert_eq!(container.kind(), "sample");
    assert_eq!(*weights, [1.5, -2.0]);
    assert_eq!(weights.as_ptr().addr() % 64, 0);
    assert_eq!(container.text("name"), Ok("分词"));
    assert_eq!(container.scalar("order"), Ok(2_u16));
    assert!(container.array::<u32>("nothing").unwrap().is_empty());
}

#[test]
fn a_wrong_name_type_or_kind_is_refused() {
    let container = Container::from_bytes(&sample()).unwrap();
    assert!(container.array::<f64>("absent").is_err());
    assert!(container.array::<u64>("weights").is_err());
    assert!(container.scalar::<f64>("weights").is_err());
    assert!(container.expect_kind("tagger").is_err());
}

#[test]
fn the_order_of_adding_does_not_change_the_bytes() {
    let one = Writer::new("k").scalar("a", 1_u8).scalar("b", 2_u8).finish();
    assert_eq!(one, Writer::new("k").scalar("b", 2_u8).scalar("a", 1_u8).finish());
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    let file = sample();
    for position in 0..file.len() {
        refusal(&file[..position]);
        for bit in 0..8 {
            let mut altered = file.clone();
            altered[position] ^= 1 << bit;
            refusal(&altered);
        }
    }
    refusal(&[&file[..], b"\n"].concat());
}

#[test]
fn refusals_name_their_cause() {
    let mut file = sample();
    assert!(refusal(b"word 12 n\n").contains("not a bestpath model"));
    assert!(refusal(&file[..100]).contains("cut short"));
    file[8] += 1;
    assert!(refusal(&file).contains("upgrade bestpath"));
}
