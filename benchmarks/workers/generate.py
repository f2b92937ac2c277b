"""A pretrained Transformer through its own `generate`, with the settings that we give it."""

import transformers

from app.examples import EXAMPLES
from benchmarks.workers import workload
from summ_core.checkpoint import hub


def summarize(name: str, example: str) -> workload.Job:
    folder, search = hub.download(name), hub.HUB_MODELS[name].search
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    text = "summarize: " * ("t5" in name) + EXAMPLES[example].text

    def generate() -> object:
        (ids,) = network.generate(
            **tokenizer(text, return_tensors="pt", truncation=True),
            num_beams=search.beam_size,
            min_new_tokens=search.min_length,
            max_new_tokens=search.max_length,
            no_repeat_ngram_size=search.block_ngrams,
            length_penalty=search.length_penalty,
            early_stopping=True,
        )
        return tokenizer.decode(ids, skip_special_tokens=True)

    return generate


if __name__ == "__main__":
    transformers.utils.logging.set_verbosity_error()
    transformers.utils.logging.disable_progress_bar()
    workload.serve({"summarize": summarize})
