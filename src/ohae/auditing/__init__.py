"""The audit: where a model raises false alarms, and which words are behind them."""
