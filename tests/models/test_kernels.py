"""The quicker kernels give what torch's own give."""

import pytest
import torch
from torch import nn

from ohae.models.kernels import CAN_QUANTISE, Int8Linear, OneDnnLinear


@pytest.fixture
def linear():
    torch.manual_seed(0)
    return nn.Linear(64, 32)


@torch.inference_mode()
def test_onednn_gives_the_same_product(linear):
    inputs = torch.randn(3, 5, 64)
    with OneDnnLinear():
        ours = linear(inputs)
    torch.testing.assert_close(ours, linear(inputs))


@pytest.mark.skipif(not CAN_QUANTISE, reason="quantising needs an x86 processor with AVX2")
@torch.inference_mode()
def test_int8_is_close_and_an_outlier_blurs_no_other_row(linear):
    quantised, inputs = Int8Linear(linear), torch.randn(4, 64)
    torch.testing.assert_close(quantised(inputs), linear(inputs), atol=0.04, rtol=0)
    beside_an_outlier = quantised(torch.cat([inputs, 1000 * inputs]))[:4]
    torch.testing.assert_close(beside_an_outlier, quantised(inputs))
