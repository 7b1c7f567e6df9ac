"""A linear-chain CRF over BIOES tags, trained on hard or soft labels alike."""

from __future__ import annotations

import torch
from torch import Tensor

TAGS = 5
OUTSIDE = 0
# O, B, I, E, S: whether a tag leaves a name open, and whether it needs one open.
_OPENS = torch.tensor([0.0, 1, 1, 0, 0])
_CONTINUES = torch.tensor([0.0, 0, 1, 1, 0])
_FORBIDDEN = -1e4 * (_OPENS[:, None] != _CONTINUES)


def log_partition(scores: Tensor, transitions: Tensor, lengths: Tensor) -> Tensor:
    """Summed over runs of tokens that lie end to end in `scores`, each with no name on either side."""
    transitions = transitions + _FORBIDDEN
    order = lengths.argsort(descending=True)
    starts, lengths = (lengths.cumsum(0) - lengths)[order], lengths[order]
    counts = [int((lengths > step).sum()) for step in range(int(lengths[0]))]
    steps = scores[torch.cat([starts[:count] + step for step, count in enumerate(counts)])].split(counts)
    forward, finished = transitions[OUTSIDE] + steps[0], []
    for step in steps[1:]:
        finished.append(forward[len(step) :])
        forward = (forward[: len(step), :, None] + transitions).logsumexp(1) + step
    return (torch.cat([*finished, forward]) + transitions[:, OUTSIDE]).logsumexp(1).sum()


def loss(scores: Tensor, transitions: Tensor, lengths: Tensor, inside: Tensor, linked: Tensor) -> Tensor:
    """Cross-entropy with the chain in which each token is `inside` a name, and `linked` to the last, so probably."""
    is_first = torch.zeros(len(inside), dtype=torch.bool).index_fill_(0, lengths.cumsum(0) - lengths, True)
    linked = torch.minimum(linked, torch.minimum(inside, inside.roll(1))) * ~is_first
    back, onward = (link / inside.clamp(min=1e-6) for link in (linked, linked.roll(-1)))
    shares = [(1 - back) * onward, back * onward, back * (1 - onward), (1 - back) * (1 - onward)]
    tags = torch.stack([1 - inside, *(inside * share for share in shares)], dim=1)
    before = torch.where(is_first[:, None], torch.eye(TAGS)[OUTSIDE], tags.roll(1, 0))
    pairs = (before * _OPENS / linked.clamp(min=1e-6)[:, None]).T @ (tags * _CONTINUES)
    pairs += (before * (1 - _OPENS) / (1 - linked).clamp(min=1e-6)[:, None]).T @ (tags * (1 - _CONTINUES))
    pairs[:, OUTSIDE] += tags[is_first.roll(-1)].sum(0)
    return log_partition(scores, transitions, lengths) - (tags * scores).sum() - (pairs * transitions).sum()


def marginals(scores: Tensor, transitions: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """`inside` and `linked`, as this CRF sees them."""
    scores = scores.detach().requires_grad_()
    (tags,) = torch.autograd.grad(log_partition(scores, transitions.detach(), lengths), scores)
    return 1 - tags[:, OUTSIDE], tags @ _CONTINUES
