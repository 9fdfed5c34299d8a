# A worked example to follow by hand: nn trace examples/textbook.yaml
# The numbers are those of Matt Mazur's "A Step by Step Backpropagation Example" (2015).
data: textbook.csv
target: [t1, t2]
split: {validation: 0, test: 0}
scale: false
network:
  hidden: [2]
  activation: sigmoid
  output: sigmoid
  weights:                 # [layer][from][to]
    - [[0.15, 0.25], [0.20, 0.30]]
    - [[0.40, 0.50], [0.45, 0.55]]
  thresholds:              # net = sum of W * X, minus K: a threshold is minus a bias
    - [-0.35, -0.35]
    - [-0.60, -0.60]
training:
  trainer: {type: backprop, learning-rate: 0.5}
  shuffle: false
  stop: {epochs: 1}
precision: float64
