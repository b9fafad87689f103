import pytest

from tests.journals.pages import write_journal


@pytest.fixture
def journals(home):
    return write_journal(home / "journals")
