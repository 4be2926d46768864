"""One model for all these tests, and the first row that it gives for a script."""

from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query, Suggester
from training.evaluation.judging import drawn

SUGGESTER = Suggester(Ranker())


class Asking:
    """`head` goes before each script."""

    def __init__(self, head=""):
        self._head = head

    def query(self, code, request):
        return Query(Reader().read(self._head + code), request)

    def first(self, code, request):
        return next(SUGGESTER.suggest(self.query(code, request)), None)

    def mend(self, code, request):
        return apply_changes(self._head + code, self.first(code, request).changes)

    def changed(self, code, request):
        old = (self._head + code).splitlines()
        return "\n".join(line for line in self.mend(code, request).splitlines() if line not in old)

    def panels(self, code, request):
        with drawn(self.mend(code, request)) as drawing:
            return drawing.figures[-1].axes
