"""Posts a reply to the user's webhook: one request, bounded in time, and no redirect."""

import ipaddress
import os
from contextlib import suppress
from urllib.parse import urlsplit

import anyio
import httpx2
from anyio.from_thread import start_blocking_portal

from kith.replies.channel import KEY_VARIABLE, RECEIPT_BYTES, Outcome, Parcel, noted

_NEVER_ARRIVED = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)


def post(url: str, parcel: Parcel, seconds: int) -> Outcome:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        return Outcome("failed", f"{KEY_VARIABLE} holds a character that no key has")
    headers = {"user-agent": "kith", "idempotency-key": parcel.request_id}
    headers |= {"authorization": f"Bearer {key}"} if key else {}
    try:
        client = httpx2.AsyncClient(
            # Given a transport, the library ignores the proxy variables.
            transport=httpx2.AsyncHTTPTransport() if _is_local(url) else None,
            timeout=httpx2.Timeout(None, connect=0.9 * seconds),
        )
        request = client.build_request("POST", url, json=parcel._asdict(), headers=headers)
    except (ImportError, ValueError, OSError, httpx2.InvalidURL):
        return Outcome("failed", "the webhook's address, proxy or certificates cannot be used")
    # The library's time-outs are for each read. Only on an event loop is there one for the whole.
    with start_blocking_portal() as portal:
        outcome: Outcome = portal.call(_post, client, request, seconds)
        return outcome


async def _post(client: httpx2.AsyncClient, request: httpx2.Request, seconds: int) -> Outcome:
    status, body = None, b""
    async with client:
        with anyio.move_on_after(seconds), suppress(httpx2.HTTPError):
            try:
                response = await client.send(request, stream=True, follow_redirects=False)
            except _NEVER_ARRIVED:
                return Outcome("failed", "the webhook could not be reached")
            status = response.status_code
            async for chunk in response.aiter_bytes():
                if len(body := body + chunk) >= RECEIPT_BYTES:
                    break
    if status is None:
        return Outcome("unknown", f"the webhook hung up, or gave no answer in {seconds} seconds")
    detail = noted(f"HTTP {status}", body[:RECEIPT_BYTES])
    if 200 <= status < 300:
        return Outcome("delivered", detail)
    # A server may fail, or point elsewhere, after it has passed the message on.
    return Outcome("failed" if 400 <= status < 500 else "unknown", detail)


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
