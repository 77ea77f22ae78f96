"""Each new token comes with its link."""

import pytest
from fastapi.testclient import TestClient

from rouleau.application.store import Store
from rouleau.server.app import create_app
from tests.rouleau.api.client import expect
from tests.support.server import settings_from


@pytest.mark.parametrize(
    ("public", "base"), [("", "http://inside:81"), ("https://jeu.example/", "https://jeu.example")]
)
def test_it_starts_with_the_public_url_or_else_the_requests_own(tmp_path, public, base):
    settings = settings_from({"ROULEAU_PUBLIC_URL": public, "ROULEAU_ADMIN_TOKEN": "admin"})
    # The page that calls the API is on some other site, where no link must lead.
    admin = {"Authorization": "Bearer admin", "Origin": "https://else.example"}
    app = create_app(Store(str(tmp_path / "rouleau.db")), settings)
    with TestClient(app, "http://inside:81", headers=admin) as http:
        made = expect(201, http.post("/v1/campaigns", json={"name": "Gué", "system": "qin"}))
        path, gm = f"/v1/campaigns/{made['id']}", {"Authorization": f"Bearer {made['gm_token']}"}
        archive = http.get(f"{path}/archive", headers=gm).content
        forked = expect(201, http.post(f"{path}/forks", json={}, headers=gm))
        imported = expect(201, http.post("/v1/imports", content=archive))
        invited = expect(201, http.post(f"{path}/members", json={"name": "Ana"}, headers=gm))
        member = f"{path}/members/{invited['id']}"
        renamed = expect(200, http.patch(member, json={"name": "Anne"}, headers=gm))
        renewed = expect(200, http.patch(member, json={"new_token": True}, headers=gm))
        rescue = f"/v1/admin/campaigns/{made['id']}/members"
        rescued = expect(201, http.post(rescue, json={"name": "MJ", "role": "gm"}))

    for campaign in (made, forked, imported):
        assert campaign["link"] == f"{base}/join/{campaign['id']}#{campaign['gm_token']}"
    for one in (invited, renewed, rescued):
        assert one["link"] == f"{base}/join/{made['id']}#{one['token']}"
    assert "link" not in renamed
