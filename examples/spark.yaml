# For the Spark job, on which the trainer is L-BFGS unless another is stated.
data: houses.csv
target: price
ignore: [id]
network: {hidden: [8], activation: tanh}
training:
  stop: {epochs: 40}
