"""Ablation studies: many variants trained on one budget, and their results."""
