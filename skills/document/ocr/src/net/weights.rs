//! Reads a layer's weights, and folds into them the nodes that follow it.

use super::activation::Activation;
use super::dense::Window;
use super::graph::{Constant, Graph, Node};

pub struct Weights {
    pub window: Window,
    /// `[output][y][x][input]`
    pub values: Vec<f32>,
    pub bias: Vec<f32>,
    pub activation: Activation,
    /// The name of the value that the last folded node gives.
    pub output: String,
}

impl Weights {
    /// `node` is a `Conv`, a `MatMul`, or a `ConvTranspose`, which becomes a pointwise layer with four times the outputs.
    pub fn read(graph: &mut Graph, node: &Node) -> Result<Self, String> {
        let Constant { shape, values } = graph.constant(node.input(1))?;
        let (window, outputs, values) = match (node.kind(), shape.as_slice()) {
            ("MatMul", &[inputs, outputs]) => (Window::POINT, outputs, transposed(&values, inputs, outputs)),
            ("Conv", &[outputs, _, 1, 1]) => (window(node, [1, 1]), outputs, values),
            ("Conv", &[outputs, inputs, height, width]) => {
                (window(node, [height, width]), outputs, transposed(&values, inputs, height * width))
            }
            ("ConvTranspose", &[inputs, outputs, 2, 2]) if node.sizes("strides") == Some([2, 2]) => {
                (Window::POINT, 4 * outputs, transposed(&transposed(&values, outputs, 4), inputs, 4 * outputs))
            }
            (kind, _) => return Err(format!("{kind} has weights of the unknown shape {shape:?}")),
        };
        let (bias, output) = (vec![0.0; outputs], node.output().to_owned());
        let mut weights = Self { window, values, bias, activation: Activation::None, output };
        weights.fold_bias(graph)?;
        weights.fold_normalisation(graph)?;
        weights.fold_activation(graph)?;
        Ok(weights)
    }

    /// Makes a layer over red, green and blue into one over grey.
    pub fn merge_colours(&mut self) {
        self.values = self.values.chunks(3).map(|colours| colours.iter().sum()).collect();
    }

    pub fn take_users(&mut self, graph: &mut Graph, kinds: &[&str]) -> Option<Node> {
        let last = graph.take_users(&self.output, kinds)?.pop()?;
        self.output = last.output().to_owned();
        Some(last)
    }

    fn fold_bias(&mut self, graph: &mut Graph) -> Result<(), String> {
        if graph.peek().is_some_and(|next| graph.is_constant(next.input(1)))
            && let Some(add) = self.take_users(graph, &["Add"])
        {
            self.bias = graph.constant(add.input(1))?.values.into_iter().cycle().take(self.bias.len()).collect();
        }
        Ok(())
    }

    fn fold_normalisation(&mut self, graph: &mut Graph) -> Result<(), String> {
        let Some(node) = self.take_users(graph, &["BatchNormalization"]) else { return Ok(()) };
        let values = |index| graph.constant(node.input(index)).map(|constant| constant.values);
        let (scale, shift, mean, variance) = (values(1)?, values(2)?, values(3)?, values(4)?);
        let (epsilon, length) = (node.float("epsilon")?, self.values.len() / self.bias.len());
        for (output, (own, bias)) in self.values.chunks_mut(length).zip(&mut self.bias).enumerate() {
            let factor = scale[output] / (variance[output] + epsilon).sqrt();
            own.iter_mut().for_each(|weight| *weight *= factor);
            *bias = (*bias - mean[output]) * factor + shift[output];
        }
        Ok(())
    }

    fn fold_activation(&mut self, graph: &mut Graph) -> Result<(), String> {
        let spellings: [(&[&str], _); 4] = [
            (&["Relu"], Activation::Relu),
            (&["Div", "Erf", "Add", "Mul", "Mul"], Activation::Gelu),
            (&["Sigmoid", "Mul"], Activation::Swish),
            (&["Sigmoid"], Activation::Sigmoid),
        ];
        if let Some((_, activation)) = spellings.into_iter().find(|(kinds, _)| self.take_users(graph, kinds).is_some())
        {
            self.activation = activation;
        } else if let Some(node) = self.take_users(graph, &["HardSigmoid"]) {
            self.activation = Activation::HardSigmoid { slope: node.float("alpha")?, offset: node.float("beta")? };
        }
        Ok(())
    }
}

fn window(node: &Node, size: [usize; 2]) -> Window {
    let same_upper = node.attribute("auto_pad").is_some_and(|mode| mode.s.as_deref() == Some("SAME_UPPER"));
    let same = [(size[0] - 1) / 2, (size[1] - 1) / 2, size[0] / 2, size[1] / 2];
    let padding = if same_upper { same } else { node.sizes("pads").unwrap_or_default() };
    Window { size, stride: node.sizes("strides").unwrap_or([1, 1]), padding }
}

/// Transposes each matrix of `rows` × `columns` in `values`.
pub fn transposed(values: &[f32], rows: usize, columns: usize) -> Vec<f32> {
    let mut result = Vec::with_capacity(values.len());
    for matrix in values.chunks_exact(rows * columns) {
        for column in 0..columns {
            result.extend((0..rows).map(|row| matrix[row * columns + column]));
        }
    }
    result
}
