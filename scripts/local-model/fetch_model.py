"""Download a Llama-shaped model with a byte-level BPE tokenizer, and write it as GGUF.

Usage: fetch_model.py NAME OUTPUT.gguf
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray

Tensor = NDArray[np.float32]
FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def read_tensors(path: Path) -> Iterator[tuple[str, Tensor]]:
    """NumPy has no bfloat16, so each value is widened to the float32 that it starts."""
    data = np.memmap(path, mode="r")
    body = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header = json.loads(data[8:body].tobytes())
    header.pop("__metadata__", None)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            sys.exit(f"error: {name} is {entry['dtype']}, and only BF16 is supported")
        start, end = entry["data_offsets"]
        halves = data[body + start : body + end].view(np.uint16)
        widened = halves.astype(np.uint32) << 16
        yield name, widened.view(np.float32).reshape(entry["shape"])


def interleave(weights: Tensor, heads: int) -> Tensor:
    """llama.cpp rotates neighbouring rows of a head, not its two halves."""
    by_half = weights.reshape(heads, 2, -1, weights.shape[1])
    return by_half.swapaxes(1, 2).reshape(weights.shape)


def add_shape(writer: gguf.GGUFWriter, config: Any) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [kinds.CONTROL if token in special else kinds.NORMAL for token in tokens]
    )
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def add_weights(writer: gguf.GGUFWriter, folder: Path, config: Any) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    eight_bits = gguf.GGMLQuantizationType.Q8_0
    for source, weights in read_tensors(folder / "model.safetensors"):
        if source.endswith("q_proj.weight"):
            weights = interleave(weights, config["num_attention_heads"])
        elif source.endswith("k_proj.weight"):
            weights = interleave(weights, config["num_key_value_heads"])
        name = names.get_name(source, try_suffixes=[".weight"])
        if name is None:
            sys.exit(f"error: {source} is not a tensor of a Llama model")
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            packed = gguf.quantize(weights, eight_bits)
            writer.add_tensor(name, packed, raw_dtype=eight_bits)


def main(name: str, output: Path) -> None:
    folder = output.with_suffix("")
    snapshot_download(name, allow_patterns=FILES, local_dir=folder)
    config = read_json(folder / "config.json")
    partial = output.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, "llama")
    add_shape(writer, config)
    add_tokenizer(writer, folder)
    add_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(output)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
