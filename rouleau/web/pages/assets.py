"""Styles, scripts and fonts, and the page for an address that leads nowhere."""

from __future__ import annotations

from starlette.responses import FileResponse, Response

from domain.errors import NotFound
from domain.language.text import Text
from rouleau.web.assets import FILES, MEDIA_TYPES
from rouleau.web.routing import Anyone, page_router

router = page_router()
_NOWHERE = Text(fr="Il n'y a rien à cette adresse.", en="There is nothing at this address.")


@router.get("/static/{name:path}")
@router.get("/favicon.ico")
def asset(visitor: Anyone) -> Response:
    file = FILES.get(visitor.request.path_params.get("name", "icon.svg"))
    if file is None:
        raise NotFound(_NOWHERE())
    life = "max-age=31536000, immutable" if "v" in visitor.data else "max-age=86400"
    return FileResponse(file, headers={"Cache-Control": life}, media_type=MEDIA_TYPES[file.suffix])


@router.get("/c/{rest:path}")
def nowhere(_: Anyone) -> Response:
    raise NotFound(_NOWHERE())
