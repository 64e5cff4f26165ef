import pickle

from plc.frontend import loader


def test_looking_up_a_tag_changes_nothing_that_is_sent(counter):
    """The recorder's thread looks tags up while the supervisor sends the program to a server."""
    interface = loader.load(counter).program.interface
    before = pickle.dumps(interface)
    interface.tag("GAIN")
    assert pickle.dumps(interface) == before
    assert pickle.loads(before).tag("gain") == interface.tag("gain")
