import itertools

import numpy as np
import pytest
import torch

from ohae.errors import OhaeError
from ohae.models.hashed.features import Features
from ohae.models.hashed.network import UNIT
from ohae.models.hashed.spelling import respell
from ohae.training.student import fit_student
from ohae.training.student_network import RowAdagrad, StudentNetwork
from ohae.training.student_settings import StudentSettings
from support.hashed import SMALL

LINEAR = SMALL.model_copy(update={"dimension": 0})
UNCONVOLVED = SMALL.model_copy(update={"dilations": ()})


def settings(**changes):
    return StudentSettings(**{"shape": SMALL, "epochs": 30, "batch_size": 16, "learning_rate": 0.01} | changes)


def scores(model, texts, task="hate"):
    return 1 / (1 + np.exp(-model.margins(texts)[:, model.outputs.index(task)]))


@pytest.mark.parametrize("shape", [SMALL, UNCONVOLVED, LINEAR])
def test_the_numpy_model_equals_the_torch_one(shape):
    torch.manual_seed(0)
    network = StudentNetwork(shape, 3).eval()
    network.table.copy_(torch.randint(-127, 128, network.table.shape) / UNIT)
    torch.nn.init.normal_(network.biases)
    for layer in network.layers[:-1]:
        layer.weight.data *= 3  # So that some activations meet the ceiling.
    features = Features.of([respell(text) for text in ["", "가", "오늘 날씨가 참 좋네요 ㅋㅋ", "Hello, 세상 123 🙂"]])
    expected = network(network.summed(features.rows(shape.rows).T.copy()), features).detach().numpy()
    assert network.rounded().margins(features) == pytest.approx(expected, abs=0.06)


def test_a_step_moves_a_row_by_its_summed_gradient_and_leaves_the_others():
    network = StudentNetwork(LINEAR, 1)
    rows, kept = np.array([[5, 7], [5, 9]]), np.array([[True, True], [True, False]])
    RowAdagrad(network, 1, 0.1, damping=9).step(rows, kept, torch.tensor([[4.0], [-1.0]]), share=1)
    moved = {row: network.table[row].item() for row in network.table[:, 0].nonzero().ravel().tolist()}
    assert moved == pytest.approx({5: -0.1 * 3 / 18**0.5, 7: -0.1 * 4 / 5})


def test_it_learns_a_negation_that_a_linear_model_cannot():
    cases = list(
        itertools.product(["좋다", "싫다"], ["정말 그런 것 같", "진짜 오늘 보니", "내 생각에는"], ["맞다", "아니다"])
    )
    texts = [" ".join(case) for case in cases]
    labels = np.array([(first == "싫다") == (last == "맞다") for first, _, last in cases])

    def accuracy(shape):
        model = fit_student(texts, labels[:, None], ["hate"], settings(shape=shape, epochs=150))
        return np.mean((scores(model, texts) > 0.5) == labels)

    assert accuracy(SMALL) == 1
    assert accuracy(LINEAR) < 0.9


def test_a_conditional_student_fits_its_targets_and_never_scores_hate_above_toxic():
    texts, targets = ["사과", "바나나"] * 16, [[0.4, 0.8], [0.1, 0.2]] * 16
    model = fit_student(texts, targets, ["hate", "toxic"], settings(conditional=True))
    assert scores(model, texts[:2]) == pytest.approx([0.4, 0.1], abs=0.05)
    assert scores(model, texts[:2], "toxic") == pytest.approx([0.8, 0.2], abs=0.05)

    contradiction = fit_student(texts, [[0.9, 0.1]] * 32, ["hate", "toxic"], settings(conditional=True))
    assert (scores(contradiction, texts[:2]) < scores(contradiction, texts[:2], "toxic")).all()


def test_it_follows_soft_targets_and_weights_and_skips_unknown_ones():
    texts = ["사과", "사과", "바나나", "바나나"] * 8
    targets = [[0.3, 0.9], [0.3, np.nan], [1, 0.1], [0, 0.1]] * 8
    model = fit_student(texts, targets, ["hate", "toxic"], settings(), weights=[1, 1, 3, 1] * 8)
    assert scores(model, ["사과", "바나나"]) == pytest.approx([0.3, 0.75], abs=0.05)
    assert scores(model, ["사과", "바나나"], "toxic") == pytest.approx([0.9, 0.1], abs=0.05)


def test_the_seed_alone_decides_the_model():
    def fitted(seed):
        torch.rand(1)
        return scores(fit_student(["사과", "배"], [[1], [0]], ["hate"], settings(epochs=5, seed=seed)), ["사과 배"])

    assert fitted(0) == fitted(0) != fitted(1)


@pytest.mark.parametrize(("targets", "weights"), [([[1, 0]], None), ([[2]], None), ([[1]], [-1]), ([[1]], [1, 1])])
def test_targets_or_weights_that_do_not_fit_are_refused(targets, weights):
    with pytest.raises(OhaeError, match="student"):
        fit_student(["사과"], targets, ["hate"], settings(), weights)


def test_a_student_keeps_an_inherited_table_and_learns_only_what_it_lacks():
    wide = np.zeros((20_000, 1), np.int8)
    for text, entry in {"사과": 2, "포도송이": 20}.items():
        wide[Features.of([text]).rows(len(wide))] = entry
    texts, targets = ["사과", "바나나"] * 16, [[0.3, 0.8], [0.1, 0.2]] * 16
    model = fit_student(texts, targets, ["hate", "toxic"], settings(), wide=wide)
    assert scores(model, texts[:2]) == pytest.approx([0.3, 0.1], abs=0.05)
    assert scores(model, ["포도송이"]) > 0.9
