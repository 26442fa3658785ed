//! An ONNX graph as a list of nodes to be consumed in order.

use std::collections::{HashMap, VecDeque};

use rten_onnx::onnx::{AttributeProto, DataType, GraphProto, NodeProto, TensorProto};

pub struct Node(NodeProto);

impl Node {
    pub fn kind(&self) -> &str {
        self.0.op_type.as_deref().unwrap_or_default()
    }

    pub fn inputs(&self) -> &[String] {
        &self.0.input
    }

    pub fn input(&self, index: usize) -> &str {
        self.0.input.get(index).map_or("", String::as_str)
    }

    pub fn output(&self) -> &str {
        self.0.output.first().map_or("", String::as_str)
    }

    pub fn attribute(&self, name: &str) -> Option<&AttributeProto> {
        self.0.attribute.iter().find(|attribute| attribute.name.as_deref() == Some(name))
    }

    pub fn float(&self, name: &str) -> Result<f32, String> {
        self.attribute(name).and_then(|attribute| attribute.f).ok_or_else(|| format!("{} has no {name}", self.kind()))
    }

    pub fn sizes<const N: usize>(&self, name: &str) -> Option<[usize; N]> {
        let sizes: [i64; N] = self.attribute(name)?.ints.as_slice().try_into().ok()?;
        Some(sizes.map(|size| size as usize))
    }
}

pub struct Constant {
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
}

pub struct Graph {
    pub input: String,
    nodes: VecDeque<Node>,
    constants: HashMap<String, TensorProto>,
    uses: HashMap<String, usize>,
}

impl Graph {
    /// `Identity` nodes are dropped.
    pub fn new(graph: GraphProto) -> Self {
        let (mut aliases, mut uses) = (HashMap::<String, String>::new(), HashMap::new());
        let mut nodes = VecDeque::new();
        for mut node in graph.node.into_iter().map(Node) {
            for input in &mut node.0.input {
                if let Some(original) = aliases.get(input) {
                    input.clone_from(original);
                }
            }
            if node.kind() == "Identity" {
                aliases.insert(node.output().to_owned(), node.input(0).to_owned());
            } else {
                node.inputs().iter().for_each(|input| *uses.entry(input.clone()).or_default() += 1);
                nodes.push_back(node);
            }
        }
        let input = graph.input.into_iter().find_map(|input| input.name).unwrap_or_default();
        let constants = graph.initializer.into_iter().filter_map(|tensor| Some((tensor.name.clone()?, tensor)));
        Self { input, nodes, constants: constants.collect(), uses }
    }

    pub fn peek(&self) -> Option<&Node> {
        self.nodes.front()
    }

    pub fn take_one(&mut self) -> Option<Node> {
        self.nodes.pop_front()
    }

    /// Takes the next nodes if they are of these kinds.
    pub fn take(&mut self, kinds: &[&str]) -> Option<Vec<Node>> {
        let follows = self.nodes.iter().map(Node::kind).take(kinds.len()).eq(kinds.iter().copied());
        follows.then(|| self.nodes.drain(..kinds.len()).collect())
    }

    /// Takes the next nodes if they are of these kinds and nothing else uses the value `name`.
    pub fn take_users(&mut self, name: &str, kinds: &[&str]) -> Option<Vec<Node>> {
        let inputs = self.nodes.iter().take(kinds.len()).flat_map(Node::inputs);
        let uses = inputs.filter(|input| *input == name).count();
        if self.uses.get(name) == Some(&uses) { self.take(kinds) } else { None }
    }

    pub fn is_constant(&self, name: &str) -> bool {
        self.constants.contains_key(name)
    }

    pub fn constant(&self, name: &str) -> Result<Constant, String> {
        let tensor = self.constants.get(name).ok_or_else(|| format!("{name} is not a constant"))?;
        let raw = tensor.raw_data.as_ref().map(|raw| raw.borrow());
        let values = match (tensor.data_type == Some(DataType::INT64), raw) {
            (false, Some(raw)) => raw.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect(),
            (false, None) => tensor.float_data.clone(),
            (true, Some(raw)) => raw.as_chunks().0.iter().map(|bytes| i64::from_le_bytes(*bytes) as f32).collect(),
            (true, None) => tensor.int64_data.iter().map(|value| *value as f32).collect(),
        };
        Ok(Constant { shape: tensor.dims.iter().map(|size| *size as usize).collect(), values })
    }

    pub fn element(&self, name: &str, index: usize) -> Result<f32, String> {
        self.constant(name)?.values.get(index).copied().ok_or_else(|| format!("{name} is too short"))
    }
}
