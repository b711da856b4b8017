"""The odds questions, each declared once. Its command, its form and its route in the API follow from that.

To add one, write a `Question` and list it in `QUESTIONS`.
"""

from scarbook.questions.answering import Answered, answer
from scarbook.questions.attacks import AimQuestion, BlowQuestion, EndureQuestion, MatchupsQuestion
from scarbook.questions.bag import BagQuestion
from scarbook.questions.balance import BalanceQuestion
from scarbook.questions.fight import FightQuestion
from scarbook.questions.preparing import DifficultyQuestion, HowManyQuestion, ReplayQuestion, SeriesQuestion
from scarbook.questions.question import Compare, Question, Vary
from scarbook.questions.sources import Files, Sources

QUESTIONS: dict[str, type[Question]] = {
    question.command.words.split()[-1]: question
    for question in (
        BlowQuestion,
        EndureQuestion,
        AimQuestion,
        MatchupsQuestion,
        BagQuestion,
        FightQuestion,
        DifficultyQuestion,
        HowManyQuestion,
        SeriesQuestion,
        ReplayQuestion,
        BalanceQuestion,
    )
}

__all__ = ["QUESTIONS", "Answered", "Compare", "Files", "Question", "Sources", "Vary", "answer"]
