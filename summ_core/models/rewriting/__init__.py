"""Sentence rewriting (Chen and Bansal 2018; survey §2.8.3): two models in a row."""
