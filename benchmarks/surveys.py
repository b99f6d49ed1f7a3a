"""Made-up panels of experts, for tests and benchmarks."""

import numpy as np

from omkg.model.survey import Answer, Survey


def random_survey(experts: int, criteria: int, seed: int, split: bool = False) -> Survey:
    """Noisy answers around one opinion or, if split, around it and its opposite."""
    random = np.random.default_rng([seed, experts, criteria])
    opinion = random.permutation(np.linspace(-1, 1, criteria))
    answers = []
    for expert in range(experts):
        own = (-opinion if split and expert % 2 else opinion) + random.normal(0, 0.3, criteria)
        best, worst = (
            tuple(np.clip(np.rint(np.exp(gaps)), 1, 9).astype(int).tolist())
            for gaps in (own.max() - own, own - own.min())
        )
        answers.append(Answer(f"expert-{expert + 1}", best, worst))
    return Survey("made-up", tuple(f"c{number + 1}" for number in range(criteria)), tuple(answers))
