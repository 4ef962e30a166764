import pytest

from agents.vocabulary import MoveKind


@pytest.mark.parametrize(
    ("texts", "script"),
    [
        (["我明明提前说了，室友还是带人回来住"], "mismatch"),
        (["妹妹来借车，我又烦又心虚"], "two_feelings"),
        (["周末老是我去接站"], "always"),
        (["教练就是觉得我笨"], "reads_other"),
        (["我不该为这点事生气"], "should"),
        (["本来以为她会来送我，结果就发了个表情"], "expectation"),
        (["算了 说了也没用"], "letting_drop"),
        (["想问他凭什么，最后回了个好的"], "unsaid"),
        (["挂了电话胃一直发紧"], "body"),
        (["群里没人回我", "到家也没人问一句"], "link"),
        (["下午去取车，师傅换了个轮胎"], "story_span"),
        (["就那个 你懂的 绝了"], "unread"),
        (["经理当着全组的面批了我"], "in_public"),
        (["他们去爬山没叫我"], "situation.excluded"),
        (["事情过去一周了", "我还是很心寒"], "emotion.chilled"),
        (["房东今天带人来看房"], "renting"),
        (["她结婚没通知我", "可能就是忘了吧"], "excusing"),
    ],
)
async def test_the_move_fits_the_message(chat, texts, script):
    await chat.tell(*texts)
    assert chat.script == script


@pytest.mark.parametrize("text", ["我的小店终于开张了！！开心死了", "我闺女今天会叫妈妈了🥹", "我考上了！"])
async def test_good_news_is_taken_as_good(chat, text):
    await chat.tell(text)
    assert chat.state.guide.glad


@pytest.mark.parametrize(
    "texts",
    [["同期进来的都转正了 就我延期"], ["呵呵 真是太开心了"], ["我考上了！", "不过还没敢告诉家里"]],
)
async def test_what_only_looks_like_good_news_is_not_cheered(chat, texts):
    await chat.tell(*texts)
    assert not chat.state.guide.glad


@pytest.mark.parametrize("news", ["我外婆前天去世了", "发小上个月车祸没了", "我爸查出来胰腺癌 晚期"])
async def test_heavy_news_slows_the_rest_of_the_conversation(chat, news):
    assert "？" not in await chat.tell(news)
    for text in ("明明上个月还好好的", "每次都是我去的医院", "又难过又内疚", "嗯"):
        await chat.tell(text)
        assert chat.script.startswith(("heavy_", "loss/", "health-family/"))


async def test_a_broad_theme_waits_for_a_sign_of_trouble(new_chat):
    calm, troubled = new_chat(), new_chat()
    await calm.tell("我妈今天包了饺子")
    await troubled.tell("我妈今天又跟我闹")
    assert (calm.script == "parents", troubled.script == "parents") == (False, True)


async def test_an_outpouring_gets_one_place_in_it_and_the_wish(chat):
    days = "这个月每天早上六点起来做饭送孩子然后赶地铁去单位 " * 12
    reply = await chat.tell(f"{days}昨天他当着全家的面说我矫情 我就是想有人问我一句累不累")
    assert "当着全家的面" in reply
    assert "有人问我一句累不累" in reply
    assert "？" not in await chat.tell("今天早上又是这样过来的")


async def test_a_vague_feeling_gets_word_chips_and_a_way_out(chat):
    await chat.tell("我只知道现在很难受")
    assert chat.last.chips == (*(option.text for option in chat.state.question.options), "都不是")


async def test_chips_leave_out_a_feeling_that_the_user_ruled_out(chat):
    await chat.tell("不是烦躁 就是很难受")
    assert len(chat.last.chips) > 2
    assert "烦躁" not in chat.last.chips


@pytest.mark.parametrize(
    ("opening", "guesses"),
    [("室友又没倒垃圾", True), ("室友又没倒垃圾 我倒不失落", False), ("室友说她最近很失落", False)],
)
async def test_a_guess_is_never_a_feeling_negated_or_someone_elses(chat, opening, guesses):
    await chat.tell(opening, "她已读不回")
    assert (chat.last.move is MoveKind.GUESS) is guesses


async def test_other_topics_are_set_aside_and_can_be_taken_up(chat):
    reply = await chat.tell("跟男朋友异地三年了，上周他又说再等等。我妈天天催婚。手上的项目也要黄了。我该不该分手")
    later = [topic.label for topic in chat.state.topics if topic.status == "later"]
    assert later
    assert all(label in reply for label in later)
    await chat.tell(later[0])
    assert chat.script == "turn_to_topic"


@pytest.mark.parametrize("text", ["他们活在他们的世界里，他们听不到", "我们家的人一般各过各的，话越来越少"])
async def test_how_things_have_long_been_is_not_asked_about_as_one_moment(chat, text):
    await chat.tell(text, "大家都各忙各的", "谁都不挨着谁")
    assert not any(word in reply for reply in chat.replies for word in ("先是", "那会儿", "当时", "回想"))


async def test_a_story_told_with_a_question_is_taken_up_before_the_answer(chat):
    await chat.tell("上周被裁了，到现在还没敢跟家里说，我该怎么办")
    assert chat.state.guide.scripts == ("work-changes/laid_off/not_told_home", "advice")


async def test_a_death_told_in_official_words_slows_the_voice(chat):
    await chat.tell("今天得知我前夫意外死亡了")
    assert chat.script == "loss_news"
