"""Random models, small enough to make on the spot, in the layouts of the real ones."""

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

QWEN_TOKENS = ["<|endoftext|>", "<|im_start|>", "<|im_end|>", "<|vision_start|>", "<|vision_end|>", "<|image_pad|>"]
SMOL_TOKENS = ["<|im_start|>", "<image>", "<fake_token_around_image>", "<end_of_utterance>", "<global-img>"]
SMOL_TOKENS += [f"<row_{row}_col_{column}>" for row in range(1, 7) for column in range(1, 7)]
TEXT = {
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "initializer_range": 0.1,
    "bos_token_id": None,
    "eos_token_id": None,
    "pad_token_id": None,
}


def tokenizer(special):
    """A token for each byte."""
    letters = sorted(pre_tokenizers.ByteLevel.alphabet())
    inner = Tokenizer(models.BPE({letter: at for at, letter in enumerate(letters)}, []))
    inner.pre_tokenizer, inner.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    inner.add_special_tokens(special)
    return transformers.PreTrainedTokenizerFast(tokenizer_object=inner, eos_token=special[0])


def qwen(folder, version="2"):
    words = tokenizer(QWEN_TOKENS)
    ids = {f"{name}_token_id": words.vocab[f"<|{name}|>"] for name in ("vision_start", "vision_end")}
    rope = {"rope_type": "default", "rope_theta": 10000.0, "mrope_section": [2, 3, 3]}
    vision = {"depth": 2, "num_heads": 2}
    if version == "2":
        kind, vision = transformers.Qwen2VLConfig, vision | {"embed_dim": 32, "hidden_size": 64}
    else:
        kind = transformers.Qwen2_5_VLConfig
        vision |= {"hidden_size": 32, "intermediate_size": 32, "out_hidden_size": 64, "fullatt_block_indexes": [1]}
    config = kind(
        # As in the real ones, the table has spare rows beyond the tokenizer's.
        text_config=TEXT | {"vocab_size": len(words) + 26, "rope_parameters": rope},
        vision_config=vision | {"initializer_range": 0.1},
        image_token_id=words.vocab["<|image_pad|>"],
        tie_word_embeddings=version == "2",
        **ids,
    )
    return _saved(folder, config, words, transformers.Qwen2VLImageProcessorPil())


def smolvlm(folder):
    """Its tiles are 64 pixels, with 4 by 4 tokens."""
    words = tokenizer(SMOL_TOKENS)
    vision = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.Idefics3Config(
        text_config=TEXT | {"model_type": "llama", "vocab_size": len(words)},
        vision_config=vision | {"image_size": 64, "patch_size": 8},
        image_token_id=words.vocab["<image>"],
        scale_factor=2,
        pad_token_id=None,
    )
    images = transformers.Idefics3ImageProcessorPil(size={"longest_edge": 256}, max_image_size={"longest_edge": 64})
    return _saved(folder, config, words, images)


def siglip(folder):
    """Its tiles are 32 pixels, with 2 by 2 patches."""
    words = tokenizer(["</s>"]).backend_tokenizer
    words.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", words.token_to_id("</s>"))])
    tower = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    text = {"vocab_size": words.get_vocab_size(), "max_position_embeddings": 8, "bos_token_id": 0, "eos_token_id": 0}
    config = transformers.SiglipConfig(
        text_config=tower | text, vision_config=tower | {"image_size": 32, "patch_size": 16}
    )
    torch.manual_seed(0)
    model = transformers.SiglipModel(config)
    # Random towers would be very sure of the wrong patches. This one has no opinion.
    torch.nn.init.zeros_(model.vision_model.head.attention.out_proj.weight)
    torch.nn.init.normal_(model.vision_model.head.attention.out_proj.bias)
    model.save_pretrained(folder)
    words.save(str(folder / "tokenizer.json"))
    return folder


def gpt2(folder):
    words = tokenizer(["<|endoftext|>"])
    ends = {"bos_token_id": words.eos_token_id, "eos_token_id": words.eos_token_id}
    config = transformers.GPT2Config(vocab_size=len(words), n_embd=32, n_layer=1, n_head=2, n_positions=64, **ends)
    torch.manual_seed(0)
    for part in (transformers.GPT2LMHeadModel(config), words):
        part.save_pretrained(folder)
    return folder


def _saved(folder, config, *others):
    torch.manual_seed(0)
    for part in (transformers.AutoModelForImageTextToText.from_config(config), *others):
        part.save_pretrained(folder)
    return folder
