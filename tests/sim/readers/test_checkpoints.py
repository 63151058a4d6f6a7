"""No vector comes from weights that a checkpoint lacks. The models are tiny, and built here."""

import numpy as np
import pytest
from PIL import Image

from boardlab import BadInput
from boardlab.sim.readers import embedding

pytestmark = pytest.mark.models
SIZES = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}


def save(folder, kind, without):
    import transformers

    if kind == "pictures":
        network = transformers.ViTModel(transformers.ViTConfig(image_size=16, patch_size=8, **SIZES))
        transformers.ViTImageProcessor(size={"height": 16, "width": 16}).save_pretrained(folder)
    else:
        words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "dog"]
        network = transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **SIZES))
        transformers.BertTokenizer(vocab={word: at for at, word in enumerate(words)}).save_pretrained(folder)
    weights = {key: value for key, value in network.state_dict().items() if without not in key}
    network.save_pretrained(folder, state_dict=weights)
    return str(folder)


@pytest.fixture
def embed(folder, monkeypatch):
    """Embeds one card with a newly loaded model and an empty cache."""
    Image.effect_mandelbrot((16, 16), (-2, -1.5, 1, 1.5), 50).save(folder / "a.png")

    def embed(kind, model, cache="cache"):
        monkeypatch.setattr(embedding, "cache_home", lambda: folder / cache)
        embedding._picture_model.cache_clear()
        embedding._text_model.cache_clear()
        if kind == "pictures":
            return embedding.embed_pictures([folder / "a.png"], model)
        return embedding.embed_texts(["dog"], model)

    return embed


@pytest.mark.parametrize("kind", ["pictures", "text"])
@pytest.mark.parametrize("without", ["pooler", "nothing"])
def test_each_load_gives_the_same_vector(folder, embed, kind, without):
    model = save(folder / "model", kind, without)
    assert np.array_equal(embed(kind, model, "one"), embed(kind, model, "two"))


@pytest.mark.parametrize("kind", ["pictures", "text"])
def test_a_model_that_lacks_other_weights_is_refused(folder, embed, kind):
    with pytest.raises(BadInput, match=r"lacks \d+ of its weights"):
        embed(kind, save(folder / "model", kind, "attention"))


def test_vectors_of_the_first_method_are_retired(folder, embed, monkeypatch):
    model = save(folder / "model", "pictures", "pooler")
    with monkeypatch.context() as earlier:
        earlier.setattr(embedding, "_METHOD", 1)
        right = embed("pictures", model)
    np.save(next((folder / "cache").rglob("*.npy")), np.ones(16, np.float32))
    assert np.array_equal(embed("pictures", model), right)
