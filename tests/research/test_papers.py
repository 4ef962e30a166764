import pytest

from knowledge.research import ResearchError, papers


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("emotion  granularity", "all:emotion AND all:granularity"),
        (
            'ti:"active listening" ANDNOT (cat:cs.CV OR robot)',
            'ti:"active listening" ANDNOT ( cat:cs.CV OR all:robot )',
        ),
        ("“social sycophancy”　ＬＬＭ", 'all:"social sycophancy" AND all:LLM'),
        ("ELEPHANT: measuring & more", "all:ELEPHANT AND all:measuring AND all:more"),
    ],
)
def test_a_query_is_put_in_arxivs_syntax(arxiv, typed, sent):
    papers.search(typed, 3)
    [(_, asked)] = arxiv.asked
    assert (asked["search_query"], asked["max_results"]) == (sent, "3")


def test_a_pasted_link_looks_up_that_paper(arxiv):
    assert papers.search("https://arxiv.org/pdf/2401.00001v2.pdf")[0].arxiv_id == "2401.00001"
    assert arxiv.asked[0][1]["id_list"] == "2401.00001"


@pytest.mark.parametrize("query", ["", '"open', "a AND", "OR a", "(a", "a)", "()", "?", "a" * 501])
def test_a_malformed_query_is_refused_without_a_request(arxiv, query):
    with pytest.raises(ResearchError, match="检索式有误"):
        papers.search(query)
    assert arxiv.asked == []


@pytest.mark.parametrize(
    ("query", "cause"),
    [("error200", "检索式有误"), ("error400", "检索式有误"), ("throttled", "繁忙"), ("down", "繁忙")],
)
def test_arxivs_refusals_are_told_apart(arxiv, query, cause):
    with pytest.raises(ResearchError, match=cause):
        papers.search(query)


def test_no_result_is_not_an_error_but_no_network_is(arxiv, monkeypatch):
    monkeypatch.setattr(papers, "PAUSE_SECONDS", 0)
    assert papers.search("nothing") == []
    arxiv.shutdown()
    arxiv.server_close()
    with pytest.raises(ResearchError, match="连不上"):
        papers.search("nothing")


def test_a_second_search_waits_its_turn(arxiv, monkeypatch):
    waits = []
    monkeypatch.setattr(papers.time, "sleep", waits.append)
    papers.search("one")
    papers.search("two")
    assert len(waits) == 1
    assert 0 < waits[0] <= 3
