"""Writes pytorch.json: PyTorch's weights after each of 20 steps. Run: python pytorch.py > pytorch.json"""
import json

import torch

torch.manual_seed(0)
torch.set_default_dtype(torch.float64)
inputs, targets = torch.randn(10, 3), torch.randn(10, 2)
start = [torch.randn(3, 4) / 2, torch.randn(4) / 2, torch.randn(4, 2) / 2, torch.randn(2) / 2]


def follow(make_optimizer, batch_size):
    w1, k1, w2, k2 = parameters = [value.clone().requires_grad_() for value in start]
    optimizer = make_optimizer([w1, w2], [k1, k2])
    batches = list(zip(inputs.split(batch_size), targets.split(batch_size)))
    steps = []
    for step in range(20):
        x, t = batches[step % len(batches)]
        optimizer.zero_grad()
        outputs = torch.tanh(x @ w1 - k1) @ w2 - k2
        (0.5 * ((outputs - t) ** 2).sum(1).mean()).backward()
        optimizer.step()
        steps.append(torch.cat([value.detach().flatten() for value in parameters]).tolist())
    return steps


def adam(weights, thresholds):
    groups = [{"params": weights, "weight_decay": 0.1}, {"params": thresholds, "weight_decay": 0}]
    return torch.optim.AdamW(groups, lr=0.05)


print(json.dumps({
    "torch": torch.__version__,
    "inputs": inputs.tolist(),
    "targets": targets.tolist(),
    "weights": [start[0].tolist(), start[2].tolist()],
    "thresholds": [start[1].tolist(), start[3].tolist()],
    "adam": follow(adam, 10),
    "adam-in-batches-of-3": follow(adam, 3),
    "rprop": follow(lambda weights, thresholds: torch.optim.Rprop(weights + thresholds, lr=0.05), 10),
}))
