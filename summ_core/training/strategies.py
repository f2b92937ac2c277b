"""The training strategies of survey §3, as a stage's settings. The default is teacher forcing."""

import re
from math import exp, inf
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from summ_core.metrics.rouge import ROUGES
from summ_core.schema import Schema


class _Decaying(Schema):
    decay: Literal["linear", "exponential", "inverse-sigmoid"] = "linear"
    alpha: float = Field(gt=0)
    floor: float = Field(0, ge=0, le=1)

    @model_validator(mode="after")
    def _check_alpha(self) -> Self:
        if (self.alpha < 1) if self.decay == "inverse-sigmoid" else (self.alpha > 1):
            limit = "least" if self.decay == "inverse-sigmoid" else "most"
            raise ValueError(f"{self.decay} decay needs an alpha of at {limit} 1")
        return self

    def truth_rate(self, step: int) -> float:
        """Return the probability of feeding the decoder the reference's word, at a training step.

        See Eq. 31 of the NATS survey (Shi et al.).
        """
        if self.decay == "linear":
            rate = 1 - self.alpha * step
        elif self.decay == "exponential":
            rate = self.alpha**step
        else:
            rate = self.alpha / (self.alpha + exp(min(step / self.alpha, 700)))
        return max(rate, self.floor)


class ScheduledSampling(_Decaying):
    """This strategy sometimes feeds the decoder its own sampled word in place of the reference's.

    See Bengio et al. 2015, and Eq. 30 of the NATS survey (Shi et al.).
    """

    name: Literal["scheduled-sampling"]


class EndToEnd(_Decaying):
    """This strategy sometimes feeds the decoder a blend of its likeliest words' embeddings.

    See Ranzato et al. 2015, and Eq. 32 of the NATS survey (Shi et al.).
    """

    name: Literal["end-to-end"]
    top_k: int = Field(5, ge=1, le=100)


_REWARDS = (*ROUGES, "novelty", "entailment")
_TERM = re.compile(rf" *(?:(?=[\d.]*[1-9])(\d*\.?\d+) *\* *)?({'|'.join(_REWARDS)}) *")


def reward_terms(name: str) -> list[tuple[str, float]]:
    """Parse a reward such as 9*rougeL+novelty into (name, weight) pairs.

    A user's own reward, written as module:function, gives an empty list.
    """
    module, _, function = name.rpartition(":")
    if module and function.isidentifier():
        return []
    terms = [_TERM.fullmatch(term) for term in name.split("+")]
    if not all(terms):
        raise ValueError(
            f"{name!r} is not a reward; give {', '.join(_REWARDS)}, a sum such as "
            "0.9*rougeL+0.1*novelty, or a function as module:name or file.py:name"
        )
    return [(term[2], float(term[1] or 1)) for term in terms if term]


def _known_reward(name: str) -> str:
    reward_terms(name)
    return name


_Reward = Annotated[str, AfterValidator(_known_reward)]


class PolicyGradient(Schema):
    reward: _Reward = "rougeL"
    alternate_reward: _Reward | None = None  # for every second batch (Pasunuru and Bansal 2018)
    gamma: float = Field(1.0, gt=0, le=1)  # the mixed loss: γ L_RL + (1 - γ) L_XENT
    temperature: float = Field(1.0, gt=0, le=10)
    samples: int = Field(4, ge=2, le=64)  # for each text
    opening_weight: float = Field(0, ge=0)  # a further reward for starting as the text does
    min_length: int | None = Field(None, ge=0)  # of the samples; by default, the search's
    max_length: int | None = Field(None, ge=1)
    copy_constraint: bool = False  # whether the samples keep to it, whatever the search does

    @property
    def rewards(self) -> list[str]:
        """List the names of the rewards that training steps alternate between."""
        return list(filter(None, [self.reward, self.alternate_reward]))

    def sampled_tokens(self, step: int) -> float:
        """Return how many of a summary's last tokens to sample. The reference gives the rest."""
        return inf


class Reinforce(PolicyGradient):
    """This strategy is REINFORCE, with the other samples' mean reward as a sample's baseline.

    See Williams 1992, and Eq. 39 of the NATS survey (Shi et al.).
    """

    name: Literal["reinforce"]


class Mixer(PolicyGradient):
    """This strategy trains a summary's start by cross-entropy, and its end by REINFORCE.

    The end grows as training goes on (Ranzato et al. 2015).
    """

    name: Literal["mixer"]
    delta: int = Field(2, ge=1)  # tokens
    every: int = Field(100, ge=1)  # steps

    def sampled_tokens(self, step: int) -> int:
        return self.delta * (1 + step // self.every)


class SelfCritical(PolicyGradient):
    """This strategy is REINFORCE, with the greedy summary's reward as the baseline.

    See Rennie et al. 2017, and Eq. 41 of the NATS survey (Shi et al.).
    """

    name: Literal["self-critical"]
    samples: int = Field(1, ge=1, le=64)


class MinimumRisk(PolicyGradient):
    """This strategy minimises the expected cost, 1 - reward, of a few samples and the reference.

    See Shen et al. 2016.
    """

    name: Literal["minimum-risk"]
    sharpness: float = Field(5e-3, gt=0, le=10)  # their α


class LearnedCritic(PolicyGradient):
    """This strategy rewards a sample by a classifier's probability that a person wrote it.

    See Li et al. 2018. The `reward` setting is not trained on: it is only reported on the learning
    curve.
    """

    name: Literal["learned-critic"]
    gamma: float = Field(0.5, gt=0, le=1)  # likelihood is the paper's other critic


class Mert(Schema):
    """This strategy tunes a model's feature weights for the mean of ROUGE-1, 2 and L.

    It is minimum error rate training (Och 2003), with which Rush et al. 2015 tune their ABS+ model.
    """

    name: Literal["mert"]
    stride: float = Field(1.0, gt=0, le=100)  # of the first round; each later one halves it


class ActorCritic(Schema):
    """This strategy trains only the sentence extractor of a `rewrite` model, by actor-critic.

    See Chen and Bansal 2018.
    """

    name: Literal["actor-critic"]
    discount: float = Field(0.95, gt=0, le=1)


Strategy = Annotated[
    ScheduledSampling
    | EndToEnd
    | Reinforce
    | Mixer
    | SelfCritical
    | MinimumRisk
    | LearnedCritic
    | Mert
    | ActorCritic,
    Field(discriminator="name"),
]
