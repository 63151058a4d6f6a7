"""The check on every request and socket. The workbench runs its user's code, so nobody else may reach it."""

import secrets
from typing import TYPE_CHECKING

from boardlab.experiments.web.uploads import MOST_BYTES

if TYPE_CHECKING:
    from starlette.requests import HTTPConnection
    from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_NO_TOKEN = "This page needs its token. Open the address that `boardlab serve` printed; each start has a new one."
_MOST_BODY = MOST_BYTES + 2**20  # with room for the form around the files
# Vue and NiceGUI need inline scripts and `eval`. Nothing may come from another address, or go to one.
_POLICY = (
    "default-src 'self' data: 'unsafe-inline' 'unsafe-eval'; connect-src 'self' ws://{host}; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'self'"
)


class Guard:
    """ASGI middleware that refuses a wrong host, a foreign origin, a missing token and too large a body.

    The token comes in the address once, and then in a cookie.
    """

    def __init__(self, app: "ASGIApp", token: str, port: int) -> None:
        self._app, self._token, self._cookie = app, token, f"boardlab-{port}"
        self._hosts = {f"{name}:{port}" for name in (LOOPBACK, "localhost")}

    async def __call__(self, scope: "Scope", receive: "Receive", send: "Send") -> None:
        from starlette.datastructures import MutableHeaders  # it comes with the extra
        from starlette.requests import HTTPConnection
        from starlette.responses import PlainTextResponse

        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        if refusal := self._refusal(request):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await PlainTextResponse(*refusal)(scope, receive, send)

        async def send_with_headers(message: "Message") -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("content-security-policy", _POLICY.format(host=request.headers["host"]))
                headers.update({"x-content-type-options": "nosniff", "referrer-policy": "same-origin"})
                if self._is_token(request.query_params.get("token")):
                    headers.append("set-cookie", f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict")
            await send(message)

        await self._app(scope, receive, send_with_headers)

    def _is_token(self, text: str | None) -> bool:
        return secrets.compare_digest((text or "").encode(errors="replace"), self._token.encode())

    def _refusal(self, request: "HTTPConnection") -> tuple[str, int] | None:
        """Return why a request is refused and its status, or None if it may pass."""
        headers = request.headers
        if (host := headers.get("host")) not in self._hosts:
            return f"The workbench answers only at {LOOPBACK}.", 403
        in_address = self._is_token(request.query_params.get("token"))
        # A page on another port of this machine is sent the cookie too.
        from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not in_address
        if headers.get("origin", f"http://{host}") != f"http://{host}" or from_elsewhere:
            return "The workbench answers only its own pages. Open the address that `boardlab serve` printed.", 403
        if not in_address and not self._is_token(request.cookies.get(self._cookie)):
            return _NO_TOKEN, 403
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > _MOST_BODY:
            return f"An upload must state its size, and may have {MOST_BYTES // 2**20} MB.", 413
        return None
