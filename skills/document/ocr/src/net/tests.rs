//! Holds the kernels, on every instruction set that this processor has, to rten's fp32 output.

use rten_onnx::onnx::ModelProto;
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};

use super::{Cpu, Memory, Network};
use crate::image::Grey;
use crate::models::{DETECTOR, ModelFile, RECOGNISER};
use crate::testing::{lettering, models};

/// rten's output, and that of each instruction set.
fn outputs(file: &ModelFile, image: &Grey) -> (Vec<f32>, Vec<(&'static str, Vec<f32>)>) {
    let bytes = file.read(&models()).unwrap();
    let ours = Cpu::available().map(|(name, cpu)| {
        let network = Network::new(ModelProto::parse_buf(&bytes).unwrap().graph.unwrap(), cpu).unwrap();
        let mut memory = Memory::default();
        let output = network.run(image, &mut memory);
        assert_eq!(network.run(image, &mut memory), output, "{name}: used memory changed the result");
        (name, output)
    });
    let ours = ours.collect();
    let shape = [1, 3, image.height, image.width];
    let input = NdTensor::from_fn(shape, |[_, _, y, x]| f32::from(image.row(y)[x]) / 127.5 - 1.0);
    let exact: Tensor = rten::Model::load(bytes).unwrap().run_one(input.into(), None).unwrap().try_into().unwrap();
    (exact.to_vec(), ours)
}

#[test]
fn the_recogniser_gives_the_classes_and_probabilities_of_fp32() {
    let (exact, ours) = outputs(&RECOGNISER, &lettering(&["TOTAL 1047 PLEASE"], 4, 440, 48));
    let steps = exact.chunks(exact.len() / 55);
    assert!(steps.clone().filter(|step| step[0] < 0.5).count() >= 15, "the image must hold text");
    for (name, output) in ours {
        let guesses = output.as_chunks::<4>().0;
        assert_eq!(guesses.len(), steps.len());
        let mut total = 0.0;
        for ([class, probability, ..], step) in guesses.iter().zip(steps.clone()) {
            let best = step.iter().copied().fold(0.0, f32::max);
            assert!(best < 0.7 || step[*class as usize] == best, "{name}: class {class}");
            total += (step[*class as usize] - probability).abs();
        }
        assert!(total / 55.0 < 0.02, "{name}: off by {} on average", total / 55.0);
    }
}

#[test]
fn the_detector_marks_the_pixels_of_fp32() {
    let (exact, ours) = outputs(&DETECTOR, &lettering(&["TOTAL 1047", "PLEASE", "SEAL 74"], 2, 160, 96));
    let marked = exact.iter().filter(|likelihood| **likelihood > 0.3).count();
    assert!(marked > 1000, "the image must hold text");
    for (name, output) in ours {
        assert_eq!(output.len(), exact.len());
        let differing = output.iter().zip(&exact).filter(|(ours, exact)| (**ours > 0.3) != (**exact > 0.3)).count();
        assert!(differing * 20 < marked, "{name}: {differing} of {marked} pixels differ");
    }
}
