# Tells noisy sine, square, sawtooth and pulse waveforms apart.
data: signals
network:
  hidden: [24]
  activation: sigmoid
  output: sigmoid
training:
  trainer: {type: backprop, learning-rate: 0.2}
  stop: {epochs: 200, patience: 30}
