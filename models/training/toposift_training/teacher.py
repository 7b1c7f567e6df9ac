"""Fine-tunes a transformer on gold, then has it label unlabelled text under GeoWebNews's conventions."""

from __future__ import annotations

import json
import random
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from . import corpora
from .corpora import CONVENTIONS, TYPES, Doc

ENCODER = "FacebookAI/roberta-base"
# Sized for one CPU core: the top layers are cut, and the bottom ones are not trained.
LAYERS, FROZEN_LAYERS = 8, 3
MAX_PIECES, BATCH_PIECES = 128, 384
OUTSIDE, BEGIN, INSIDE = range(3)

# Words drawn from each corpus. GeoWebNews is seen several times, as it alone has the taxonomy.
GOLD_WORDS = {
    "train/geowebnews": 100_000,
    "train/lgl": 45_000,
    "train/humset": 25_000,
    "train/semeval2019": 8_000,
    "train/geocorpora": 14_000,
    "train/idrisi-r": 10_000,
    "train/humaid1000": 5_000,
    "train/harvey2017": 3_000,
    "ner/worldwide": 25_000,
}
# Words to label from each corpus. Gold sets of other conventions serve as unlabelled text too.
LABEL_WORDS = {
    "ner/worldwide": 130_000,
    "text/wmt-news": 85_000,
    "text/bbc-news": 100_000,
    "text/abc-rural-science": 50_000,
    "train/lgl": 35_000,
    "train/humset": 15_000,
    "text/crisislex": 25_000,
    "text/situation-reports": 15_000,
    "text/disaster-messages": 20_000,
    "text/floodlist-uk": 10_000,
    "text/factbook": 10_000,
    "text/wikitext2": 10_000,
    "train/wiktor": 15_000,
}
_INNER_CAPITAL = re.compile(r"[a-z,] +#?[A-Z]")


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(ENCODER, num_hidden_layers=LAYERS, add_pooling_layer=False)
        for frozen in (self.encoder.embeddings, self.encoder.encoder.layer[:FROZEN_LAYERS]):
            frozen.requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.tags, self.types = nn.Linear(width, 3), nn.Linear(width, len(TYPES))
        self.additions = nn.Parameter(torch.zeros(len(CONVENTIONS), width, 3))

    def forward(self, pieces: Tensor, mask: Tensor, conventions: Tensor) -> tuple[Tensor, Tensor]:
        # Twice as fast where the processor has bfloat16, and far slower where it has not.
        with torch.autocast("cpu", enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16"))):
            states = self.encoder(input_ids=pieces, attention_mask=mask).last_hidden_state.float()
        additions = self.additions[conventions] * (conventions > 0)[:, None, None]
        return self.tags(states) + states @ additions, self.types(states)


def _encode(tokenizer: Any, sentence: Doc) -> Doc:
    """Adds the word pieces, and their spans in bytes."""
    text = sentence["text"]
    spaced = " " + re.sub(r"\s", " ", text)
    encoded = tokenizer(spaced, return_offsets_mapping=True)
    byte_at = [0, *accumulate((len(char.encode()) for char in text), initial=0)]
    kept = [
        (piece, (byte_at[start], byte_at[end]))
        for piece, (start, end) in zip(encoded["input_ids"], encoded["offset_mapping"], strict=True)
        if spaced[start:end].strip() or piece in (tokenizer.bos_token_id, tokenizer.eos_token_id)
    ]
    return {**sentence, "pieces": [piece for piece, _ in kept], "spans": [span for _, span in kept]}


def _batches(sentences: list[Doc], rng: random.Random) -> list[list[Doc]]:
    batches: list[list[Doc]] = [[]]
    for sentence in sorted(sentences, key=lambda s: (len(s["pieces"]), rng.random())):
        if len(sentence["pieces"]) * len(batches[-1]) > BATCH_PIECES:
            batches.append([])
        batches[-1].append(sentence)
    rng.shuffle(batches)
    return batches


def _inputs(batch: list[Doc]) -> tuple[Tensor, Tensor, Tensor]:
    pieces = nn.utils.rnn.pad_sequence([torch.tensor(s["pieces"]) for s in batch], batch_first=True, padding_value=1)
    return pieces, pieces != 1, torch.tensor([CONVENTIONS.index(s["convention"]) for s in batch])


def _loss(teacher: Teacher, batch: list[Doc]) -> Tensor:
    tag_logits, type_logits = teacher(*_inputs(batch))
    tags = torch.full(tag_logits.shape[:2], -100)
    allowed = torch.ones(type_logits.shape, dtype=torch.bool)
    for row, sentence in enumerate(batch):
        tags[row, : len(sentence["pieces"])] = OUTSIDE
        for toponym in sentence["toponyms"]:
            inside = [i for i, (s, e) in enumerate(sentence["spans"]) if s < toponym["end"] and toponym["start"] < e]
            tags[row, inside] = INSIDE
            tags[row, inside[:1]] = BEGIN
            allowed[row, inside[:1]] = torch.tensor(corpora.allowed_types(sentence["convention"], toponym))
    type_loss = -type_logits.log_softmax(-1).masked_fill(~allowed, -1e4).logsumexp(-1).sum()
    tag_loss = nn.functional.cross_entropy(tag_logits.transpose(1, 2), tags, reduction="sum")
    return (tag_loss + type_loss) / BATCH_PIECES


def _draw(tokenizer: Any, pool: list[Doc], words: int, rng: random.Random, passes: int) -> Iterator[Doc]:
    for _ in range(passes):
        for sentence in rng.sample(pool, len(pool)):
            encoded = _encode(tokenizer, sentence)
            if len(encoded["pieces"]) <= MAX_PIECES:
                yield encoded
                words -= len(sentence["text"].split())
            if words <= 0:
                return


def _pool(folder: Path, name: str) -> list[Doc]:
    """The sentences worth a transformer's time: those that may hold a name."""
    docs = corpora.read_lines(folder / f"{name}.jsonl.gz") if name.startswith("text/") else corpora.load(folder, name)
    return [
        {**sentence, "corpus": name, "id": doc["id"]}
        for doc in docs
        if not doc.get("dev")
        for sentence in corpora.sentences(doc)
        if sentence["toponyms"] or _INNER_CAPITAL.search(sentence["text"])
    ]


def fine_tune(folder: Path, out: Path) -> None:
    rng, tokenizer = random.Random(0), AutoTokenizer.from_pretrained(ENCODER)
    torch.manual_seed(0)
    drawn = []
    for name, words in GOLD_WORDS.items():
        whole = name == "train/geowebnews"
        pool = [s for s in _pool(folder, name) if whole or s["toponyms"] or rng.random() < 0.3]
        drawn += [{**s, "convention": corpora.GOLD[name]} for s in _draw(tokenizer, pool, words, rng, passes=4)]
    batches, teacher = _batches(drawn, rng), Teacher().train()
    heads = [teacher.additions, *teacher.tags.parameters(), *teacher.types.parameters()]
    body = [parameter for parameter in teacher.encoder.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW([{"params": body, "lr": 1.2e-4}, {"params": heads, "lr": 1e-3}], fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 40, 1 - step / len(batches)))
    for step, batch in enumerate(batches):
        loss = _loss(teacher, batch)
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(body + heads, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 25 == 0:
            print(f"teacher: step {step} of {len(batches)}, loss {loss.item():.3f}", flush=True)
    torch.save(teacher.state_dict(), out)


def _label(teacher: nn.Module, batch: list[Doc]) -> Iterator[Doc]:
    """Keeps, for each piece that may be part of a name: its span, P(begin), P(inside) and the types' odds."""
    with torch.inference_mode():
        tags, types = (logits.softmax(-1).double().round(decimals=3) for logits in teacher(*_inputs(batch)))
    for row, sentence in enumerate(batch):
        offset = sentence["offset"]
        soft = [
            [offset + start, offset + end, *tags[row, i, BEGIN:].tolist(), types[row, i].tolist()]
            for i, (start, end) in enumerate(sentence["spans"])
            if start < end and tags[row, i, OUTSIDE] < 0.99
        ]
        span = [offset, offset + len(sentence["text"].encode())]
        yield {"corpus": sentence["corpus"], "id": sentence["id"], "span": span, "soft": soft}


def label(folder: Path, weights: Path, place_words: set[str], out: Path) -> None:
    """Writes labels in random order as they come, so a run that is cut short is still a fair sample.

    The teacher is not quantised: in int8 it was only a quarter faster, and lost five points on the development slice.
    """
    rng, tokenizer, teacher = random.Random(0), AutoTokenizer.from_pretrained(ENCODER), Teacher().eval()
    teacher.load_state_dict(torch.load(weights))

    def is_worth_labelling(sentence: Doc) -> bool:
        words = re.findall(r"\w+", sentence["text"])
        names = len(sentence["toponyms"]) or sum(word in place_words for word in words[1:])
        return rng.random() < 0.08 + 16 * names / (len(words) + 1)

    drawn = [
        {**sentence, "convention": "geowebnews"}
        for name, words in LABEL_WORDS.items()
        for sentence in _draw(tokenizer, list(filter(is_worth_labelling, _pool(folder, name))), words, rng, passes=1)
    ]
    print(f"teacher: labelling {len(drawn)} sentences", flush=True)
    with out.open("w", encoding="utf-8") as file:
        for batch in _batches(drawn, rng):
            file.writelines(json.dumps(labels) + "\n" for labels in _label(teacher, batch))
            file.flush()
