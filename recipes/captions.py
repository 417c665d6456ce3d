"""Rebuild captions.npz: the text encoder's vector for all that each icon concept is called."""

from collections import Counter, defaultdict

import numpy as np

from pointat.language.captions import caption_key
from pointat.language.encoder import TextEncoder
from pointat.language.words import plain
from pointat.synthetic import lexicon
from recipes.common import WEIGHTS, kept
from recipes.icons.__main__ import labelled
from recipes.icons.vocabulary import concepts, index_by_key, key_of

MAIN_CAPTIONS, ALIASES = 3, 6


def main() -> None:
    vocabulary = kept("icon-vocabulary", concepts)
    index = index_by_key(vocabulary)
    runs = [
        ([each.name, *each.synonyms], [each.name, *each.captions[:MAIN_CAPTIONS]], [each.name, *each.captions])
        for each in vocabulary
    ]
    controls = [control for group in lexicon.groups() for control in group.controls]
    for control in controls:
        # The lexicon knows which commands an icon stands for.
        for icon in control.icons[:2] if control.role in ("command", "tab", "link") else ():
            if (at := index.get(key_of(plain(icon)))) is not None:
                runs[at][2].extend(control.labels[:2])
    # So do the aliases of icon sets, and the commands that share an icon in an office theme.
    aliases: dict[int, Counter[str]] = defaultdict(Counter)
    for glyph, labels in labelled("training", vocabulary):
        aliases[labels[0]].update(glyph.names if glyph.family.source == "office" else glyph.names[:3])
    for at, counts in aliases.items():
        runs[at][2].extend(name for name, count in counts.most_common(ALIASES) if count > 2)
    texts = [text for tiers in runs for run in tiers for text in run] + [each.labels[0] for each in controls]
    spelled = {caption_key(text): plain(text) for text in reversed(texts)}
    rows = {key: at for at, key in enumerate(spelled)}
    vectors = TextEncoder(threads=None)(list(spelled.values()))
    vectors[rows[""]] = 1e-6  # "No icon" is like nothing.
    steps = np.abs(vectors).max(axis=1) / 127
    captions = [list(dict.fromkeys(rows[caption_key(text)] for text in run)) for tiers in runs for run in tiers]
    np.savez_compressed(
        WEIGHTS / "captions.npz",
        vectors=np.round(vectors / steps[:, None]).astype(np.int8),
        steps=steps,
        keys=np.frombuffer("\n".join(rows).encode(), np.uint8),
        captions=np.concatenate(captions).astype(np.int32),
        starts=np.cumsum([0, *map(len, captions[:-1])]).astype(np.int32),
    )
    print(f"wrote captions.npz: {len(rows)} captions for {len(vocabulary)} concepts")


if __name__ == "__main__":
    main()
