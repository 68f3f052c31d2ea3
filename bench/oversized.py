from tests.support.oversized_files import FILES, questions

__all__ = ["FILES", "questions"]
