# Exclusive or, by the classic algorithm. Two hidden units can learn it, but often get stuck.
data: xor
network:
  hidden: [6]
  activation: sigmoid
  output: sigmoid
training:
  trainer: {type: backprop, learning-rate: 2}
  stop: {epochs: 20000, error: 0.05}
