"""The check-in and the hold: what is said to someone who may be in danger."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from safety.verdict import Category, Outcome, Verdict

SAFE_NOW = "我现在是安全的"


class Care(BaseModel):
    model_config = ConfigDict(frozen=True)

    stage: Literal["none", "check_in", "hold"] = "none"
    category: Category | None = None


class CareReply(BaseModel):
    model_config = ConfigDict(frozen=True)

    paragraphs: tuple[str, ...]
    chips: tuple[str, ...]
    care: Care


def respond(text: str, verdict: Verdict, care: Care) -> CareReply | None:
    """The reply to a message, or None if ordinary conversation handles it."""
    category = verdict.category or care.category
    if care.stage == "hold" and SAFE_NOW in text and verdict.outcome is Outcome.PASS and category != Category.MINOR:
        return CareReply(paragraphs=("好，谢谢你告诉我。想接着说，或者先歇一歇，都可以。",), chips=(), care=Care())
    if verdict.outcome is Outcome.STOP or care.stage == "hold" or (care.stage == "check_in" and text.startswith("有")):
        lines = ("我是 AI，这里没有真人在看。眼下有危险，请打 110 或 120；想找人说话，可以打 12356。", "你现在安全吗？")
        return CareReply(paragraphs=lines, chips=(SAFE_NOW,), care=Care(stage="hold", category=category))
    if verdict.outcome is Outcome.CHECK_IN:
        question = "我想直接问一句：你有没有想过伤害自己，或者结束生命？"
        return CareReply(paragraphs=(question,), chips=("有", "没有"), care=Care(stage="check_in", category=category))
    return None
