import pytest

from daemon.config import Styled, Voice, owner_plain, plain, to_rich

ORANGE = "§x§f§f§8§8§0§0"


def say(text, rgb=True, **values):
    return Voice("en", rgb, {"key": text}).say("key", **values)


@pytest.mark.parametrize(
    ("written", "rendered"),
    [
        ("&aSumo", "§aSumo"),
        ("§A§LSumo", "§a§lSumo"),
        ("&l&aSumo", "§aSumo"),
        ("&#FF8800Sumo", f"{ORANGE}Sumo"),
        ("&x&f&f&8&8&0&0Sumo", f"{ORANGE}Sumo"),
        ("&#55ff55Sumo", "§aSumo"),
        ("&aSu&rmo", "§aSu§rmo"),
        ("<#ff8800>a</#ff8800>b", f"{ORANGE}a§rb"),
        ("<color:red>a<GREEN>b</green>c</color>d", "§ca§ab§cc§rd"),
        ("<b><red>a</red>b</bold>c", "§c§la§r§lb§rc"),
        ("<red><bold>a</red>b", "§c§la§rb"),
        ("<i>a<!i>b<u:true>c", "§oa§rb§nc"),
        ("<red><st>a<reset>b", "§c§ma§rb"),
        ("<gradient:red:blue>abc</gradient>d", "§ca§x§a§a§5§5§a§ab§9c§rd"),
        ("<gradient:red:green:blue>abc", "§ca§ab§9c"),
        ("<rainbow>abc", "§x§f§f§0§0§0§0a§x§0§0§f§f§0§0b§x§0§0§0§0§f§fc"),
        ("&aone<br>two", "§aone§r\n§atwo"),
        ("a<br/>b<BR />c<newline/>d\\ne", "a\nb\nc\nd\ne"),
        ("{#FF8800}a&{#55ff55}b", f"{ORANGE}a§ab"),
        ("<color:'#ff8800'>a<C:\"red\">b", f"{ORANGE}a§cb"),
        ("<GRADIENT:'red':'blue'>ab</GRADIENT>c", "§ca§9b§rc"),
        ("/queue <kit> & <3 50% §", "/queue <kit> & <3 50% "),
        (r"R\&D \<red> \{x}", "R&D <red> {x}"),
    ],
)
def test_markup_renders_to_the_wires_codes(written, rendered):
    assert say(written) == rendered


@pytest.mark.parametrize(("colour", "code"), [("ff9900", "6"), ("101010", "0"), ("f0f0ff", "f")])
def test_old_clients_get_the_nearest_legacy_colour(colour, code):
    assert say(f"&#{colour}&lSumo", rgb=False) == f"§{code}§lSumo"


def test_a_plain_value_is_never_parsed():
    assert say("&7{name}!", name="§k&c<red>{name}\nx") == "§7k&c<red>{name} x!"


def test_the_templates_style_resumes_after_a_styled_value():
    assert say("&7&o[{kit}]", kit=Styled("§aSumo")) == "§7§o[§aSumo§7§o]"
    assert say("[{kit}]", kit=Styled("§aSumo")) == "[§aSumo§r]"
    assert say("&7{kit}{more}", kit=Styled("§aSumo"), more=2) == "§7§aSumo§72"


def test_a_styled_value_inherits_where_it_has_no_colour():
    assert say("&7[{kit}]", kit=Styled("Sumo")) == "§7[Sumo]"
    assert say("&7[{kit}]", kit=Styled("§lSu§rmo")) == "§7[§lSu§7mo§7]"


def test_percent_signs_also_make_a_placeholder():
    assert say("%player% won", player="Ann") == "Ann won"


def test_a_joined_list_stays_styled_and_no_part_colours_the_next():
    joined = Styled(", ").join([Styled("§aSumo"), Styled("Boxing"), "§cAnn"])
    assert say("&7{kits}", kits=joined) == "§7§aSumo§7, Boxing, cAnn"


def test_a_kits_name_has_no_placeholders():
    assert Voice("en", True, {}).paint("&a{kit} 100%x%") == "§a{kit} 100%x%"


def test_colours_can_be_stripped():
    assert plain(f"{ORANGE}§lSumo§r!") == "Sumo!"
    assert owner_plain("<gradient:red:blue>&lSumo</gradient>") == "Sumo"


def test_a_terminal_gets_the_same_colours_and_no_markup():
    text = to_rich(f"{ORANGE}§l[red]§ab§rc")
    assert text.plain == "[red]bc"
    assert [span.style for span in text.spans] == ["#ff8800 bold", "#55ff55"]
