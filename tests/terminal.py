"""A command's output as a person reads it."""


def words(done):
    """Without its line breaks. Every line must fit a terminal."""
    assert max(map(len, done.stdout.splitlines())) <= 80
    return " ".join(done.stdout.split())
