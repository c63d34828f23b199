"""One HTTP request to the endpoint, bounded in time and size, with nothing of the environment's."""

import ipaddress
import os
from contextlib import ExitStack, aclosing
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import anyio
import httpx2
import openai
from anyio.from_thread import start_blocking_portal

from kith.errors import InvalidArgumentError
from kith.models.endpoint import Endpoint, checked_url
from kith.models.faults import Fault

MAX_RESPONSE_BYTES = 4 * 2**20
MAX_SECONDS_TO_CONNECT = 10


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes
    retry_after: str | None


class Transport:
    """Requests run on an event loop of its own, since only there can one be stopped midway.

    The HTTP library's time-outs are for each read, so a server that trickles never meets them.
    """

    def __init__(self, endpoint: Endpoint) -> None:
        url = checked_url(endpoint.url)
        self._timeout = endpoint.timeout
        self._openai = openai.AsyncOpenAI(
            base_url=url,
            api_key="unused",  # Keeps the SDK from looking for one; `_Http` sets the header.
            max_retries=0,
            # A host that never accepts the connection is unreachable, not slow.
            timeout=httpx2.Timeout(None, connect=min(MAX_SECONDS_TO_CONNECT, 0.9 * self._timeout)),
            http_client=_Http(url, _key_in(endpoint.key_variable)),
        )
        self._exit = ExitStack()
        self._portal = self._exit.enter_context(start_blocking_portal())

    def close(self) -> None:
        """Requests still under way are cancelled, so that an interrupted run ends at once."""
        with self._exit:
            self._portal.call(self._close)

    async def _close(self) -> None:
        await self._portal.stop(cancel_remaining=True)
        with anyio.CancelScope(shield=True):
            await self._openai.close()

    def post(self, body: dict[str, Any]) -> Response | Fault:
        outcome: Response | Fault = self._portal.call(self._post, body)
        return outcome

    async def _post(self, body: dict[str, Any]) -> Response | Fault:
        try:
            with anyio.fail_after(self._timeout):
                got = await self._openai.post(
                    "/chat/completions", body=body, cast_to=httpx2.Response
                )
        except openai.APIStatusError as error:
            got = error.response
        except TimeoutError:
            return Fault.TIMEOUT
        except _TooLargeError:
            return Fault.TOO_LARGE
        except openai.APIConnectionError as error:
            never_connected = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)
            return (
                Fault.NO_SERVER if isinstance(error.__cause__, never_connected) else Fault.DROPPED
            )
        return Response(got.status_code, got.content, got.headers.get("retry-after"))


class _TooLargeError(openai.OpenAIError):
    pass


class _Http(httpx2.AsyncClient):
    def __init__(self, url: str, key: str) -> None:
        # Given a transport, the library ignores the proxy variables, but not the certificate ones.
        is_local = _is_loopback(urlsplit(url).hostname or "")
        try:
            super().__init__(transport=httpx2.AsyncHTTPTransport() if is_local else None)
        except (ImportError, ValueError, OSError, httpx2.InvalidURL):
            raise InvalidArgumentError(
                "The environment's proxy or certificates cannot be used for the model. Check "
                "HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE; a SOCKS proxy needs the socksio package."
            ) from None
        self._own_headers = {
            "user-agent": "kith",
            "accept": "application/json",
            "content-type": "application/json",
        }
        if key:
            self._own_headers["authorization"] = f"Bearer {key}"

    async def send(self, request: httpx2.Request, **_: Any) -> httpx2.Response:
        # The SDK adds headers from OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and more, with no switch.
        request = httpx2.Request(
            request.method,
            request.url,
            headers=self._own_headers,
            content=request.content,
            extensions=request.extensions,
        )
        body = bytearray()
        response = await super().send(request, stream=True, follow_redirects=False)
        async with aclosing(response):
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_RESPONSE_BYTES:
                    raise _TooLargeError
        response.headers.pop("content-encoding", None)
        return httpx2.Response(
            response.status_code, headers=response.headers, content=bytes(body), request=request
        )


def _key_in(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InvalidArgumentError(
            f"{variable} holds a character that no API key has. Set it to the key alone."
        )
    return key


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    # Servers print 0.0.0.0 as their address, and users copy it.
    return address.is_loopback or address.is_unspecified
