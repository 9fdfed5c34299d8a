# A table with numbers, labels and missing values. The houses are made up.
data: houses.csv
target: price
ignore: [id]
network:
  hidden: [16, 8]
training:
  trainer: {type: adam, learning-rate: 0.01, batch-size: 32}
  stop: {epochs: 300, patience: 50}
metrics: [rms, mae]
