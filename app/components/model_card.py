"""What a model is, what it was trained on, and where it fails."""

import pandas as pd
import streamlit as st

from app.components.messages import literal
from summ_core import ModelInfo

_SCORE_COLUMNS = {
    "data": "Data",
    "examples": "Examples",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
}


def model_card(info: ModelInfo) -> None:
    card = info.card
    with st.expander(f"About this model: `{info.name}`"):
        st.markdown(literal(info.description))
        if card.get("data"):
            st.markdown(f"**Data.** {literal(card['data'])}")
        if training := card.get("training"):
            st.markdown(
                f"**Training.** {card['parameters'] / 1e6:.1f} million parameters saw "
                f"{training['pairs_seen']:,} pairs in {training['minutes']:.0f} minutes "
                f"({literal(training['hardware'])})."
            )
        if card.get("limits"):
            st.markdown("**Limits.**\n" + "".join(f"\n- {literal(x)}" for x in card["limits"]))
        if card.get("scores"):
            table = pd.DataFrame(card["scores"]).rename(columns=_SCORE_COLUMNS)
            st.dataframe(table, hide_index=True)
