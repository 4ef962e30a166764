"""The local worksheet: what a message adds to the draft, the topics and the open questions."""

from collections.abc import Iterator, Sequence

from agents.lexicon import has, is_all, pattern
from agents.local.drafting import draft
from agents.local.lines import LONGEST_REMARK, Line
from agents.reading import Clause, Matter, Reading, Stance, Whose
from agents.roles import Mention, WorksheetUpdate
from agents.view import View
from agents.vocabulary import Layer, Signal

_LEFT_OPEN = (Signal.ASKS_DECISION, Signal.ASKS_MOTIVE, Signal.ASKS_VERDICT)
_MOST_UNKNOWNS = 2
_RECENT_LINES = 30


class LocalWorksheet:
    async def update(self, view: View) -> WorksheetUpdate:
        reading, running = view.reading, view.state.active_topic
        story = {span.number for span in view.story}
        if Signal.SARCASM in reading.signals:
            story -= {clause.span for clause in reading.clauses if is_all("mock_praise", clause.text)}

        def told(clauses: Sequence[Clause]) -> list[Clause]:
            return [clause for clause in clauses if clause.span in story and clause.text]

        def mention(matter: Matter) -> Mention:
            return Mention(matter.label, tuple(clause.span for clause in told(matter.clauses)))

        main, *others = reading.topics or [Matter("", ())]
        replaces = view.hearing.corrects and not reading.feelings
        proposals = draft(told(main.clauses), told(reading.clauses), view.state, replaces=replaces)
        unknowns = tuple(_unknowns(reading, told(reading.clauses)))[:_MOST_UNKNOWNS]
        denied = {each.phrase for each in reading.feelings if (each.whose, each.stance) == (Whose.USER, Stance.NEGATED)}
        opens = (proposals or unknowns) and main.label and (not running or running.label != main.label)
        return WorksheetUpdate(
            proposals,
            withdrawn_ids=tuple(item.id for item in view.state.items[-_RECENT_LINES:] if item.text in denied),
            topic=Mention(main.label, mention(main).spans[:1]) if opens else None,
            later=tuple(map(mention, others)),
            unknowns=unknowns,
            heavy=Signal.HEAVY_NEWS in reading.signals,
        )


def _unknowns(reading: Reading, told: Sequence[Clause]) -> Iterator[Mention]:
    asked: set[int] = set()
    for signal in _LEFT_OPEN:
        clauses = reading.cues[signal].clauses if signal in reading.cues else ()
        if clauses and all(clause in told and clause.span not in asked for clause in clauses):
            asked.update(clause.span for clause in clauses)
            line = Line(Layer.MEANING, clauses)
            text = pattern("asking_frame").sub("", line.text)
            if 3 <= len(text) <= LONGEST_REMARK and not has("not_a_question_of_fact", text):
                yield Mention(text, line.proposal().spans)
    for clause in told:
        wonders = pattern("wonders").match(clause.text)
        if wonders and clause.layer is None and clause.span not in asked and not clause.feelings:
            text = clause.text[wonders.end() :]
            if len(text) >= 5 and has("open_question", text) and not has("not_a_question_of_fact", text):
                yield Mention(text, (clause.span,))
