"""A pretrained Transformer through its own `generate`, on the text and settings that we use."""

from typing import Any

import transformers

import summ_core
from benchmarks.workers import workload
from benchmarks.workers.ours import story
from summ_core.checkpoint.pretrained import read_generation


def summarize(name: str, example: str, beam: str = "") -> workload.Job:
    folder = summ_core.download(name)
    search, values, _ = read_generation(folder)
    trace = summ_core.load(name).explain(story(example), summary="Read.")
    read = trace.text[trace.source_spans[0][0] : trace.source_spans[-1][1]]
    prompt = str(search.prompt).replace("{text}", read)

    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
    is_chat = bool(tokenizer.chat_template)
    kind = transformers.AutoModelForCausalLM if is_chat else transformers.AutoModelForSeq2SeqLM
    network: Any = kind.from_pretrained(folder, dtype="float32")
    values = {"max_new_tokens": search.max_length} | values
    values["num_beams"] = int(beam or search.beam_size)

    def generate() -> str:
        if is_chat:
            message = [{"role": "user", "content": prompt}]
            inputs = tokenizer.apply_chat_template(
                message, add_generation_prompt=True, return_tensors="pt"
            )
        else:
            inputs = tokenizer(prompt, return_tensors="pt")
        (ids,) = network.generate(**inputs, **values)
        first = inputs["input_ids"].shape[1] if is_chat else 0
        return tokenizer.decode(ids[first:], skip_special_tokens=True)

    return generate


if __name__ == "__main__":
    transformers.utils.logging.set_verbosity_error()
    transformers.utils.logging.disable_progress_bar()
    workload.serve({"summarize": summarize})
