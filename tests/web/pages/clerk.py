"""Fills in forms over plain HTTP, for the journeys that need no browser."""

import html
import re
import time

MARKUP = "<script>alert(1)</script>"


class Clerk:
    """Each answer is the page on which a person would end, after any task."""

    def __init__(self, site, seat=None):
        self.client = site.browser(seat and site.token_for(seat), follow_redirects=True)
        self._csrf = re.search(r'name="csrf" value="(\w+)"', self.get("/welcome").text)[1]

    def get(self, address):
        return self._settled(self.client.get(address))

    def post(self, address, files=None, **fields):
        return self._settled(
            self.client.post(address, data=fields | {"csrf": self._csrf}, files=files)
        )

    def upload(self, *named):
        return self.post("/import/files", [("files", one) for one in named])

    def _settled(self, answer):
        while "data-follow" in answer.text:
            time.sleep(0.05)
            answer = self.client.get(answer.url)
        return answer


def words(answer):
    assert MARKUP not in answer.text
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", answer.text)).split())
