//! Turns the graph of a PP-OCR model into a short list of fused steps.
//!
//! It knows the nodes of the two pinned models and refuses others. The tests hold its output to rten's.

use std::collections::HashMap;

use super::attention::{HEAD, Norm};
use super::classify::Classifier;
use super::dense::{Dense, Window};
use super::depthwise::Depthwise;
use super::graph::{Graph, Node};
use super::linear::Linear;
use super::plain::Plain;
use super::simd::Cpu;
use super::tensor::Aligned;
use super::weights::{Weights, transposed};

const NORM: &[&str] = &["ReduceMean", "Sub", "Pow", "ReduceMean", "Add", "Sqrt", "Div", "Mul", "Add"];
#[rustfmt::skip]
const ATTENTION: &[&str] = &[
    "Reshape", "Transpose", "Slice", "Squeeze", "Mul", "Add", "Slice", "Squeeze", "Slice", "Squeeze", "Transpose",
    "MatMul", "Softmax", "MatMul", "Transpose", "Reshape",
];

pub enum Layer {
    /// A second input is added to its output.
    Dense(Dense),
    Classifier(Classifier),
    Depthwise(Depthwise),
    Norm(Norm),
    Attention {
        scale: f32,
    },
    Plain(Plain),
}

/// Value 0 is the image, and value `n + 1` is the output of step `n`.
pub struct Step {
    pub layer: Layer,
    pub inputs: Vec<usize>,
}

struct Planner {
    cpu: Cpu,
    graph: Graph,
    steps: Vec<Step>,
    values: HashMap<String, usize>,
}

pub fn plan(graph: Graph, cpu: Cpu) -> Result<Vec<Step>, String> {
    let values = HashMap::from([(graph.input.clone(), 0)]);
    let mut planner = Planner { cpu, graph, steps: Vec::new(), values };
    loop {
        if let Some(nodes) = planner.graph.take(NORM) {
            planner.add_norm(&nodes)?;
        } else if let Some(nodes) = planner.graph.take(ATTENTION) {
            planner.add_attention(&nodes)?;
        } else if let Some(node) = planner.graph.take_one() {
            planner.add(&node)?;
        } else {
            return Ok(chain(planner.steps));
        }
    }
}

impl Planner {
    fn add(&mut self, node: &Node) -> Result<(), String> {
        // Nodes that take no activations only work out shapes.
        let Some(&source) = self.values.get(node.input(0)) else { return Ok(()) };
        let plain = match node.kind() {
            "Conv" | "ConvTranspose" | "MatMul" => return self.add_weighted(node, source),
            "Shape" => return Ok(()),
            // These only move the channels last and back, where they always are here.
            "Reshape" | "Transpose" | "Squeeze" => {
                self.values.insert(node.output().to_owned(), source);
                return Ok(());
            }
            "Add" => Plain::Add,
            "Mul" => Plain::Gate,
            "Concat" => Plain::Concat,
            "GlobalAveragePool" => Plain::Mean,
            "ReduceMean" if node.sizes("axes") == Some([2, 3]) => Plain::Mean,
            "AveragePool" if node.sizes("kernel_shape") == Some([3, 2]) => Plain::ColumnMean,
            "MaxPool" if node.sizes("kernel_shape") == Some([2, 2]) => Plain::Max,
            "Resize" => Plain::Enlarge(self.graph.element(node.input(2), 3)? as usize),
            other => return Err(format!("{other} is not supported")),
        };
        let inputs = self.activations(node).collect();
        self.push(Layer::Plain(plain), inputs, node.output());
        Ok(())
    }

    fn add_weighted(&mut self, node: &Node, source: usize) -> Result<(), String> {
        let mut weights = Weights::read(&mut self.graph, node)?;
        if source == 0 {
            weights.merge_colours();
        }
        let mut inputs = vec![source];
        if node.attribute("group").is_some_and(|group| group.i > Some(1)) {
            let Weights { window, values, bias, activation, output } = weights;
            let mut weights = Aligned::default();
            weights.resize(values.len());
            weights.copy_from_slice(&transposed(&values, bias.len(), values.len() / bias.len()));
            self.push(Layer::Depthwise(Depthwise { window, weights, bias, activation }), inputs, &output);
            return Ok(());
        }
        if let Some(add) = weights.take_users(&mut self.graph, &["Add"]) {
            inputs.extend(self.activations(&add));
        }
        let classifies = weights.take_users(&mut self.graph, &["Softmax"]).is_some();
        let Weights { window, values, bias, activation, output } = weights;
        let linear = Linear::new(self.cpu, &values, &bias, window.size[0], activation);
        let layer = match classifies {
            true => Layer::Classifier(Classifier::new(linear)),
            false => Layer::Dense(Dense { window, layers: vec![linear] }),
        };
        self.push(layer, inputs, &output);
        if node.kind() == "ConvTranspose" {
            self.push(Layer::Plain(Plain::Unfold), vec![self.steps.len()], &output);
        }
        Ok(())
    }

    fn add_norm(&mut self, nodes: &[Node]) -> Result<(), String> {
        let norm = Norm {
            epsilon: self.graph.element(nodes[4].input(1), 0)?,
            scale: self.graph.constant(nodes[7].input(1))?.values,
            bias: self.graph.constant(nodes[8].input(1))?.values,
        };
        self.push(Layer::Norm(norm), self.activations(&nodes[0]).collect(), nodes[8].output());
        Ok(())
    }

    fn add_attention(&mut self, nodes: &[Node]) -> Result<(), String> {
        if self.graph.element(nodes[0].input(1), 4)? != HEAD as f32 {
            return Err(format!("attention heads must have {HEAD} channels"));
        }
        let scale = self.graph.element(nodes[4].input(1), 0)?;
        self.push(Layer::Attention { scale }, self.activations(&nodes[0]).collect(), nodes[15].output());
        Ok(())
    }

    fn activations(&self, node: &Node) -> impl Iterator<Item = usize> {
        node.inputs().iter().filter_map(|name| self.values.get(name).copied())
    }

    fn push(&mut self, layer: Layer, inputs: Vec<usize>, output: &str) {
        self.steps.push(Step { layer, inputs });
        self.values.insert(output.to_owned(), self.steps.len());
    }
}

/// Joins each pointwise step to the dense step before it, if it alone uses that one's output.
fn chain(steps: Vec<Step>) -> Vec<Step> {
    let mut uses = vec![0; steps.len() + 1];
    steps.iter().flat_map(|step| &step.inputs).for_each(|value| uses[*value] += 1);
    let (mut chained, mut renumbered) = (Vec::<Step>::new(), vec![0]);
    for (index, Step { layer, inputs }) in steps.into_iter().enumerate() {
        let follows = inputs.first() == Some(&index) && uses[index] == 1;
        let inputs: Vec<_> = inputs.iter().map(|value| renumbered[*value]).collect();
        match (layer, chained.last_mut()) {
            (Layer::Dense(next), Some(Step { layer: Layer::Dense(dense), inputs: own }))
                if follows && next.window == Window::POINT && own.len() == 1 =>
            {
                dense.layers.extend(next.layers);
                own.extend(&inputs[1..]);
            }
            (layer, _) => chained.push(Step { layer, inputs }),
        }
        renumbered.push(chained.len());
    }
    chained
}
