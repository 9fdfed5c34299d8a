# Fits a non-monotonic function of one variable with sigmoid units.
data: wave
network:
  hidden: [12]
  activation: sigmoid
  output: sigmoid
training:
  trainer: {type: backprop, learning-rate: 0.5}
  stop: {epochs: 10000, error: 0.006}
