"""Safety exchanges and commands are never refused for size, so a flood of them pushes out their own oldest."""

from agents.state import State

MOST_MESSAGES = 600
MOST_TEXT = 200_000
ALWAYS_KEPT = 2  # the latest message and its answer, whatever their length


def within_ceiling(state: State) -> State:
    cited = {evidence.message_id for evidence in state.evidence}
    unlimited = [each for each in state.messages if each.kind in ("care", "command") and each.id not in cited]
    count, size, dropped = len(unlimited), sum(len(each.text) for each in unlimited), set()
    for message in unlimited[:-ALWAYS_KEPT]:
        if count <= MOST_MESSAGES and size <= MOST_TEXT:
            break
        dropped.add(message.id)
        count, size = count - 1, size - len(message.text)
    if not dropped:
        return state
    return state.but(
        messages=tuple(each for each in state.messages if each.id not in dropped),
        waiting_ids=tuple(each for each in state.waiting_ids if each not in dropped),
    )
