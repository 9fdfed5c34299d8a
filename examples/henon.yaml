# Learns the chaotic Henon map. Its values are signed, so the units are tanh.
data: henon
network:
  hidden: [12]
  activation: tanh
  output: tanh
training:
  trainer: {type: backprop, learning-rate: 0.05}
  stop: {epochs: 3000, error: 0.012}
