from tests.plugin_protocol import make_java


def test_the_java_client_has_todays_messages():
    assert make_java.TARGET.read_text(encoding="utf-8") == make_java.source(), (
        "Run `python -m tests.plugin_protocol.make_java`, then build the Java client"
    )
