"""Sampling and Occlusion (Jin et al., 2020)."""
